package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// A Rule is one entry of an x-kubernetes-validations list.
type Rule struct {
	// Path locates the list: "" at the root, "spec.plugins[*]" on the items
	// of an array, "spec.labels{*}" on the values of a map.
	Path string
	// Index is the rule's place in that list.
	Index int
	apiextensionsv1.ValidationRule
}

type rule struct {
	Rule
	node     *node
	shortcut func() *shortcut
	compiled func() (cel.CompilationResult, error)
	// alone is the server's validator for the schema with no rule but this one.
	alone func() *cel.Validator
}

func (s *Schema) newRule(n *node, source Rule) *rule {
	r := &rule{Rule: source, node: n}
	r.shortcut = sync.OnceValue(func() *shortcut { return newShortcut(source.Rule) })
	r.compiled = sync.OnceValues(func() (cel.CompilationResult, error) {
		return r.compile(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.StoredExpressionsEnvLoader())
	})
	r.alone = sync.OnceValue(func() *cel.Validator {
		only := withRules(s.withoutRules(), n.location, apiextensionsv1.ValidationRules{source.ValidationRule})
		return cel.NewValidator(only, s.resource, celconfig.PerCallLimit)
	})
	return r
}

func (r *rule) compile(env *environment.EnvSet, loader cel.EnvLoader) (cel.CompilationResult, error) {
	only := *r.node.Structural
	only.XValidations = apiextensionsv1.ValidationRules{r.ValidationRule}
	results, err := cel.Compile(&only, r.node.declType(), celconfig.PerCallLimit, env, loader)
	switch {
	case err != nil:
		return cel.CompilationResult{}, err
	case results[0].Error != nil:
		return cel.CompilationResult{}, results[0].Error
	case results[0].Program == nil:
		return cel.CompilationResult{}, errors.New("the rule is empty")
	}
	return results[0], nil
}

// Rules lists the schema's rules, parents first and properties by name.
// Rules under allOf are enforced but not listed.
func (s *Schema) Rules() []Rule {
	rules := make([]Rule, len(s.rules))
	for i, r := range s.rules {
		rules[i] = r.Rule
	}
	return rules
}

// WithRule returns a schema in which one rule has another expression. It
// compiles only that expression, and fails if it does not compile.
func (s *Schema) WithRule(path string, index int, expression string) (*Schema, error) {
	at := slices.IndexFunc(s.rules, func(r *rule) bool { return r.Path == path && r.Index == index })
	if at < 0 {
		return nil, fmt.Errorf("no rule %d at %q", index, path)
	}
	source, n := s.rules[at].Rule, s.rules[at].node
	source.Rule = expression

	changed := *s
	changed.rules = slices.Clone(s.rules)
	changed.rules[at] = changed.newRule(n, source)
	if _, err := changed.rules[at].compiled(); err != nil {
		return nil, err
	}
	var siblings apiextensionsv1.ValidationRules
	for _, i := range n.ownRules {
		siblings = append(siblings, changed.rules[i].ValidationRule)
	}
	changed.structural = withRules(s.structural, n.location, siblings)
	changed.allRules = changed.lazyAllRules()
	return &changed, nil
}

// withRules copies just enough of s to give one node other rules.
func withRules(s *structuralschema.Structural, at location, rules apiextensionsv1.ValidationRules) *structuralschema.Structural {
	changed := *s
	switch {
	case len(at) == 0:
		changed.XValidations = rules
	case at[0] == anyItem && s.Items != nil:
		changed.Items = withRules(s.Items, at[1:], rules)
	case at[0] == anyValue && len(s.Properties) == 0:
		changed.AdditionalProperties = &structuralschema.StructuralOrBool{Bool: true, Structural: withRules(s.AdditionalProperties.Structural, at[1:], rules)}
	default:
		property := s.Properties[at[0]]
		changed.Properties = maps.Clone(s.Properties)
		changed.Properties[at[0]] = *withRules(&property, at[1:], rules)
	}
	return &changed
}

func stripRules(s *structuralschema.Structural) *structuralschema.Structural {
	stripped := s.DeepCopy()
	visitor := structuralschema.Visitor{Structural: func(s *structuralschema.Structural) bool {
		s.XValidations = nil
		return true
	}}
	visitor.Visit(stripped)
	return stripped
}
