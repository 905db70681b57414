package schema

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// Steps of a location that are not property names.
const (
	anyItem  = "[*]"
	anyValue = "{*}"
)

// A node is one level of the schema. It exists because a Structural holds its
// properties by value, so that each look-up copies a large struct.
type node struct {
	*structuralschema.Structural
	bounds   bounds
	location location
	resource bool

	properties map[string]*node
	items      *node
	values     *node
	// defaulted names the properties that have a default.
	defaulted []string

	// ownRules indexes Schema.rules, so that a schema with one rule replaced shares every node.
	ownRules []int
	// hasRules and hasNestedRules cover the nodes below too. Nested rules are those under allOf.
	hasRules, hasNestedRules bool
	declType                 func() *apiservercel.DeclType
	view                     func() common.Schema
}

// A location leads from the root of a schema to one of its nodes.
type location []string

func (l location) child(step string) location { return append(slices.Clip(l), step) }

func (l location) String() string {
	var b strings.Builder
	for _, step := range l {
		if b.Len() > 0 && step != anyItem && step != anyValue {
			b.WriteByte('.')
		}
		b.WriteString(step)
	}
	return b.String()
}

func (s *Schema) newNode(structural *structuralschema.Structural, props *apiextensions.JSONSchemaProps, at location, resource bool) *node {
	n := &node{Structural: structural, bounds: newBounds(props), location: at, resource: resource || structural.XEmbeddedResource}
	n.declType = sync.OnceValue(func() *apiservercel.DeclType { return model.SchemaDeclType(structural, n.resource) })
	n.view = sync.OnceValue(n.newView)
	for i, source := range structural.XValidations {
		n.ownRules = append(n.ownRules, len(s.rules))
		s.rules = append(s.rules, s.newRule(n, Rule{Path: at.String(), Index: i, ValidationRule: source}))
	}
	s.embeds = s.embeds || structural.XEmbeddedResource
	n.hasRules = len(n.ownRules) > 0
	n.hasNestedRules = hasNestedRules(structural.ValueValidation)

	child := func(structural *structuralschema.Structural, props *apiextensions.JSONSchemaProps, step string) *node {
		c := s.newNode(structural, props, at.child(step), false)
		n.hasRules = n.hasRules || c.hasRules
		n.hasNestedRules = n.hasNestedRules || c.hasNestedRules
		return c
	}
	if len(structural.Properties) > 0 {
		n.properties = make(map[string]*node, len(structural.Properties))
	}
	for _, name := range slices.Sorted(maps.Keys(structural.Properties)) {
		property, propertyProps := structural.Properties[name], props.Properties[name]
		n.properties[name] = child(&property, &propertyProps, name)
		if property.Default.Object != nil {
			n.defaulted = append(n.defaulted, name)
		}
	}
	if structural.Items != nil {
		n.items = child(structural.Items, props.Items.Schema, anyItem)
	}
	if additional := structural.AdditionalProperties; additional != nil && additional.Structural != nil {
		n.values = child(additional.Structural, props.AdditionalProperties.Schema, anyValue)
	}
	return n
}

// field returns the node that describes one key of an object, or nil.
func (n *node) field(name string) *node {
	if property, ok := n.properties[name]; ok {
		return property
	}
	return n.values
}

func hasNestedRules(v *structuralschema.ValueValidation) bool {
	return v != nil && slices.ContainsFunc(v.AllOf, nestedHasRules)
}

func nestedHasRules(v structuralschema.NestedValueValidation) bool {
	for _, property := range v.Properties {
		if nestedHasRules(property) {
			return true
		}
	}
	return len(v.XValidations) > 0 || hasNestedRules(&v.ValueValidation) ||
		v.Items != nil && nestedHasRules(*v.Items) ||
		v.AdditionalProperties != nil && nestedHasRules(*v.AdditionalProperties)
}
