package suite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
)

const startWidget = "start: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {}}\n"

func explore(t *testing.T, e *engine.Engine, text string, maxStates int) (*suite.Survey, error) {
	t.Helper()
	exploration, err := suite.LoadExploration(write(t, startWidget+text))
	if err != nil {
		return nil, err
	}
	return exploration.Run(t.Context(), e, maxStates)
}

func TestExploreFindsTheWayRoundATransitionRule(t *testing.T) {
	e := widgets(t)
	survey, err := explore(t, e, `
fields: {status.phase: [null, Busy, Done]}
invariants:
  - {name: Done is final, step: "oldSelf.?status.?phase.orValue('') != 'Done' || self.?status.?phase.orValue('') == 'Done'"}
  - {name: never busy, state: "self.?status.?phase.orValue('') != 'Busy'"}
  - {name: holds, state: self.spec.size == 1}`, 100)
	require.NoError(t, err)
	assert.True(t, survey.Complete)
	assert.Equal(t, 4, survey.States, "no status, an empty one, Busy and Done")
	assert.Equal(t, `base: {"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w"},"spec":{}}
cases:
  - name: "never busy"
    steps:
      - status: {"status":{"phase":"Busy"}}
  - name: "Done is final"
    steps:
      - status: {"status":{"phase":"Done"}}
      - status: {"status":null}
`, survey.Counterexamples())

	cases, _ := load(t, write(t, survey.Counterexamples()))
	for _, c := range cases {
		assert.NoError(t, c.Run(t.Context(), suite.NewInProcess(e)))
	}
}

func TestExploreFindsDeadEnds(t *testing.T) {
	const text = "fields: {spec.size: [0, 1, 2, 3]}\ngoal: self.spec.size == 2"
	survey, err := explore(t, widgets(t), text, 3)
	require.NoError(t, err)
	assert.True(t, survey.Complete)
	assert.Equal(t, 1, survey.DeadEnds)
	assert.Equal(t, []string{"spec.size: 0"}, survey.Unreached)
	assert.Contains(t, survey.Counterexamples(), `- update: {"spec":{"size":3}}`)
	assert.Equal(t, `stateDiagram-v2
    state "size=1" as s0
    state "size=2" as s1
    state "size=3" as s2
    [*] --> s0
    s0 --> s1
    s0 --> s2
    s1 --> s2
    s1 --> [*]
`, survey.Mermaid())

	cut, err := explore(t, widgets(t), text, 2)
	require.NoError(t, err)
	assert.False(t, cut.Complete)
	assert.Equal(t, 2, cut.States)
	assert.Zero(t, cut.DeadEnds)
	assert.Contains(t, cut.Mermaid(), "Incomplete")
}

func TestExploreJudgesAWriteWithItsDefaults(t *testing.T) {
	e := things(t, `{type: object, properties: {a: {type: integer, default: 1}}, x-kubernetes-validations: [{rule: "has(self.a) && self.a <= oldSelf.a"}]}`)
	exploration, err := suite.LoadExploration(write(t, `
start: {apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: {a: 2}}
fields: {spec.a: [null, 2, 3]}`))
	require.NoError(t, err)
	survey, err := exploration.Run(t.Context(), e, 9)
	require.NoError(t, err)
	assert.Contains(t, survey.Mermaid(), `state "a=1" as s1`)
	assert.Equal(t, 2, survey.States)
}

func TestALabelStaysText(t *testing.T) {
	survey, err := explore(t, widgets(t), "fields: {/metadata/labels/a.b~1c: [x]}\nlabel: \"'a\\\" as <b>'\"", 9)
	require.NoError(t, err)
	assert.Equal(t, 2, survey.States)
	assert.Contains(t, survey.Mermaid(), `state "a#34; as #60;b#62;" as s0`)
}

func TestABadExplorationIsAnError(t *testing.T) {
	const sizes = "fields: {spec.size: [1]}\n"
	const many = ": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"
	e := widgets(t)
	for text, want := range map[string]string{
		"fields: {spec.sise: [1]}":             "Widget has no field spec.sise",
		"fields: {spec.size: []}":              "has no values",
		"fields: {spec.size: [1], spec: [{}]}": "overlaps",
		"fields: {metadata.name: [a]}":         "identity",
		"fields: {'spec.parts[0]': [a]}":       "give whole lists",
		"fields: {a" + many + ", b" + many + ", c" + many + ", d" + many + ", e" + many + ", f" + many + "}": "more than 100000 writes",

		sizes + "invariants: [{name: a}]":                                            "either state or step",
		sizes + "invariants: [{name: a, state: self == oldSelf}]":                    "undeclared reference to 'oldSelf'",
		sizes + "goal: self.spec.size":                                               "gives a int, not a bool",
		sizes + "goal: self.status.phase == 'a'":                                     "cases.yaml:3: no such key: status",
		sizes + "goal: has(self.spec.sise)":                                          `cases.yaml:3: self.spec has no field "sise"; did you mean "size"?`,
		sizes + "label: self.metadata.?naem.orValue('')":                             `no field "naem"`,
		sizes + "goal: self.spec.parts.all(p, has(p.name))":                          `p has no field "name"`,
		sizes + `invariants: [{name: a, step: "oldSelf.?spec[?'sise'].hasValue()"}]`: `no field "sise"`,
		"fields: {spec.size: ['1']}":                                                 "the first, {\"spec\":{\"size\":\"1\"}}, was refused:\n    Invalid value",
		sizes + "goal: !has(self.status)":                                            "quote it",
	} {
		_, err := explore(t, e, text, 9)
		assert.ErrorContains(t, err, want, text)
	}
}
