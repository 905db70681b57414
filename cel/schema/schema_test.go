package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const parameters = `
type: object
required: [region]
x-kubernetes-validations:
  - {rule: "self.days <= 30 || self.region == 'eu'", message: only eu keeps longer, fieldPath: .days}
properties:
  days: {type: integer, default: 7, minimum: 1}
  region:
    type: string
    maxLength: 8
    x-kubernetes-validations: [{rule: self == oldSelf, message: region is immutable}]
  zones: {type: array, maxItems: 3, x-kubernetes-list-type: set, items: {type: string, maxLength: 8}}
  extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

var at = field.NewPath("spec", "parameters")

func props(t testing.TB, text string) *apiextensionsv1.JSONSchemaProps {
	t.Helper()
	var p apiextensionsv1.JSONSchemaProps
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &p))
	return &p
}

func compiled(t testing.TB, text string) *Schema {
	t.Helper()
	s, err := Compile(props(t, text))
	require.NoError(t, err)
	return s
}

func object(t testing.TB, text string) map[string]any {
	t.Helper()
	var value map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func assertErrors(t *testing.T, want string, errs field.ErrorList) {
	t.Helper()
	if want == "" {
		assert.Empty(t, errs)
		return
	}
	assert.ErrorContains(t, errs.ToAggregate(), want)
}

func TestCheck(t *testing.T) {
	const rule = "spec.parameters.properties[a].x-kubernetes-validations[0].rule: "
	for name, tc := range map[string]struct{ schema, want string }{
		"valid":          {parameters, ""},
		"not structural": {"{type: object, properties: {a: {}}}", "spec.parameters.properties[a].type: Required value"},
		"bad default":    {"{type: object, properties: {a: {type: integer, default: x}}}", "spec.parameters.properties[a].default"},
		"bad rule":       {"{type: object, properties: {a: {type: integer, x-kubernetes-validations: [{rule: self.b}]}}}", rule + `Invalid value: "self.b": compilation failed`},
		"newer library":  {"{type: object, properties: {a: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: isIP(self)}]}}}", rule + `Invalid value: "isIP(self)": on Kubernetes 1.30`},
		"over budget": {
			`{type: object, properties: {a: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(x, self.all(y, x != y))"}]}}}`,
			rule + "Forbidden: estimated rule cost exceeds budget",
		},
	} {
		t.Run(name, func(t *testing.T) { assertErrors(t, tc.want, Check(t.Context(), at, props(t, tc.schema))) })
	}
}

func TestValidate(t *testing.T) {
	s := compiled(t, parameters)
	for name, tc := range map[string]struct{ value, old, want string }{
		"valid":                  {value: "{region: us}"},
		"missing":                {value: "{}", want: "spec.parameters.region: Required value"},
		"bound":                  {value: "{region: us, days: 0}", want: "spec.parameters.days: Invalid value: 0"},
		"list type":              {value: "{region: us, zones: [a, a]}", want: `spec.parameters.zones[1]: Duplicate value: "a"`},
		"rule":                   {value: "{region: us, days: 31}", want: "spec.parameters.days: Invalid value: only eu keeps longer"},
		"transition":             {value: "{region: us}", old: "{region: eu}", want: `spec.parameters.region: Invalid value: "us": region is immutable`},
		"unchanged bad bound":    {value: "{region: us, days: 0, zones: [a]}", old: "{region: us, days: 0}"},
		"unchanged bad rule":     {value: "{region: us, days: 31}", old: "{region: us, days: 31}"},
		"changed, and still bad": {value: "{region: us, days: 32}", old: "{region: us, days: 31}", want: "only eu keeps longer"},
	} {
		t.Run(name, func(t *testing.T) {
			value, old := object(t, tc.value), object(t, tc.old)
			s.Default(value)
			if old != nil {
				s.Default(old)
			}
			assertErrors(t, tc.want, s.Validate(t.Context(), at, value, old))
		})
	}
}

func TestNumberFormatsSetNoRange(t *testing.T) {
	s := compiled(t, "{type: object, additionalProperties: {type: array, items: {type: object, properties: {a: {type: integer, format: int32}}}}}")
	assert.Empty(t, s.Validate(t.Context(), at, object(t, "{x: [{a: 2147483648}]}"), nil))
	assert.Len(t, s.Validate(t.Context(), at, object(t, "{x: [{a: 1.5}]}"), nil), 1)
}

func TestDefault(t *testing.T) {
	value := object(t, "{days: null, region: null, extra: {big: 9007199254740993}}")
	compiled(t, parameters).Default(value)
	assert.Equal(t, map[string]any{"days": int64(7), "extra": map[string]any{"big": int64(9007199254740993)}}, value)
}

func TestUnknownFields(t *testing.T) {
	s, value := compiled(t, parameters), object(t, "{dayz: 1, colour: red, extra: {any: 1}}")
	known := []string{"days", "extra", "region", "zones"}
	assert.Equal(t, []UnknownField{
		{Path: "spec.parameters.colour", Known: known},
		{Path: "spec.parameters.dayz", Known: known, Suggestion: "days"},
	}, s.UnknownFields(at, value))
	s.Prune(value)
	assert.Equal(t, object(t, "{extra: {any: 1}}"), value)
}

func TestObserveAndWithRule(t *testing.T) {
	observe := func(s *Schema) (seen []string) {
		s.ValidateWrite(t.Context(), Write{
			Value: object(t, "{region: us, days: 31}"), Old: object(t, "{region: us, days: 1}"),
			Observe: func(r Rule, errs field.ErrorList) { seen = append(seen, fmt.Sprint(r.Path, ":", len(errs))) },
		})
		return seen
	}
	s := compiled(t, parameters)
	looser, err := s.WithRule("", 0, "self.days <= 31")
	require.NoError(t, err)
	assert.Equal(t, []string{":0", "region:0"}, observe(looser))
	assert.Equal(t, []string{":1", "region:0"}, observe(s))

	_, err = s.WithRule("", 0, "self.weeks > 1")
	require.ErrorContains(t, err, "undefined field 'weeks'")
	_, err = s.WithRule("days", 0, "true")
	require.ErrorContains(t, err, `no rule 0 at "days"`)
}

func TestRulesStopAtTheCostLimit(t *testing.T) {
	s := compiled(t, `{type: object, properties: {a: {type: array, items: {type: integer},
      x-kubernetes-validations: [{rule: "self.all(x, self.all(y, x == y))"}]}}}`)
	value := object(t, "{a: ["+strings.Repeat("1,", 600)+"1]}")
	assertErrors(t, "call cost exceeds limit", s.Validate(t.Context(), nil, value, nil))
}
