// Package dev tests the two commands that run a server, dev and serve, as a user runs them.
package dev

import (
	"bufio"
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

var fleetgate string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "fleetgate-dev-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	fleetgate = filepath.Join(dir, "fleetgate")
	if output, err := exec.Command("go", "build", "-o", fleetgate, "../../cmd/fleetgate").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, output)
	}
	m.Run()
}

// session is one run of dev. Its processes are known by the temporary directory in their arguments.
type session struct {
	*exec.Cmd
	temp   string
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func startDev(t *testing.T, args ...string) *session {
	t.Helper()
	s := &session{Cmd: exec.CommandContext(t.Context(), fleetgate, append([]string{"dev"}, args...)...), temp: t.TempDir()}
	s.Env = append(os.Environ(), "TMPDIR="+s.temp)
	s.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.Stderr = &s.stderr
	stdout, err := s.StdoutPipe()
	require.NoError(t, err)
	s.stdout = bufio.NewReader(stdout)
	require.NoError(t, s.Start())
	return s
}

func (s *session) line(t *testing.T) string {
	t.Helper()
	line, err := s.stdout.ReadString('\n')
	if err != nil {
		require.FailNow(t, "dev ended early", "%v\n%s", s.Wait(), &s.stderr)
	}
	return strings.TrimSpace(line)
}

// pressCtrlC signals the whole process group, as a terminal does.
func (s *session) pressCtrlC(t *testing.T) {
	t.Helper()
	require.NoError(t, syscall.Kill(-s.Process.Pid, syscall.SIGINT))
}

func (s *session) processes(t require.TestingT) (found []string) {
	all, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(all)) {
		if strings.Contains(line, s.temp) {
			found = append(found, filepath.Base(strings.Fields(line)[0]))
		}
	}
	return found
}

func (s *session) assertNothingLeft(t require.TestingT) {
	assert.Empty(t, s.processes(t))
	files, err := os.ReadDir(s.temp)
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestDevRunsACommandOnceAllOfItEnforces(t *testing.T) {
	t.Parallel()
	s := startDev(t, "--", "sh", "-c", `
		kubectl create -f testdata/unserved-section.yaml 2>&1 | grep -c NotAllowed
		kubectl delete crd celldstoragereservations.celld.eric.dev --dry-run=server 2>&1 | grep -c ValidatingAdmissionPolicy
		kubectl get pluginregistrations -o name | wc -l
		exit 7`)
	assert.Equal(t, "1", s.line(t), "refusals by the webhook")
	assert.Equal(t, "1", s.line(t), "refusals by a policy")
	assert.Equal(t, "6", s.line(t), "built-in registrations")
	require.EqualError(t, s.Wait(), "exit status 7")
	s.assertNothingLeft(t)
}

func TestDevLeavesNothingAfterCtrlC(t *testing.T) {
	t.Parallel()
	s := startDev(t, "--controllers=false")
	sections, err := exec.Command("sh", "-c", s.line(t)+"; kubectl get pluginsections -o name --cache-dir "+t.TempDir()).Output()
	require.NoError(t, err)
	assert.Len(t, strings.Fields(string(sections)), 8)
	assert.Subset(t, s.processes(t), []string{"etcd.real", "kube-apiserver.real", "kube-controller-manager.real"})

	s.pressCtrlC(t)
	require.NoError(t, s.Wait(), "%s", &s.stderr)
	s.assertNothingLeft(t)
}

func TestDevLeavesNothingWhenEndedWhileStarting(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) *session {
		s := startDev(t)
		testcluster.Eventually(t, func(c *assert.CollectT) {
			pids, err := filepath.Glob(filepath.Join(s.temp, "*", "kube-apiserver.pid"))
			require.NoError(c, err)
			require.NotEmpty(c, pids)
			assert.Contains(c, s.processes(c), "kube-apiserver.real")
		})
		return s
	}
	t.Run("by Ctrl-C", func(t *testing.T) {
		s := start(t)
		s.pressCtrlC(t)
		require.EqualError(t, s.Wait(), "exit status 2")
		assert.Contains(t, s.stderr.String(), "interrupted")
		s.assertNothingLeft(t)
	})
	t.Run("by SIGKILL", func(t *testing.T) {
		s := start(t)
		require.NoError(t, s.Process.Kill())
		require.Error(t, s.Wait())
		testcluster.Eventually(t, func(c *assert.CollectT) { s.assertNothingLeft(c) })
	})
}

func TestBadArgumentsAreRefusedBeforeAnythingStarts(t *testing.T) {
	for args, message := range map[string]string{
		"dev kubectl":                   "put -- before the command",
		"dev --enforcement=Audit":       "Deny",
		"dev --operator-version=latest": "--operator-version",
		"serve --grace-period=-1s":      "--grace-period",
		"serve --webhook-port=0":        "--webhook-port",
		"serve --log-level=loud":        "--log-level",
		"serve --kubeconfig=absent":     "load the kubeconfig",
		"serve":                         "no cluster to guard",
	} {
		cmd := exec.Command(fleetgate, strings.Fields(args)...)
		cmd.Env = []string{"HOME=" + t.TempDir()}
		output, err := cmd.CombinedOutput()
		require.EqualError(t, err, "exit status 2", args)
		assert.Contains(t, string(output), message, args)
	}
}
