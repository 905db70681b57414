package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

type schema = apiextensionsv1.JSONSchemaProps

// The server's own patterns and formats admit values that Go cannot decode, such
// as 1e1.5 or a lower-case time zone. One such object would stall every informer.
const (
	quantityPattern = `^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`
	timePattern     = `^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
)

// kubernetesFields hold Kubernetes' own types. With the descriptions below them,
// a CRD would outgrow kubectl's last-applied annotation.
var kubernetesFields = []string{
	"claims", "conditions", "extraEnv", "extraEnvFrom", "matchExpressions",
	"nodeAffinity", "podAffinity", "tolerations",
}

func finish(root *schema) {
	declareName(root)
	walk(root, func(s *schema) {
		makeDecodable(s)
		keepNullEntries(s)
		for _, name := range kubernetesFields {
			if field, ok := s.Properties[name]; ok {
				description := field.Description
				walk(&field, func(below *schema) { below.Description = "" })
				field.Description = description
				s.Properties[name] = field
			}
		}
	})
}

// declareName lets a rule report at metadata.name: a fieldPath must be in the schema.
func declareName(root *schema) {
	if slices.ContainsFunc(root.XValidations, func(r apiextensionsv1.ValidationRule) bool { return r.FieldPath == ".metadata.name" }) {
		root.Properties["metadata"] = schema{Type: "object", Properties: map[string]schema{"name": {Type: "string"}}}
	}
}

// keepNullEntries lets a map's rule see a key without a value, which the server
// would otherwise drop in silence. No marker makes a map's values nullable.
func keepNullEntries(s *schema) {
	if s.AdditionalProperties != nil && slices.ContainsFunc(s.XValidations, func(r apiextensionsv1.ValidationRule) bool { return strings.Contains(r.Rule, "!= null") }) {
		s.AdditionalProperties.Schema.Nullable = true
	}
}

func makeDecodable(s *schema) {
	switch {
	case s.XIntOrString && strings.Contains(s.Pattern, "KMGTPE"):
		s.Pattern = quantityPattern
	case s.Format == "date-time":
		s.Pattern = cmp.Or(s.Pattern, timePattern)
		// The server takes a list for any string that has a format. No list fits these bounds.
		s.MinItems, s.MaxItems = ptr.To[int64](1), ptr.To[int64](0)
	case s.Format == "int32":
		if s.Minimum == nil {
			s.Minimum = ptr.To[float64](math.MinInt32)
		}
		if s.Maximum == nil {
			s.Maximum = ptr.To[float64](math.MaxInt32)
		}
	}
}

func walk(s *schema, visit func(*schema)) {
	visit(s)
	for name, property := range s.Properties {
		walk(&property, visit)
		s.Properties[name] = property
	}
	if s.Items != nil && s.Items.Schema != nil {
		walk(s.Items.Schema, visit)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		walk(s.AdditionalProperties.Schema, visit)
	}
}
