package rulelint

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/fleetgate/fleetgate/internal/celsyntax"
)

// read is a value that a rule takes from self or oldSelf.
type read struct {
	*node
	old bool
	// shallow is set if the rule asks only whether the value is there, or for its size.
	shallow bool
}

// scope maps the variables of an expression to what they hold.
type scope map[string]read

func readsOf(n *node, expr ast.Expr) []read {
	return scope{"self": {node: n}, "oldSelf": {node: n, old: true}}.reads(expr, false)
}

func (s scope) reads(expr ast.Expr, shallow bool) []read {
	if found := s.follow(expr); found.node != nil {
		found.shallow = shallow
		return []read{found}
	}
	children := celsyntax.Children(expr)
	var all []read
	switch celsyntax.Function(expr) {
	case operators.Has, "hasValue", "size":
		shallow = true
	case operators.All, operators.Exists, operators.ExistsOne, operators.Map, operators.Filter:
		if len(children) < 3 {
			break
		}
		all = s.reads(children[0], false)
		collection, variable := s.follow(children[0]), children[1].AsIdent()
		s = maps.Clone(s)
		s[variable] = read{}
		if collection.node != nil && collection.schema.Items != nil {
			s[variable] = read{node: collection.child(anyItem), old: collection.old}
		}
		children, shallow = children[2:], false
	default:
		shallow = false
	}
	for _, child := range children {
		all = slices.Concat(all, s.reads(child, shallow))
	}
	return all
}

// follow resolves a chain of selections such as oldSelf.?spec.items[0].
func (s scope) follow(expr ast.Expr) read {
	children := celsyntax.Children(expr)
	step := ""
	switch function := celsyntax.Function(expr); {
	case expr.Kind() == ast.IdentKind:
		return s[expr.AsIdent()]
	case expr.Kind() == ast.SelectKind:
		step = expr.AsSelect().FieldName()
	case function == operators.OptSelect || function == operators.Index || function == operators.OptIndex:
		name, _ := children[1].AsLiteral().(types.String)
		step = string(name)
	case (function == "value" || function == "orValue") && len(children) > 0:
		return s.follow(children[0])
	default:
		return read{}
	}
	found := s.follow(children[0])
	if name, ok := apiservercel.Unescape(step); ok {
		step = name
	}
	if found.node != nil {
		found.node = found.child(step)
	}
	return found
}
