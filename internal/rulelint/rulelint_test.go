package rulelint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/internal/rulelint"
)

func inspect(t *testing.T, spec string) rulelint.Report {
	t.Helper()
	spec = strings.NewReplacer("RULES", "x-kubernetes-validations", "FIXED", "x-kubernetes-validations: [{rule: self == oldSelf}]").Replace(spec)
	crd := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, yaml.UnmarshalStrict(fmt.Appendf(nil,
		"spec: {versions: [{name: v1, schema: {openAPIV3Schema: {type: object, required: [spec], properties: {spec: {%s}}}}}]}", spec), crd))
	reports, err := rulelint.Inspect(crd)
	require.NoError(t, err)
	require.Len(t, reports, 1)
	return reports[0]
}

func TestFindings(t *testing.T) {
	const fixedA = "type: object, properties: {a: {type: integer, FIXED}}"
	const keyed = "type: array, maxItems: 5, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: "
	for name, tc := range map[string]struct {
		spec, want string
		refused    bool
	}{
		"immutable and optional":      {spec: fixedA, want: "spec.a can be unset and set again"},
		"immutable and required":      {spec: fixedA + ", required: [a]"},
		"immutable and defaulted":     {spec: "type: object, properties: {a: {type: integer, default: 1, FIXED}}"},
		"guarded by has":              {spec: fixedA + ", RULES: [{rule: has(self.a) == has(oldSelf.a)}]"},
		"guarded by optional syntax":  {spec: fixedA + `, RULES: [{rule: "has(self.a) || !oldSelf.?a.hasValue()"}]`},
		"guarded by a fixed parent":   {spec: fixedA + ", FIXED"},
		"a rule that ignores the old": {spec: fixedA + ", RULES: [{rule: '!has(self.a) || self.a > 0'}]", want: "spec.a can be unset"},
		"optional parent":             {spec: "type: object, properties: {p: {" + fixedA + ", required: [a]}}", want: "spec.p can be unset"},
		"items without keys":          {spec: "type: array, maxItems: 5, items: {type: integer, FIXED}", want: "can never fire", refused: true},
		"a list key":                  {spec: keyed + "[a], items: {" + fixedA + ", required: [a]}", want: "spec[*].a is a key of its list"},
		"beside a list key":           {spec: keyed + "[b], items: {" + fixedA + ", required: [a]}"},
		"both sides alike":            {spec: "type: integer, RULES: [{rule: oldSelf == oldSelf}]", want: "compares a value with itself"},
		"under an unbounded list":     {spec: "type: array, items: {type: integer, RULES: [{rule: self > 0}]}", want: "spec has no maxItems"},
		"over an unbounded map":       {spec: "type: object, additionalProperties: {type: integer}, RULES: [{rule: \"'a' in self\"}]", want: "spec has no maxProperties"},
		"only the size of a list":     {spec: "type: array, items: {type: integer}, RULES: [{rule: size(self) > 0}]"},
		"an unbounded list in an item": {
			spec: "type: array, maxItems: 1, items: {type: array, items: {type: integer}}, RULES: [{rule: 'self.all(x, 1 in x)'}]",
			want: "spec[*] has no maxItems",
		},
		"a rule that does not compile": {spec: "type: integer, RULES: [{rule: self.a}]", want: "compilation failed", refused: true},
		"over budget": {
			spec: "type: array, maxItems: 9999, items: {type: integer}, RULES: [{rule: 'self.all(a, self.all(b, a <= b))'}]",
			want: "over budget", refused: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := inspect(t, tc.spec)
			var findings []string
			for _, rule := range report.Rules {
				findings = slices.Concat(findings, rule.Errors, rule.Traps)
			}
			assert.Equal(t, tc.refused, report.Refused())
			if tc.want == "" {
				assert.Empty(t, findings)
			} else if assert.Len(t, findings, 1) {
				assert.Contains(t, findings[0], tc.want)
			}
		})
	}
}

func TestCostGrowsWithTheListAbove(t *testing.T) {
	cost := func(items int) uint64 {
		return inspect(t, fmt.Sprintf("type: array, maxItems: %d, items: {type: integer, RULES: [{rule: self > 0}]}", items)).Cost
	}
	assert.Positive(t, cost(1))
	assert.Equal(t, 50*cost(1), cost(50))
}
