// Package e2e installs the chart with real Helm and real cert-manager on a real API server.
//
// No container runs. The tests play the kubelet and kube-proxy: they start the
// Deployment's own command as a process, with its ServiceAccount's token and its
// Secret as files, on a loopback address of its own. That needs Linux.
package e2e

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	repository = "../.."
	chart      = repository + "/charts/fleetgate"
	namespace  = "fleetgate-system"
	name       = "fleetgate"
)

var (
	helm4, helm3 = os.Getenv("HELM"), os.Getenv("HELM3")
	// binary stands in for the image.
	binary string
)

func TestMain(m *testing.M) {
	if helm4 == "" || helm3 == "" {
		log.Fatal("HELM and HELM3 must name Helm 4 and Helm 3; `make e2e` sets them")
	}
	dir, err := os.MkdirTemp("", "fleetgate-e2e-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "fleetgate")
	if _, err := run(repository, "go", "build", "-o", binary, "./cmd/fleetgate"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// run returns a program's standard output, or an error with all that it printed.
func run(dir, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}
