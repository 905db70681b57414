package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

func TestCheckVerdicts(t *testing.T) {
	t.Parallel()
	var (
		policy    = stream(shopNamespace, stagingEnvironment)
		large     = with(ordersClaim, "small", "large")
		reselects = with(ordersClaim, "existing-secondary-storage", "database-server")
		widened   = with(stagingEnvironment, "[small]", "[small, large]")
		noteless  = with(gadgetCRD, "note:", "remark:")
	)
	for name, tc := range map[string]struct {
		input string
		// files gives a flag a file.
		files map[string]string
		flags []string
		want  []string
		// says is in the last result, and silent is not.
		says, silent string
	}{
		"a create says that transition rules were not run": {
			input: reselects, want: []string{"orders create admitted"}, says: "transition rules: there is no old object",
		},
		"a changed selection": {
			input: reselects, files: fileTree{"--old": ordersClaim}, want: []string{"orders update refused spec.plugins"}, says: "fixed after creation",
		},
		"an old object of another namespace is no pair": {
			input: reselects, files: fileTree{"--old": with(ordersClaim, "shop", "other")}, want: []string{"orders create admitted"},
		},
		"the default namespace pairs": {
			input: with(reselects, "  namespace: shop\n", ""), files: fileTree{"--old": ordersClaim}, flags: []string{"-n", "shop"},
			want: []string{"orders update refused spec.plugins"},
		},
		"an unchanged fault is let through": {
			input: gadget("a", "size: 2, note: far too long"), files: fileTree{"--crds": gadgetCRD, "--old": gadget("a", "size: 1, note: far too long")},
			want: []string{"a update admitted"}, silent: "transition rules",
		},
		"the context is no old object": {
			input: large, files: fileTree{"--context": stream(policy, large)}, want: []string{"orders create refused spec.presetRef"},
		},
		"a status write": {
			input: stream(gadget("a", "size: 0")+"status: {phase: Done}\n", gadget("b", "size: 1")+"status: {phase: Lost}\n", gadget("c", "size: 1")),
			files: fileTree{"--crds": gadgetCRD, "--old": stream(gadget("a", "size: 1"), gadget("b", "size: 1"))}, flags: []string{"--status"},
			want: []string{"a status admitted", "b status refused status.phase", "c status refused"}, says: "not found",
		},

		"policy among the inputs": {
			input: stream(policy, large), says: "allowed: small",
			want: []string{"shop create skipped", "staging create admitted", "orders create refused spec.presetRef"},
		},
		"a missing namespace is named": {input: large, want: []string{"orders create admitted"}, says: `namespace "shop" is not known`},
		"a missing Environment is named": {
			input: large, files: fileTree{"--context": shopNamespace}, want: []string{"orders create admitted"}, says: "UnknownEnvironment",
		},
		"a policy that lacked its namespace is named": {
			input: gadget("a", "size: 7"), files: fileTree{"--crds": stream(gadgetCRD, gadgetPolicy)},
			want: []string{"a create admitted"}, says: "policy odd with the labels of its namespace",
		},
		"a rule that needs the caller is named": {input: shopNamespace, want: []string{"shop create skipped"}, says: "depends on who the caller is"},
		"a refused input is not applied": {
			input: stream(widened+"  bogus: 1\n", large), files: fileTree{"--context": policy},
			want: []string{"staging create refused spec.bogus", "orders create refused spec.presetRef"},
		},
		"Warn mode": {
			input: large, files: fileTree{"--context": policy}, flags: []string{"--enforcement", "Warn"}, want: []string{"orders create admitted"}, says: "NotAllowed",
		},
		"the built-ins are known":  {input: ordersClaim, files: fileTree{"--context": policy}, want: []string{"orders create admitted"}, silent: "PluginRegistration"},
		"but not beside operators": {input: ordersClaim, files: fileTree{"--context": policy}, flags: []string{"--controllers=false"}, want: []string{"orders create admitted"}, says: "PluginRegistration"},

		"a claim that needs another input": {
			input: stream(widened, large), files: fileTree{"--old": policy},
			want: []string{"staging update admitted", "orders create admitted"}, says: "admitted only after the change to Environment staging (<stdin>:1)",
		},
		"a claim that does not": {
			input: stream(widened, ordersClaim), files: fileTree{"--old": policy},
			want: []string{"staging update admitted", "orders create admitted"}, silent: "only after",
		},
		"an object that needs a changed CRD": {
			input: stream(gadgetCRD, gadget("a", "size: 1, note: new")), files: fileTree{"--old": noteless},
			want: []string{"gadgets.example.com update admitted", "a create admitted"}, says: "only after the change to a CRD",
		},
		"a tightened Environment names its claims": {
			input: stagingEnvironment, files: fileTree{"--old": stream(shopNamespace, widened, large)}, want: []string{"staging update admitted"}, says: "shop/orders",
		},

		"two owners of one bucket": {
			input: stream(reservationOf("a", "one"), reservationOf("b", "two"), reservationOf("c", "one")),
			want:  []string{"a create refused spec.bucket", "b create admitted", "c create refused spec.bucket"}, says: "outside the inputs",
		},
		"the stored owner keeps its bucket": {
			input: stream(reservationOf("a", "one"), reservationOf("b", "one")), files: fileTree{"--old": reservationOf("a", "one")},
			want: []string{"a update admitted", "b create refused spec.bucket"}, says: "outside the inputs",
		},
		"two owners under one name": {
			input: stream(reservationOf("a", "one"), with(reservationOf("a", "one"), "fleetName: a", "fleetName: b")),
			want:  []string{"a create admitted", "a create refused spec"}, says: "<stdin>:1 defines this object too",
		},

		"a CRD and a policy among the inputs": {
			input: stream(gadget("a", "size: 7"), gadget("b", "size: 11"), gadgetPolicy, gadgetCRD), files: fileTree{"--context": shopNamespace},
			want: []string{"a create refused", "b create refused spec", "odd create skipped", "odd create skipped", "gadgets.example.com create admitted"},
		},
		"--crds counts over the context and the old": {
			input: gadget("a", "size: 1, note: new"), files: fileTree{"--crds": gadgetCRD, "--context": noteless, "--old": noteless}, want: []string{"a create admitted"},
		},
		"a bad CRD among the inputs": {
			input: stream(with(gadgetCRD, "self.limit", "self.limt"), gadget("a", "size: 1")), says: "its CRD is refused",
			want: []string{"gadgets.example.com create refused spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule", "a skipped"},
		},
		"a bad policy among the inputs": {
			input: stream(with(gadgetPolicy, "!= 7", "!="), gadget("a", "size: 1")), files: fileTree{"--crds": gadgetCRD, "--context": shopNamespace},
			want: []string{"odd create refused spec", "odd create skipped", "a create admitted"},
		},

		"a foreign kind is skipped and counted": {input: gadget("a", ""), want: []string{"a skipped"}, says: "no CRD defines it"},
		"an unknown kind in our groups":         {input: with(ordersClaim, "ClusterClaim", "ClusterClam"), want: []string{"orders refused kind"}, says: `did you mean "CamundaClusterClaim"`},
		"our kind in the wrong group":           {input: with(ordersClaim, "fleet.camunda", "core.camunda"), want: []string{"orders refused apiVersion"}, says: `did you mean "fleet.camunda.io"`},
		"our kind without a version":            {input: with(ordersClaim, "/v1alpha1", ""), want: []string{"orders refused apiVersion"}, says: `did you mean "fleet.camunda.io/VERSION"`},
		"our kind without a group":              {input: with(ordersClaim, "fleet.camunda.io/", ""), want: []string{"orders refused apiVersion"}, says: `did you mean "fleet.camunda.io/v1alpha1"`},
		"a slip in a given kind, and kinds that are only alike": {
			input: stream(with(gadget("a", ""), "Gadget", "XGadget"), with(gadget("b", ""), "Gadget", "Gidget"), with(gadget("c", ""), "Gadget", "Gadegt"), with(gadget("d", ""), "Gadget", "Gadgets")),
			files: fileTree{"--crds": gadgetCRD}, want: []string{"a skipped", "b skipped", "c refused kind", "d refused kind"}, says: `did you mean "Gadget"`,
		},
		"an unserved version": {input: with(ordersClaim, "v1alpha1", "v9"), want: []string{"orders create refused apiVersion"}, says: "served: v1alpha1"},
		"a broken document hides no other": {
			input: stream("kind: [\n", gadget("a", "size: 11")), files: fileTree{"--crds": gadgetCRD}, want: []string{"refused", "a create refused spec"},
		},
		"a generated name": {input: with(ordersClaim, "name: orders", "generateName: orders-"), want: []string{"orders- create admitted"}},
		"no name": {
			input: with(gadget("a", "size: 1"), "name: a, ", ""), files: fileTree{"--crds": gadgetCRD}, want: []string{"create refused metadata.name"}, says: "name or generateName",
		},
		"a namespace that is no string": {
			input: with(gadget("a", "size: 1"), "shop", "7"), files: fileTree{"--crds": gadgetCRD}, want: []string{"a create refused metadata"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			args := append([]string{"check", "-"}, tc.flags...)
			for flag, text := range tc.files {
				args = append(args, flag, fileTree{"given.yaml": text}.write(t, t.TempDir()))
			}
			results := resultsOf(t, tc.input, args...)
			last := said(results[len(results)-1])
			assert.Equal(t, tc.want, verdicts(results), last)
			assert.Contains(t, last, tc.says)
			if tc.silent != "" {
				assert.NotContains(t, last, tc.silent)
			}
		})
	}
}

func TestCheckCannotRun(t *testing.T) {
	t.Parallel()
	dir := fileTree{
		"values/values.yaml": "replicas: 1", "broken.yaml": "kind: [", "empty.yaml": "\n",
		"action.yaml": with(gadgetPolicy, "Deny", "deny"), "field.yaml": with(gadgetPolicy, "validations", "validation"),
		"costly.yaml": with(gadgetCRD, "note: {type: string, maxLength: 8}",
			`note: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a != b))"}]}`),
	}.write(t, t.TempDir())
	for cause, args := range map[string][]string{
		"no Kubernetes object":                  {"-"},
		"there is no Kubernetes object":         {dir + "/values"},
		"no such file":                          {dir + "/absent.yaml"},
		"broken.yaml:1: cannot parse":           {"-", "--old", dir + "/broken.yaml"},
		"broken.yaml:1: cannot parse the":       {"-", "--context", dir + "/broken.yaml"},
		"estimated rule cost exceeds budget":    {"-", "--crds", dir + "/costly.yaml"},
		"no CRD or admission policy":            {"-", "--crds", dir + "/values"},
		`validationActions has "deny"`:          {"-", "--crds", dir + "/action.yaml"},
		`unknown field "spec.validation"`:       {"-", "--crds", dir + "/field.yaml"},
		"--old holds no object":                 {"-", "--old", dir + "/empty.yaml"},
		"needs the stored object":               {"-", "--status"},
		"read only once":                        {"-", "--old", "-"},
		"standard input has no history":         {"-", "--base", "main"},
		"--base is empty":                       {dir, "--base", ""},
		`unknown output format "xml"`:           {"-", "-o", "xml"},
		`--namespace is "No"`:                   {"-", "-n", "No"},
		"[context cluster] are set none of the": {"-", "--context", dir, "--cluster"},
	} {
		got := ask(t, "# nothing\n", append([]string{"check"}, args...)...)
		assert.Equal(t, exitCannotRun, got.status, cause)
		assert.Contains(t, got.stderr, cause)
	}
}

func TestCheckShowsWhereAFieldIsWrong(t *testing.T) {
	t.Parallel()
	got := ask(t, stream("# first\n", with(ordersClaim, "presetRef", "presetref")+"  plugins: []\n"), "check")
	assert.Equal(t, answer{status: exitRefused, stdout: `<stdin>:13:3: error: CamundaClusterClaim shop/orders: duplicate field "spec.plugins"
   13 |   plugins: []
      |   ^
<stdin>:9:3: error: CamundaClusterClaim shop/orders: unknown field "spec.presetref"; did you mean "presetRef"?
    9 |   presetref: small
      |   ^
not run (1): transition rules: there is no old object; give --old, --base or --cluster
0 admitted, 1 refused, 0 skipped
`}, got)
}

func TestCheckNeverVaries(t *testing.T) {
	t.Parallel()
	documents := []string{
		with(ordersClaim, "name: orders", "generateName: Orders-"), gadgetCRD, shopNamespace, stagingEnvironment,
		with(ordersClaim, "small", "large"), reservationOf("a", "one"), reservationOf("b", "one"), reservationOf("c", "one"),
	}
	for i := range 60 {
		// The padding spreads the objects over several workers.
		documents = append(documents, gadget(fmt.Sprint("g", i), fmt.Sprintf("size: %d, note: x%[1]d%[1]d%[1]d%[1]d", i))+"# "+strings.Repeat("-", 2000)+"\n")
	}
	first := ask(t, stream(documents...), "check")
	require.Equal(t, exitRefused, first.status)
	for range 49 {
		require.Equal(t, first, ask(t, stream(documents...), "check"))
	}

	forwards := verdicts(resultsOf(t, stream(documents...), "check"))
	slices.Reverse(documents)
	assert.ElementsMatch(t, forwards, verdicts(resultsOf(t, stream(documents...), "check")), "the order of the inputs counts")
}

func TestCheckReadsAsKubectl(t *testing.T) {
	t.Parallel()
	documents := []string{shopNamespace, stagingEnvironment, with(ordersClaim, "small", "large")}
	plain := stream(documents...)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	var asJSON []string
	list := "apiVersion: v1\nkind: List\nitems:\n"
	for _, document := range documents {
		data, err := yaml.YAMLToJSON([]byte(document))
		require.NoError(t, err)
		asJSON = append(asJSON, string(data))
		list += "- " + strings.ReplaceAll(strings.TrimSpace(document), "\n", "\n  ") + "\n"
	}
	const exported = "  namespace: shop\n  uid: 1-2\n  resourceVersion: \"7\"\n  generation: 3\n  creationTimestamp: \"2025-01-02T03:04:05Z\"\n"

	for name, text := range map[string]string{
		"UTF-8 mark":     "\xef\xbb\xbf" + plain,
		"UTF-16":         utf16,
		"CRLF":           with(plain, "\n", "\r\n"),
		"helm template":  "---\n# Source: empty.yaml\n" + with("---\n"+plain, "---\n", "--- # note\n# Source: a.yaml\n"),
		"block scalar":   with(plain, "  namespace: shop\n", "  namespace: shop\n  annotations:\n    a: |\n      ---\n      kind: Other\n"),
		"quoted kinds":   with(plain, "kind: Environment", `"kind": 'Environment' # policy`),
		"merge keys":     with(plain, "  name: orders\n", "  labels: &named {name: orders}\n  <<: *named\n"),
		"List":           list,
		"JSON":           strings.Join(asJSON, "\n"),
		"JSON List":      `{"apiVersion": "v1", "kind": "List", "items": [` + strings.Join(asJSON, ",") + "]}",
		"kubectl export": with(plain, "  namespace: shop\n", exported) + "status: {observedGeneration: 3}\n",
	} {
		assert.Equal(t, []string{"shop create skipped", "staging create admitted", "orders create refused spec.presetRef"}, verdicts(resultsOf(t, text, "check")), name)
	}

	dir := fileTree{
		"app/claim.yml": ordersClaim, "app/kustomization.yaml": "patches: [{path: p/large.yaml}]", "app/p/large.yaml": with(ordersClaim, "presetRef: small", ""), "chart/values.yaml": "replicas: 1",
		"chart/Chart.yaml": "apiVersion: v2\nname: c", "chart/templates/t.yaml": "kind: {{ .Kind }}",
	}.write(t, t.TempDir())
	require.NoError(t, os.Symlink("..", dir+"/app/loop"))
	results := resultsOf(t, "", "check", dir)
	require.Equal(t, append([]string{"orders create admitted"}, slices.Repeat([]string{"skipped"}, 6)...), verdicts(results))
	assert.Contains(t, said(results[4]), "symbolic links to directories")
	assert.Contains(t, said(results[6]), "kustomize build")
}

func TestCheckKeepsBigIntegers(t *testing.T) {
	t.Parallel()
	const registration = `apiVersion: plugins.camunda.io/v1alpha1
kind: PluginRegistration
metadata: {name: NAME}
spec:
  sections: [backup-storage]
  label: Account
  mode: Optional
  serviceAccount: {namespace: plugins, name: accounts}
  deletionPolicies: [Delete]
  parameters:
    type: object
    properties:
      account: {type: integer, x-kubernetes-validations: [{rule: self == 9007199254740993}]}
  parameterValues: {account: VALUE}
`
	input := stream(with(registration, "NAME", "exact", "VALUE", "9007199254740993"), with(registration, "NAME", "rounded", "VALUE", "9007199254740992"))
	assert.Equal(t, []string{"exact create admitted", "rounded create refused spec.parameterValues.account"}, verdicts(resultsOf(t, input, "check")))
}
