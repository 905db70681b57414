package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/internal/celsyntax"
	"github.com/fleetgate/fleetgate/internal/spelling"
)

// checkPaths refuses a misspelt field, which has() and .? would take for an absent one in every state.
func (x *Exploration) checkPaths(root *structuralschema.Structural) error {
	root = withObjectFields(root)
	all := []*expression{x.goal, x.label}
	for _, inv := range x.invariants {
		all = append(all, inv.holds)
	}
	for _, e := range all {
		if e == nil {
			continue
		}
		tree, err := celsyntax.Parse(e.source)
		if err == nil {
			_, err = scope{"self": root, "oldSelf": root}.follow(tree)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.Position, err)
		}
	}
	return nil
}

// withObjectFields adds what every object has, whether or not its schema lists it.
func withObjectFields(s *structuralschema.Structural) *structuralschema.Structural {
	metadata := structuralschema.Structural{Properties: map[string]structuralschema.Structural{}}
	for name := range (metav1.ObjectMeta{}).SwaggerDoc() {
		metadata.Properties[name] = structuralschema.Structural{}
	}
	whole := *s
	whole.Properties = map[string]structuralschema.Structural{"apiVersion": {}, "kind": {}}
	maps.Copy(whole.Properties, s.Properties)
	whole.Properties["metadata"] = metadata
	return &whole
}

// A scope gives the schema of each variable, or nil if that is not known.
type scope map[string]*structuralschema.Structural

// follow checks every selection in expr, and returns the schema of its value if that is known.
func (s scope) follow(expr ast.Expr) (*structuralschema.Structural, error) {
	children := celsyntax.Children(expr)
	if len(children) == 0 {
		return s[expr.AsIdent()], nil
	}
	target, err := s.follow(children[0])
	if err != nil {
		return nil, err
	}
	function := celsyntax.Function(expr)
	inner := s.within(function, target, children[1:])
	for _, child := range children[1:] {
		if _, err := inner.follow(child); err != nil {
			return nil, err
		}
	}
	if target == nil {
		return nil, nil
	}
	if expr.Kind() == ast.SelectKind {
		return fieldOf(target, expr.AsSelect().FieldName(), children[0])
	}
	switch function {
	case operators.OptSelect, operators.Index, operators.OptIndex:
		if name, ok := children[1].AsLiteral().(types.String); ok {
			return fieldOf(target, string(name), children[0])
		}
		return cmp.Or(target.Items, valuesOf(target)), nil
	case "value", "orValue", "or", operators.Filter:
		return target, nil
	}
	return nil, nil
}

// within adds the variables that a macro on target declares.
func (s scope) within(macro string, target *structuralschema.Structural, args []ast.Expr) scope {
	if len(args) < 2 || args[0].Kind() != ast.IdentKind {
		return s
	}
	inner := maps.Clone(s)
	switch macro {
	case "optMap", "optFlatMap":
		inner[args[0].AsIdent()] = target
	case operators.All, operators.Exists, operators.ExistsOne, operators.Map, operators.Filter, "existsOne", "transformList", "transformMap", "transformMapEntry":
		known := cmp.Or(target, &structuralschema.Structural{})
		inner[args[0].AsIdent()] = known.Items
		if len(args) > 2 && args[1].Kind() == ast.IdentKind && macro != operators.Map {
			inner[args[0].AsIdent()], inner[args[1].AsIdent()] = nil, cmp.Or(known.Items, valuesOf(known))
		}
	}
	return inner
}

func valuesOf(s *structuralschema.Structural) *structuralschema.Structural {
	if s.AdditionalProperties == nil {
		return nil
	}
	return s.AdditionalProperties.Structural
}

func fieldOf(s *structuralschema.Structural, name string, parent ast.Expr) (*structuralschema.Structural, error) {
	if s.XEmbeddedResource {
		s = withObjectFields(s)
	}
	if property, ok := s.Properties[name]; ok {
		return &property, nil
	}
	if s.AdditionalProperties != nil || s.XPreserveUnknownFields || s.Type == "" && s.Properties == nil {
		return valuesOf(s), nil
	}
	hint := ""
	if meant := spelling.Closest(name, slices.Sorted(maps.Keys(s.Properties))); meant != "" {
		hint = fmt.Sprintf("; did you mean %q?", meant)
	}
	return nil, fmt.Errorf("%s has no field %q%s", celsyntax.Print(parent), name, hint)
}
