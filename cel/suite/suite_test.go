package suite_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/manifest"
)

const widget = "base: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {}}\n"

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cases.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func engineOf(t *testing.T, path string) *engine.Engine {
	t.Helper()
	objects, err := manifest.Load([]string{path}, nil)
	require.NoError(t, err)
	var config engine.Config
	for _, object := range objects {
		_, err := config.Add(object)
		require.NoError(t, err)
	}
	e, err := engine.New(config)
	require.NoError(t, err)
	return e
}

func widgets(t *testing.T) *engine.Engine {
	t.Helper()
	return engineOf(t, "testdata/widgets/definitions.yaml")
}

// things returns an engine for the kind Thing, whose spec has that schema.
func things(t *testing.T, spec string) *engine.Engine {
	t.Helper()
	return engineOf(t, write(t, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  names: {kind: Thing, plural: things}
  scope: Cluster
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: [spec], properties: {spec: `+spec+`}}}}]`))
}

func load(t *testing.T, path string) (cases []*suite.Case, excuses []*suite.Excuse) {
	t.Helper()
	files, err := suite.Load(path)
	require.NoError(t, err)
	for _, file := range files {
		cases, excuses = append(cases, file.Cases...), append(excuses, file.Excuses...)
	}
	return cases, excuses
}

// test/suite runs the same cases on a real server.
func TestEveryFeatureInProcess(t *testing.T) {
	files, err := suite.Load("testdata/widgets")
	require.NoError(t, err)
	var reported []*suite.File
	require.NoError(t, suite.Run(t.Context(), suite.NewInProcess(widgets(t)), files, func(file *suite.File, results []suite.Result) error {
		reported = append(reported, file)
		assert.Len(t, results, len(file.Cases))
		for _, result := range results {
			assert.NoError(t, result.Err, result.Name)
		}
		return nil
	}))
	assert.Equal(t, files, reported)
}

func TestWrongExpectationsFail(t *testing.T) {
	const plain = `given: [{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {plain: "true"}}}], `
	target := suite.NewInProcess(widgets(t))
	for body, want := range map[string]string{
		"create: {metadata: {name: reserved}}":                                     "cases.yaml:2: want admitted, got refused:",
		"create: {}, refused: {message: m}":                                        "got admitted",
		"update: {spec: {size: 0}}, refused: {message: other}":                     "got refused for another reason:\n    spec.size: ",
		"update: {spec: {size: 0}}, refused: {field: spec, message: shrink}":       "another reason",
		"update: {spec: {size: 0}}, refused: [{message: shrink}, {message: more}]": "want refused:\n    more\n",
		"create: {}, warnings: [w]":                                                `want a warning with "w", got: none`,
		plain + "create: {spec: {colour: red}}, warnings: []":                      "want no warning",
		"create: {}, stored: {spec: {size: 2}}":                                    "stored.spec.size: want 2, got 1",
		"create: {}, stored: {spec: {size: null}}":                                 "stored.spec.size: want null, got 1",
		"create: {spec: {parts: [a, b]}}, stored: {spec: {parts: [a]}}":            `stored.spec.parts: want ["a"], got ["a","b"]`,
		"steps: [{delete: {}},\n {update: {}}]":                                    "cases.yaml:3: step 2: Widget default/w no longer exists",
		"create: {}, stored: {spec: {sise: null}}":                                 "Widget has no field spec.sise",
		"create: {spec: {sizes: 2}}, refused: {message: size}":                     "another reason",
		"create: {status: {phase: Lost}}":                                          "the patch has only status",
		"update: {status: {phase: Lost}}, stored: {}":                              "the patch has only status",
		"status: {spec: {size: 0}}":                                                "the patch has no status",
		"update: {metadata: {name: x}}":                                            "an update cannot turn",
		"update: {}, jsonPatch: [{op: remove, path: /a}]":                          "jsonPatch: ",
		"create: {kind: Gadget}, refused: {message: Gadget}":                       "no CRD defines the kind",
		"create: {}, given: [{apiVersion: example.com/v1, kind: Widget}]":          "given: Widget  was refused",
	} {
		cases, _ := load(t, write(t, widget+"cases: [{name: c, "+body+"}]"))
		assert.ErrorContains(t, cases[0].Run(t.Context(), target), want, body)
	}
}

func TestACrashingRuleIsNotARefusalWithItsMessage(t *testing.T) {
	target := suite.NewInProcess(things(t, `{type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: self.a > 0, message: a is positive}]}`))
	cases, _ := load(t, write(t, thing+`
cases:
  - {name: by message, create: {}, refused: {message: a is positive}}
  - {name: by field, create: {}, refused: {field: spec}}
  - {name: the crash itself, create: {}, refused: {message: no such key}}`))
	assert.ErrorContains(t, cases[0].Run(t.Context(), target), "another reason")
	assert.ErrorContains(t, cases[1].Run(t.Context(), target), "another reason")
	assert.NoError(t, cases[2].Run(t.Context(), target))
}
