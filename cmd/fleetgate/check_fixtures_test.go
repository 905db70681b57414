package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/internal/report"
)

const (
	shopNamespace = `apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {fleet.camunda.io/environment: staging}}
`
	stagingEnvironment = `apiVersion: fleet.camunda.io/v1alpha1
kind: Environment
metadata: {name: staging}
spec:
  platformConfigRef: staging
  presets: {camundaCluster: [small]}
  sections:
    secondary-storage: {allowed: [existing-secondary-storage, database-server]}
  parameters:
    existing-secondary-storage:
      name: {value: search}
`
	ordersClaim = `apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: orders
  namespace: shop
spec:
  presetRef: small
  plugins:
    - section: secondary-storage
      registration: existing-secondary-storage
`
	gadgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: self.size <= self.limit, message: too large}]
              properties:
                size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot shrink}]}
                limit: {type: integer, default: 10}
                note: {type: string, maxLength: 8}
            status:
              type: object
              properties:
                phase: {type: string, enum: [Pending, Done]}
`
	gadgetPolicy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: odd}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {fleet.camunda.io/environment: staging}}
    resourceRules: [{apiGroups: [example.com], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [gadgets]}]
  validations: [{expression: object.spec.size != 7, message: not seven}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: odd}
spec: {policyName: odd, validationActions: [Deny]}
`
)

func gadget(name, spec string) string {
	return fmt.Sprintf("apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: %s, namespace: shop}\nspec: {%s}\n", name, spec)
}

func reservationOf(name, bucket string) string {
	return fmt.Sprintf(`apiVersion: celld.eric.dev/v1alpha1
kind: CelldStorageReservation
metadata: {name: %s}
spec: {bucket: %s, fleetNamespace: shop, fleetName: %[1]s, fleetUID: uid, specHash: abc}
`, name, bucket)
}

func stream(documents ...string) string { return strings.Join(documents, "---\n") }

// with replaces parts of a manifest, given in pairs.
func with(manifest string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(manifest)
}

type fileTree map[string]string

// write puts the files into dir. An empty text removes its file.
func (files fileTree) write(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if text == "" {
			require.NoError(t, os.Remove(path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	return dir
}

func git(t *testing.T, args ...string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// committed makes the working directory a new repository with the files on its branch main.
func committed(t *testing.T, files fileTree) {
	t.Helper()
	t.Chdir(files.write(t, t.TempDir()))
	git(t, "init", "--initial-branch", "main")
	git(t, "add", ".")
	git(t, "commit", "--message", "first")
}

// An answer is all that a run of the command gave.
type answer struct {
	status         exitStatus
	stdout, stderr string
}

func ask(t *testing.T, stdin string, args ...string) answer {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return answer{status, stdout.String(), stderr.String()}
}

// resultsOf runs a command for its JSON report, and checks that the exit status and the summary fit it.
func resultsOf(t *testing.T, stdin string, args ...string) []report.Result {
	t.Helper()
	got := ask(t, stdin, append(args, "-o", "json")...)
	require.Empty(t, got.stderr)
	var document struct {
		Results []report.Result
		Summary report.Summary
	}
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &document), got.stdout)
	var summary report.Summary
	for _, result := range document.Results {
		summary.Count(result)
	}
	require.Equal(t, summary, document.Summary)
	require.Equal(t, exitStatus(min(summary.Refused, 1)), got.status)
	return document.Results
}

// verdicts gives the name, operation and verdict of each result, and the fields of its errors.
func verdicts(results []report.Result) []string {
	var all []string
	for _, result := range results {
		words := []string{result.Name, result.Operation, string(result.Verdict)}
		for _, problem := range result.Problems {
			if problem.Severity == report.Error {
				words = append(words, problem.Field)
			}
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return all
}

// said joins the messages of a result and what it did not run.
func said(result report.Result) string {
	texts := result.NotRun
	for _, problem := range result.Problems {
		texts = append(texts, problem.Message)
	}
	return strings.Join(texts, "\n")
}
