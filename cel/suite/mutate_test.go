package suite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
)

const (
	thing   = "base: {apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: {}}\n"
	atMost3 = "{type: integer, x-kubernetes-validations: [{rule: self <= 3, message: at most 3}]}"
	twice   = "{type: object, properties: {a: " + atMost3 + ", b: " + atMost3 + "}}"

	admit3  = "\n- {name: three, create: {spec: {a: 3}}}"
	refuse4 = "\n- {name: four, create: {spec: {b: 4}}, refused: {message: at most 3}}"
	refuse9 = "\n- {name: nine, create: {spec: {b: 9}}, refused: {message: at most 3}}"
)

func measure(t *testing.T, e *engine.Engine, text string, keep func(*suite.Rule) bool) (*suite.Coverage, *suite.Mutation) {
	t.Helper()
	cases, excuses := load(t, write(t, text))
	coverage, err := suite.Cover(t.Context(), e, cases, keep)
	require.NoError(t, err)
	mutation, err := coverage.Mutate(t.Context(), excuses)
	require.NoError(t, err)
	return coverage, mutation
}

func survivors(mutation *suite.Mutation) (changes []string) {
	for _, mutant := range mutation.Mutants {
		if mutant.Survived() {
			changes = append(changes, mutant.Change)
		}
	}
	return changes
}

func TestASharedRuleIsMeasuredOnce(t *testing.T) {
	const lower, higher = "move 3 to 2 in self <= 3", "move 3 to 4 in self <= 3"
	const excuse = "\nexcuses: [{rule: at most, change: " + higher + ", reason: r}]"
	e := things(t, twice)
	for name, tc := range map[string]struct {
		cases     string
		covered   bool
		survivors []string
		stale     int
	}{
		"both bounds":                   {cases: admit3 + refuse4, covered: true},
		"far from the bound":            {cases: admit3 + refuse9, covered: true, survivors: []string{higher}},
		"never refuses":                 {cases: admit3, survivors: []string{"drop the rule", higher}},
		"never passes":                  {cases: refuse4, survivors: []string{lower}},
		"a failing case does not count": {cases: admit3 + "\n- {name: wrong, create: {spec: {a: 4}}}", survivors: []string{"drop the rule", higher}},
		"excused":                       {cases: admit3 + refuse9 + excuse, covered: true},
		"excused but killed":            {cases: admit3 + refuse4 + excuse, covered: true, stale: 1},
	} {
		t.Run(name, func(t *testing.T) {
			coverage, mutation := measure(t, e, thing+"cases:"+tc.cases, nil)
			require.Len(t, coverage.Rules, 1)
			assert.Equal(t, []string{"Thing.example.com spec.a", "Thing.example.com spec.b"}, coverage.Rules[0].Places())
			assert.Equal(t, tc.covered, coverage.Rules[0].Covered())
			assert.Len(t, mutation.Mutants, 3)
			assert.Equal(t, tc.survivors, survivors(mutation))
			assert.Len(t, mutation.Stale, tc.stale)
		})
	}

	t.Run("the excuse of a rule that is left out is not stale", func(t *testing.T) {
		_, mutation := measure(t, e, thing+"cases:"+admit3+excuse, func(*suite.Rule) bool { return false })
		assert.Empty(t, mutation.Mutants)
		assert.Empty(t, mutation.Stale)
	})
}

func TestAMutantThatDoesNotCompileIsLeftOut(t *testing.T) {
	e := things(t, `{type: object, properties: {a: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: "(self + '!').startsWith('a')"}]}}}`)
	_, mutation := measure(t, e, thing+"cases: [{name: a, create: {}}]", nil)
	assert.Equal(t, []string{"drop the rule"}, survivors(mutation))
}

func TestAMutantWithoutOldSelfRunsOnCreate(t *testing.T) {
	e := things(t, `{type: object, properties: {a: {type: integer, x-kubernetes-validations: [{rule: "self == oldSelf || self == 0"}]}}}`)
	_, mutation := measure(t, e, thing+"cases:"+admit3, nil)
	assert.Contains(t, survivors(mutation), "drop self == 0")
	assert.NotContains(t, survivors(mutation), "drop self == oldSelf")
}

func TestAPolicyIsMutatedWithItsVariablesAndConditions(t *testing.T) {
	e := engineOf(t, write(t, `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}
  matchConditions: [{name: ours, expression: "object.metadata.name.startsWith('our')"}]
  variables: [{name: small, expression: size(object.data) < 2}]
  validations: [{expression: variables.small, message: too big}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: p}
spec: {policyName: p, validationActions: [Deny]}`))
	const cases = `
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: ours}, data: {a: a}}
cases:
  - {name: one, create: {}}
  - {name: three, create: {data: {b: b, c: c}}, refused: {message: too big}}`
	_, mutation := measure(t, e, cases, nil)
	assert.Equal(t, []string{"in variable small, move 2 to 3 in size(object.data) < 2", "in match condition ours, drop the condition"}, survivors(mutation))

	_, mutation = measure(t, e, cases+`
  - {name: two, create: {data: {b: b}}, refused: {message: too big}}
  - {name: theirs, create: {metadata: {name: theirs}, data: {b: b}}}`, nil)
	assert.Empty(t, survivors(mutation))
}
