package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	claimFolder        = "../../examples/claim"
	pluginRegistration = "../../examples/plugin/podidentity/registration.yaml"
)

// planEdited plans the example with one part of its claim replaced.
func planEdited(t *testing.T, want exitStatus, part, replacement string) string {
	t.Helper()
	return author(t, want, "plan", claimFolder, pluginRegistration, edited(t, claimFolder+"/tenant.yaml", part, replacement))
}

func TestPlanPrintsWhatTheManualShows(t *testing.T) {
	out := author(t, 0, "plan", claimFolder, pluginRegistration)
	manual, err := os.ReadFile("../../docs/claims.md")
	require.NoError(t, err)
	assert.Contains(t, string(manual), "\n"+out+"```")
}

func TestPlanNamesEveryBlocker(t *testing.T) {
	out := planEdited(t, exitRefused, "presetRef: small", "presetRef: smal")
	assert.Contains(t, out, `spec.presetRef: InvalidReference: the claim names objects that do not exist: CamundaClusterPreset "smal"`)
	assert.Contains(t, out, `spec.presetRef: NotAllowed: CamundaClusterPreset "smal" is not in spec.presets.camundaCluster of Environment "production"; did you mean "small"?`)
	assert.NotContains(t, out, "Requests")

	assert.Contains(t, planEdited(t, exitRefused, "replicas: 3", "replicationFactor: 3"),
		"Blocked:\n  the cluster cannot run: invalid effective spec: zeebe.replicationFactor 3 exceeds zeebe.replicas 1\n")
	assert.Contains(t, author(t, exitRefused, "plan", claimFolder+"/tenant.yaml"), `namespace "my-cluster-ns" is not known`)
	assert.Contains(t, planEdited(t, exitRefused, "releaseRef:", "relaseRef:"), "the API server would refuse CamundaClusterClaim my-cluster: spec.relaseRef")
}

func TestPlanHoldsBackARequestThatLacksItsInputs(t *testing.T) {
	reading := edited(t, pluginRegistration, "  outputs:", "  inputs: [{name: bucket, from: backup-storage/objectStorageConfig}]\n  outputs:")
	out := author(t, 0, "plan", claimFolder, reading)
	assert.Contains(t, out, "3. my-cluster-cloud-identity (held back)")
	assert.Contains(t, out, "input bucket: not published, from backup-storage/objectStorageConfig")
	assert.Contains(t, out, "Waiting:\n  my-cluster-cloud-identity needs the outputs of backup-storage\n")
}

func TestPlanShowsAUsersTextAsText(t *testing.T) {
	out := planEdited(t, 0, "name: my-backup-bucket", `name: "a\e[2J\u009b\n"`)
	assert.NotContains(t, out, "\x1b")
	assert.NotContains(t, out, "\u009b")
}

func TestNewAndPlanSayWhyTheyCannotRun(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for want, args := range map[string][]string{
		"there is no kubeconfig":                     {"new", "my-cluster", "-n", "shop"},
		`"My_Cluster" cannot name a claim`:           {"new", "My_Cluster"},
		"shop/web is no file, and as a stored claim": {"plan", "shop/web"},
		"web is no file, and as a stored claim":      {"plan", "web", "-n", "shop"},
		"shop/web.yaml":                              {"plan", "shop/web.yaml"},
		"the files hold no CamundaClusterClaim":      {"plan", pluginRegistration},
	} {
		assert.Contains(t, author(t, exitCannotRun, args...), want)
	}
}
