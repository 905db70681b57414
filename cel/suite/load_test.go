package suite_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/suite"
)

func TestLoadNamesTheLineAndTheFault(t *testing.T) {
	bomb := "anchors:\n- &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("- &a%d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		"cases:\n- name: a\n  create: {}\n  refuse: {}":              `cases.yaml:5: unknown key "refuse" in a case; did you mean "refused"?`,
		"cases: [{name: a, create: {}, refused: {colour: m}}]":       `unknown key "colour" in refused; known keys: field, message`,
		"cases: [{name: a, create: {}, refused: {}}]":                "needs a message or a field",
		"cases: [{name: a, create: {}, refused: []}]":                "refused is empty",
		"cases: [{name: a, create: {}, refused: text}]":              "refused must give the reason",
		"cases: [{name: a, create: {}, update: {}}]":                 "exactly one of",
		"cases: [{name: a}]":                                         "exactly one of",
		"cases: [{name: a, create: }]":                               "create must be a mapping",
		"cases: [{create: {}}]":                                      `a case needs "name"`,
		"cases: [{name: a, create: {}}, {name: a, create: {}}]":      `also named "a"`,
		"cases: [{name: a, create: {spec: {a: 1, a: 2}}}]":           `key "a" appears twice`,
		"cases: [{name: a, steps: [{create: {}}], warnings: []}]":    "belongs inside a step",
		"cases: [{name: a, steps: []}]":                              "steps is empty",
		"cases: [{name: a, delete: {spec: {}}}]":                     `unknown key "spec" in delete`,
		"cases: [{name: a, delete: {}, stored: {}}]":                 "a delete takes neither",
		"cases: [{name: a, delete: {propagationPolicy: x}}]":         "must be Foreground,",
		"cases: [{name: a, create: {}, subresource: status}]":        "goes with update",
		"cases: [{name: a, create: {}, as: {can: []}}]":              `as needs "user"`,
		"cases: [{name: a, create: {}, jsonPatch: [{op: shuffle}]}]": "jsonPatch: ",
		"cases: [{name: a, create: {}, given: [{kind: A}]}]":         "with apiVersion and kind",
		"cases: [{name: a, create: {a: .inf}}]":                      "not a number that JSON can hold",
		"cases: [{name: a, create: {}}]\nexcuses: [{rule: r}]":       "an excuse needs",
		"cases: []": "cases is empty",
		"cases: [":  "cases.yaml:2: did not find",
		"cases: [{name: a, create: &self {a: *self}}]":  "an anchor contains itself",
		"cases: [{name: a, create: &self {<<: *self}}]": "an anchor contains itself",
		bomb + "cases: [{name: a, create: {a: *a11}}]":  "aliases expand to more than",
		"# " + strings.Repeat("x", 8<<20):               "larger than 8 MiB",
	} {
		_, err := suite.Load(write(t, widget+text))
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadNamesTheFirstLineOnlyIfItIsAtFault(t *testing.T) {
	_, err := suite.Load(write(t, "```yaml\n"+widget+"```\n"))
	assert.ErrorContains(t, err, "cases.yaml:1: found character that cannot start any token")
	_, err = suite.Load(write(t, widget+"cases: *absent"))
	assert.ErrorContains(t, err, "cases.yaml: unknown anchor")
}

func TestLoadPassesOverHiddenDirectories(t *testing.T) {
	dir := filepath.Dir(write(t, widget+"cases: [{name: a, create: {}}]"))
	hidden := filepath.Join(dir, ".github")
	require.NoError(t, os.Mkdir(hidden, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(hidden, "ci.yml"), []byte("jobs: {}"), 0o600))
	files, err := suite.Load(dir)
	require.NoError(t, err)
	assert.Len(t, files, 1)
	_, err = suite.Load(hidden)
	assert.ErrorContains(t, err, `unknown key "jobs"`)
}

func TestLoadFindsNothing(t *testing.T) {
	for _, path := range []string{t.TempDir(), write(t, "# only a comment\n"), "testdata/widgets/definitions.yaml"} {
		_, err := suite.Load(path)
		assert.ErrorContains(t, err, "no cases in")
	}
}

func TestValuesAreReadAsKubectlReadsThem(t *testing.T) {
	cases, _ := load(t, write(t, thing+`
anchors: [&shared {kept: 1, replaced: 1}]
cases:
  - name: a
    create: {spec: {<<: *shared, replaced: 2, on: yes, quoted: "yes", day: 2026-01-02, big: 9007199254740993}}
    jsonPatch: [{op: add, path: /spec/added, value: 1.0}]
    stored: {spec: {kept: 1, replaced: 2, "true": true, quoted: "yes", day: "2026-01-02", big: 9007199254740993, added: 1}}`))
	assert.NoError(t, cases[0].Run(t.Context(), suite.NewInProcess(things(t, "{type: object, x-kubernetes-preserve-unknown-fields: true}"))))
}
