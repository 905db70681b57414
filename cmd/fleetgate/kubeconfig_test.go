package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandsNameAMissingOrBrokenKubeconfig(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "absent"): "there is no kubeconfig; set KUBECONFIG",
		scratchFile(t, "clusters: ["):        "load the kubeconfig: ",
	} {
		t.Setenv("KUBECONFIG", path)
		for _, args := range [][]string{{"audit"}, {"new", "orders"}, {"check", volumeCRD, "--cluster"}, {"test", volumeCases, "--cluster"}} {
			assert.Contains(t, author(t, exitCannotRun, args...), want, args)
		}
	}
}
