package schema

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// Functions whose arguments are all evaluated first. A receiver is the first argument.
var (
	unaryFunctions = map[string]func(datum) (any, bool){
		operators.LogicalNot:       func(d datum) (any, bool) { truth, ok := d.value.(bool); return !truth, ok && !d.optional },
		operators.NotStrictlyFalse: func(d datum) (any, bool) { truth, ok := d.value.(bool); return truth, ok },
		"hasValue":                 func(d datum) (any, bool) { return d.value != nil, d.optional },
		"size":                     size,
		"duration":                 duration,
	}
	binaryFunctions = map[string]func(f *frame, a, b datum) (any, bool){
		operators.Equals:        func(f *frame, a, b datum) (any, bool) { return equal(f, a, b) },
		operators.NotEquals:     func(f *frame, a, b datum) (any, bool) { same, ok := equal(f, a, b); return !same, ok },
		operators.Less:          ordering(func(order int) bool { return order < 0 }),
		operators.LessEquals:    ordering(func(order int) bool { return order <= 0 }),
		operators.Greater:       ordering(func(order int) bool { return order > 0 }),
		operators.GreaterEquals: ordering(func(order int) bool { return order >= 0 }),
		operators.Add:           add,
		operators.In:            contains,
		"startsWith":            onStrings(strings.HasPrefix),
		"endsWith":              onStrings(strings.HasSuffix),
		"contains":              onStrings(strings.Contains),
	}
)

func (b *builder) call(call ast.CallExpr) step {
	args := call.Args()
	if call.IsMemberFunction() {
		args = slices.Concat([]ast.Expr{call.Target()}, args)
	}
	switch name := call.FunctionName(); {
	case len(args) == 1 && unaryFunctions[name] != nil:
		return unary(unaryFunctions[name], b.build(args[0]))
	case len(args) == 1 && name == "value":
		return orValue(b.build(args[0]), func(*frame) (datum, bool) { return none, false })
	case name == operators.Conditional:
		return conditional(b.build(args[0]), b.build(args[1]), b.build(args[2]))
	case len(args) != 2:
		return b.giveUp()
	case binaryFunctions[name] != nil:
		return binary(binaryFunctions[name], b.build(args[0]), b.build(args[1]))
	case name == operators.LogicalAnd || name == operators.LogicalOr:
		return logical(name == operators.LogicalOr, b.build(args[0]), b.build(args[1]))
	case name == "orValue":
		return orValue(b.build(args[0]), b.build(args[1]))
	case name == operators.Index || name == operators.OptIndex:
		return index(b.build(args[0]), b.build(args[1]), name == operators.OptIndex)
	case name == operators.OptSelect || name == "matches":
		return b.withLiteral(name, args[0], args[1])
	}
	return b.giveUp()
}

func (b *builder) withLiteral(name string, operand, literal ast.Expr) step {
	if literal.Kind() != ast.LiteralKind {
		return b.giveUp()
	}
	text, ok := literal.AsLiteral().Value().(string)
	if ok && name == operators.OptSelect {
		return b.selection(operand, text, false, true)
	}
	pattern, err := regexp.Compile(text)
	if !ok || err != nil {
		return b.giveUp()
	}
	return binary(onStrings(func(s, _ string) bool { return pattern.MatchString(s) }), b.build(operand), b.build(literal))
}

func unary(function func(datum) (any, bool), operand step) step {
	return func(f *frame) (datum, bool) {
		f.cost += stepCost
		d, ok := operand(f)
		if !ok {
			return none, false
		}
		result, ok := function(d)
		return datum{value: result}, ok
	}
}

func binary(function func(*frame, datum, datum) (any, bool), left, right step) step {
	return func(f *frame) (datum, bool) {
		f.cost += stepCost
		a, ok := left(f)
		if !ok {
			return none, false
		}
		b, ok := right(f)
		if !ok {
			return none, false
		}
		result, ok := function(f, a, b)
		return datum{value: result}, ok
	}
}

// logical is || if decisive is true, and && if it is false.
func logical(decisive bool, left, right step) step {
	return func(f *frame) (datum, bool) {
		truth, ok := evaluateAs[bool](f, left)
		if ok && truth != decisive {
			truth, ok = evaluateAs[bool](f, right)
		}
		return datum{value: truth}, ok
	}
}

func conditional(condition, then, otherwise step) step {
	return func(f *frame) (datum, bool) {
		switch truth, ok := evaluateAs[bool](f, condition); {
		case !ok:
			return none, false
		case truth:
			return then(f)
		}
		return otherwise(f)
	}
}

func orValue(optional, fallback step) step {
	return func(f *frame) (datum, bool) {
		f.cost += stepCost
		switch d, ok := optional(f); {
		case !ok || !d.optional:
			return none, false
		case d.value != nil:
			return d.reached(false, true)
		}
		return fallback(f)
	}
}

func index(container, subscript step, optional bool) step {
	return func(f *frame) (datum, bool) {
		f.cost += stepCost
		from, ok := container(f)
		if !ok {
			return none, false
		}
		at, ok := subscript(f)
		if !ok || at.optional {
			return none, false
		}
		if name, isString := at.value.(string); isString {
			found, ok := from.lookUp(newKey(name))
			return found.reached(optional || from.optional, ok)
		}
		i, isInteger := at.value.(int64)
		if length, isList := from.length(); !isInteger || !isList || i < 0 || i >= int64(length) {
			return none, false
		}
		item, ok := from.item(int(i))
		return item.reached(optional, ok && !item.optional)
	}
}

func size(d datum) (any, bool) {
	switch value := d.value.(type) {
	case string:
		return int64(utf8.RuneCountInString(value)), !d.optional
	case map[string]any:
		return int64(len(value)), !d.optional
	}
	length, ok := d.length()
	return int64(length), ok
}

func duration(d datum) (any, bool) {
	text, ok := d.value.(string)
	parsed, err := time.ParseDuration(text)
	return parsed, ok && err == nil && !d.optional
}

// equal knows scalars of one type, and optionals of them.
func equal(f *frame, a, b datum) (same, ok bool) {
	if a.optional != b.optional {
		return false, false
	}
	if a.value == nil || b.value == nil {
		return a.value == nil && b.value == nil, true
	}
	switch x := a.value.(type) {
	case string:
		y, ok := b.value.(string)
		f.cost += uint64(len(x)) / 4
		return x == y, ok
	case int64:
		y, ok := b.value.(int64)
		return x == y, ok
	case bool:
		y, ok := b.value.(bool)
		return x == y, ok
	case time.Duration:
		y, ok := b.value.(time.Duration)
		return x == y, ok
	}
	return false, false
}

func both[T any](a, b datum) (x, y T, ok bool) {
	x, xOK := a.value.(T)
	y, yOK := b.value.(T)
	return x, y, xOK && yOK && !a.optional && !b.optional
}

func ordering(accept func(order int) bool) func(*frame, datum, datum) (any, bool) {
	return func(_ *frame, a, b datum) (any, bool) {
		if x, y, ok := both[time.Duration](a, b); ok {
			return accept(cmp.Compare(x, y)), true
		}
		x, y, ok := both[int64](a, b)
		return accept(cmp.Compare(x, y)), ok
	}
}

func onStrings(function func(a, b string) bool) func(*frame, datum, datum) (any, bool) {
	return func(f *frame, a, b datum) (any, bool) {
		x, y, ok := both[string](a, b)
		// The dearest is matches: a tenth of the text times a quarter of the pattern.
		f.cost += (uint64(len(x))/5 + 3) * (uint64(len(y))/4 + 1)
		return function(x, y), ok
	}
}

func add(f *frame, a, b datum) (any, bool) {
	if x, y, ok := both[int64](a, b); ok {
		return x + y, max(x, y) <= math.MaxInt32 && min(x, y) >= math.MinInt32
	}
	if x, y, ok := both[string](a, b); ok {
		f.cost += uint64(len(x)+len(y)) / 4
		return x + y, true
	}
	x, y, ok := both[[]datum](a, b)
	// Charging for the copy also bounds the time that a long filter takes here.
	f.cost += uint64(len(x))
	return slices.Concat(x, y), ok
}

func contains(f *frame, wanted, container datum) (any, bool) {
	if name, ok := wanted.value.(string); ok && !wanted.optional && !container.optional {
		if _, isMap := container.value.(map[string]any); isMap {
			found, ok := container.lookUp(newKey(name))
			return found.value != nil, ok
		}
	}
	length, ok := container.length()
	f.cost += 2 * uint64(max(length, 0))
	for i := 0; ok && i < length; i++ {
		var item datum
		if item, ok = container.item(i); ok {
			var same bool
			if same, ok = equal(f, item, wanted); same && ok {
				return true, true
			}
		}
	}
	return false, ok
}
