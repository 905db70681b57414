package schema

import (
	"slices"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// A shortcut evaluates the everyday part of CEL straight on decoded JSON, with
// no type checking and no wrappers. It never errs: where CEL might, and at any
// value or function that it does not know, it gives up, and CEL decides.
type shortcut struct {
	run         step
	variables   int
	usesOldSelf bool
}

// A step evaluates one expression. It returns false to give up.
type step func(*frame) (datum, bool)

// A frame is the state of one evaluation.
type frame struct {
	// variables holds self, oldSelf and those of comprehensions.
	variables []datum
	// cost never falls behind the server's count.
	cost uint64
}

// Each is at least twice what the server charges.
const (
	stepCost = 4
	listCost = 20
)

var celParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.Macros(parser.AllMacros...), parser.EnableOptionalSyntax(true))
})

// newShortcut returns nil for a rule that it cannot evaluate. The rule must type-check.
func newShortcut(expression string) *shortcut {
	p, err := celParser()
	if err != nil {
		return nil
	}
	tree, issues := p.Parse(common.NewTextSource(expression))
	if len(issues.GetErrors()) > 0 {
		return nil
	}
	b := &builder{scope: []string{cel.ScopedVarName, cel.OldScopedVarName}}
	b.variables = len(b.scope)
	if b.run = b.build(tree.Expr()); b.unsupported {
		return nil
	}
	return &b.shortcut
}

// evaluate reports whether the rule holds, unless it gives up.
func (s *shortcut) evaluate(f *frame, n *node, value, old any, optionalOld bool) (holds, ok bool) {
	f.cost, f.variables = 0, slices.Grow(f.variables[:0], s.variables)[:s.variables]
	if f.variables[0], ok = n.datum(value); !ok {
		return false, false
	}
	if f.variables[1] = none; s.usesOldSelf && old != nil {
		if f.variables[1], ok = n.datum(old); !ok {
			return false, false
		}
		f.variables[1].optional = optionalOld
	}
	holds, ok = evaluateAs[bool](f, s.run)
	return holds, ok && f.cost <= celconfig.PerCallLimit
}

type builder struct {
	shortcut
	scope       []string
	unsupported bool
}

func (b *builder) giveUp() step {
	b.unsupported = true
	return nil
}

func (b *builder) build(e ast.Expr) step {
	switch e.Kind() {
	case ast.LiteralKind:
		literal := datum{value: e.AsLiteral().Value()}
		if !isScalar(literal.value) {
			return b.giveUp()
		}
		return func(*frame) (datum, bool) { return literal, true }
	case ast.IdentKind:
		return b.variable(e.AsIdent())
	case ast.SelectKind:
		selection := e.AsSelect()
		return b.selection(selection.Operand(), selection.FieldName(), selection.IsTestOnly(), false)
	case ast.CallKind:
		return b.call(e.AsCall())
	case ast.ListKind:
		return b.list(e.AsList())
	case ast.ComprehensionKind:
		return b.comprehension(e.AsComprehension())
	default:
		return b.giveUp()
	}
}

func (b *builder) variable(name string) step {
	for i, declared := range slices.Backward(b.scope) {
		if declared == name {
			b.usesOldSelf = b.usesOldSelf || i == 1
			return func(f *frame) (datum, bool) {
				f.cost += stepCost
				return f.variables[i], true
			}
		}
	}
	return b.giveUp()
}

func (b *builder) selection(operand ast.Expr, field string, testOnly, optional bool) step {
	parent, key := b.build(operand), newKey(field)
	return func(f *frame) (datum, bool) {
		f.cost += stepCost
		from, ok := parent(f)
		if !ok || from.optional && testOnly {
			return none, false
		}
		found, ok := from.lookUp(key)
		if testOnly {
			return datum{value: found.value != nil}, ok
		}
		return found.reached(optional || from.optional, ok)
	}
}

func (b *builder) list(list ast.ListExpr) step {
	if len(list.OptionalIndices()) > 0 {
		return b.giveUp()
	}
	elements := b.buildAll(list.Elements())
	return func(f *frame) (datum, bool) {
		f.cost += listCost
		items := make([]datum, len(elements))
		for i, element := range elements {
			var ok bool
			if items[i], ok = element(f); !ok {
				return none, false
			}
		}
		return datum{value: items}, true
	}
}

func (b *builder) buildAll(expressions []ast.Expr) []step {
	steps := make([]step, len(expressions))
	for i, e := range expressions {
		steps[i] = b.build(e)
	}
	return steps
}

// comprehension runs all, exists, exists_one, filter and map, as their macros spell them out.
func (b *builder) comprehension(c ast.ComprehensionExpr) step {
	source, start := b.build(c.IterRange()), b.build(c.AccuInit())
	total := len(b.scope)
	b.scope = append(b.scope, c.AccuVar(), c.IterVar())
	b.variables = max(b.variables, len(b.scope))
	condition, next, result := b.build(c.LoopCondition()), b.build(c.LoopStep()), b.build(c.Result())
	b.scope = b.scope[:total]

	return func(f *frame) (datum, bool) {
		over, ok := source(f)
		if !ok {
			return none, false
		}
		over, ordered := over.asSequence()
		length, ok := over.length()
		if !ok {
			return none, false
		}
		if f.variables[total], ok = start(f); !ok {
			return none, false
		}
		for i := range length {
			more, ok := evaluateAs[bool](f, condition)
			// The server may meet a map's keys in a costlier order.
			if !ok || !more && !ordered || f.cost > celconfig.PerCallLimit {
				return none, false
			}
			if !more {
				break
			}
			if f.variables[total+1], ok = over.item(i); !ok {
				return none, false
			}
			if f.variables[total], ok = next(f); !ok {
				return none, false
			}
		}
		// A list made from a map's keys has no order to agree on.
		if _, isList := f.variables[total].value.([]datum); isList && !ordered {
			return none, false
		}
		return result(f)
	}
}

func evaluateAs[T any](f *frame, s step) (T, bool) {
	d, ok := s(f)
	value, isT := d.value.(T)
	return value, ok && isT && !d.optional
}
