// Package rulelint estimates what the CEL rules of a CRD cost, as the API
// server does, and finds the traps that the server lets through.
package rulelint

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// The server's budgets for the estimated cost of one rule, and of all rules of one version.
const (
	RuleBudget   = validation.StaticEstimatedCostLimit
	SchemaBudget = validation.StaticEstimatedCRDCostLimit
)

// Report covers one version of a CRD.
type Report struct {
	Kind    string `json:"kind"`
	Group   string `json:"group"`
	Version string `json:"version"`
	Cost    uint64 `json:"cost"`
	Rules   []Rule `json:"rules"`
}

// Rule is one CEL rule and what was found about it.
type Rule struct {
	Field      string `json:"field"`
	Expression string `json:"expression"`
	Message    string `json:"message,omitempty"`
	Cost       uint64 `json:"cost"`
	// Errors make the server refuse the CRD.
	Errors []string `json:"errors,omitempty"`
	Traps  []string `json:"traps,omitempty"`
}

// Refused reports whether the server would refuse the CRD for its rules.
func (r Report) Refused() bool {
	return r.Cost > SchemaBudget || slices.ContainsFunc(r.Rules, func(rule Rule) bool { return len(rule.Errors) > 0 })
}

// Trapped reports whether a rule has a trap.
func (r Report) Trapped() bool {
	return slices.ContainsFunc(r.Rules, func(rule Rule) bool { return len(rule.Traps) > 0 })
}

// Inspect returns a report for each version of a CRD.
func Inspect(crd *apiextensionsv1.CustomResourceDefinition) ([]Report, error) {
	var reports []Report
	for _, version := range crd.Spec.Versions {
		report := Report{Kind: crd.Spec.Names.Kind, Group: crd.Spec.Group, Version: version.Name, Rules: []Rule{}}
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			root := &apiextensions.JSONSchemaProps{}
			err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, root, nil)
			if err == nil {
				err = report.visit(&node{schema: root}, validation.RootCELContext(root))
			}
			if err != nil {
				return nil, fmt.Errorf("%s %s: %w", crd.Name, version.Name, err)
			}
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// The steps from a list to its items, and from a map to its values.
const (
	anyItem  = "[*]"
	anyValue = "{*}"
)

// node is a schema with the way to it.
type node struct {
	schema *apiextensions.JSONSchemaProps
	parent *node
	step   string
}

func (n *node) steps() []string {
	if n.parent == nil {
		return nil
	}
	return append(n.parent.steps(), n.step)
}

func (n *node) String() string {
	path := strings.Join(n.steps(), ".")
	return strings.NewReplacer("."+anyItem, anyItem, "."+anyValue, anyValue).Replace(path)
}

// child returns nil if the schema has no such step. Any step leads into a list or map.
func (n *node) child(step string) *node {
	if property, ok := n.schema.Properties[step]; ok {
		return &node{&property, n, step}
	}
	if items := n.schema.Items; items != nil && items.Schema != nil {
		return &node{items.Schema, n, anyItem}
	}
	if values := n.schema.AdditionalProperties; values != nil && values.Schema != nil {
		return &node{values.Schema, n, anyValue}
	}
	return nil
}

func (r *Report) visit(n *node, context *validation.CELSchemaContext) error {
	if err := r.addRules(n, context); err != nil {
		return fmt.Errorf("%s: %w", n, err)
	}
	for _, name := range slices.Sorted(maps.Keys(n.schema.Properties)) {
		child := n.child(name)
		if err := r.visit(child, context.ChildPropertyContext(child.schema, name)); err != nil {
			return err
		}
	}
	switch child := n.child(anyItem); {
	case child == nil:
		return nil
	case child.step == anyItem:
		return r.visit(child, context.ChildItemsContext(child.schema))
	default:
		return r.visit(child, context.ChildAdditionalPropertiesContext(child.schema))
	}
}

func (r *Report) addRules(n *node, context *validation.CELSchemaContext) error {
	if len(n.schema.XValidations) == 0 {
		return nil
	}
	info, err := context.TypeInfo()
	if err != nil {
		return err
	}
	results, err := cel.Compile(info.Schema, info.DeclType, celconfig.PerCallLimit,
		environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.NewExpressionsEnvLoader())
	if err != nil {
		return err
	}
	for i, compiled := range results {
		source := n.schema.XValidations[i]
		cardinality := compiled.MaxCardinality
		if context.MaxCardinality != nil {
			cardinality = *context.MaxCardinality
		}
		rule := Rule{Field: n.String(), Expression: source.Rule, Message: source.Message, Cost: product(compiled.MaxCost, cardinality)}
		rule.Errors = errorsOf(n, compiled, rule.Cost)
		rule.Traps = traps(n, source)
		r.Cost = sum(sum(r.Cost, rule.Cost), compiled.MessageExpressionMaxCost)
		r.Rules = append(r.Rules, rule)
	}
	return nil
}

func errorsOf(n *node, compiled cel.CompilationResult, cost uint64) []string {
	var errs []string
	if compiled.Error != nil {
		errs = append(errs, compiled.Error.Detail)
	}
	if compiled.MessageExpressionError != nil {
		errs = append(errs, compiled.MessageExpressionError.Detail)
	}
	if cost > RuleBudget {
		errs = append(errs, "the rule is over budget; set maxItems, maxProperties and maxLength on what it reads")
	}
	if compiled.MessageExpressionMaxCost > RuleBudget {
		errs = append(errs, "the messageExpression is over budget; set maxLength on what it reads")
	}
	if list := unkeyedList(n); list != nil && compiled.UsesOldSelf {
		errs = append(errs, fmt.Sprintf("the rule can never fire: the items of %s have no old value unless its list type is map", list))
	}
	return errs
}

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

func sum(a, b uint64) uint64 {
	if total, carry := bits.Add64(a, b, 0); carry == 0 {
		return total
	}
	return math.MaxUint64
}
