package crddiff_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/internal/crddiff"
)

func withSpec(t *testing.T, spec string) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, yaml.UnmarshalStrict([]byte("{metadata: {name: w}, spec: {"+spec+"}}"), crd))
	return []*apiextensionsv1.CustomResourceDefinition{crd}
}

func lines(changes []crddiff.Change) (all []string) {
	for _, change := range changes {
		all = append(all, change.String())
	}
	return all
}

// Each row breaks in one direction and is harmless in the other, unless it has both.
func TestSchemaChanges(t *testing.T) {
	for _, tc := range []struct {
		loose, tight, want string
		both               bool
	}{
		{loose: "properties: {a: {}}", want: "spec.a: the field is removed"},
		{loose: "type: string", tight: "type: integer", want: "spec: the type changes from string to integer", both: true},
		{tight: "x-kubernetes-list-type: set", want: "spec: the list type changes from atomic to set", both: true},
		{loose: "x-kubernetes-list-map-keys: [a]", tight: "x-kubernetes-list-map-keys: [b]", want: "spec: the list key changes from a to b", both: true},
		{tight: "x-kubernetes-map-type: atomic", want: "spec: the map type changes from granular to atomic", both: true},
		{loose: "default: 1", tight: "default: 2", want: "spec: the default changes from 1 to 2", both: true},
		{tight: "required: [a]", want: "spec.a: the field is now required"},
		{loose: "maxLength: 9", tight: "maxLength: 8", want: "spec: maxLength tightens from 9 to 8"},
		{tight: "maxItems: 8", want: "spec: maxItems 8 is new"},
		{loose: "minimum: 1", tight: "minimum: 2", want: "spec: minimum tightens from 1 to 2"},
		{tight: "minLength: 1", want: "spec: minLength tightens from 0 to 1"},
		{loose: "maximum: 1", tight: "maximum: 1, exclusiveMaximum: true", want: "spec: the maximum is now exclusive"},
		{loose: "multipleOf: 2", tight: "multipleOf: 4", want: "spec: the value must now be a multiple of 4"},
		{loose: "enum: [a, b]", tight: "enum: [a]", want: `spec: the value "b" is no longer allowed`},
		{tight: "enum: [a]", want: "spec: the value is now limited to an enum"},
		{tight: "pattern: a", want: "spec: the pattern changes from none to a"},
		{tight: "format: date", want: "spec: the format changes from none to date"},
		{loose: "nullable: true", want: "spec: null is no longer allowed"},
		{tight: "oneOf: [{required: [a]}]", want: "spec: oneOf is new or changed"},
		{loose: "x-kubernetes-preserve-unknown-fields: true", want: "spec: unknown fields are now dropped"},
		{loose: "items: {}", tight: "items: {maxLength: 1}", want: "spec[*]: maxLength 1 is new"},
		{loose: "additionalProperties: {}", tight: "additionalProperties: {maxLength: 1}", want: "spec{*}: maxLength 1 is new"},
		{loose: "additionalProperties: {}", want: "spec: the map no longer takes any key"},
		{tight: "x-kubernetes-validations: [{rule: self>1}]", want: "spec: the rule self > 1 is new"},
		{
			loose: "x-kubernetes-validations: [{rule: self>1, message: m}]", tight: "x-kubernetes-validations: [{rule: self>2, message: m}]",
			want: `spec: the rule "m" changes to self > 2`, both: true,
		},
	} {
		t.Run(tc.want, func(t *testing.T) {
			loose, tight := withSchema(t, tc.loose), withSchema(t, tc.tight)
			assert.Equal(t, []string{"w v1 " + tc.want}, lines(crddiff.Compare(loose, tight)))
			assert.Equal(t, tc.both, len(crddiff.Compare(tight, loose)) > 0, "the way back breaks")
			assert.Empty(t, crddiff.Compare(tight, tight))
		})
	}
}

func withSchema(t *testing.T, schema string) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	return withSpec(t, fmt.Sprintf("versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {%s}}}}}]", schema))
}

func TestHarmlessSchemaChanges(t *testing.T) {
	for before, after := range map[string]string{
		"description: a": "description: b",
		"":               "required: [a], properties: {a: {default: 1, x-kubernetes-validations: [{rule: self>0}]}}",
		`x-kubernetes-validations: [{rule: "self=='a'", message: a}]`: `x-kubernetes-validations: [{rule: 'self == "a"', message: b}]`,
	} {
		assert.Empty(t, crddiff.Compare(withSchema(t, before), withSchema(t, after)), after)
	}
}

func TestDefinitionChanges(t *testing.T) {
	before := withSpec(t, "scope: Namespaced, names: {shortNames: [x]}, versions: [{name: v1}, {name: v2, served: true, subresources: {status: {}}}]")
	assert.Equal(t, []string{
		"w: the scope changes from Namespaced to Cluster",
		"w: the short name x is removed",
		"w v1: the version is removed",
		"w v2: the version is no longer served",
		"w v2: the status subresource is removed",
	}, lines(crddiff.Compare(before, withSpec(t, "scope: Cluster, versions: [{name: v2}, {name: v3}]"))))
	assert.Equal(t, []string{"w: the CRD is removed"}, lines(crddiff.Compare(before, nil)))
	assert.Empty(t, crddiff.Compare(nil, before))
}
