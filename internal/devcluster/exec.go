package devcluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// commandGrace is how long a command has between SIGTERM and SIGKILL.
const commandGrace = 10 * time.Second

// linkTools fills the directory that users get on their PATH.
func (c *Cluster) linkTools() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.Mkdir(c.toolDir(), 0o700); err != nil {
		return err
	}
	return errors.Join(
		os.Symlink(c.Kubectl, filepath.Join(c.toolDir(), kubectl)),
		os.Symlink(self, filepath.Join(c.toolDir(), filepath.Base(self))),
	)
}

func (c *Cluster) toolDir() string { return c.workspace.path("bin") }

// ShellExports is a line that points a POSIX shell at the cluster.
func (c *Cluster) ShellExports() string {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	return fmt.Sprintf(`export KUBECONFIG=%s PATH=%s:"$PATH"`, quote(c.Kubeconfig), quote(c.toolDir()))
}

// Exec runs a command as the cluster's admin, with kubectl and the running program
// on its PATH, and returns its exit status as a shell would report it.
func (c *Cluster) Exec(ctx context.Context, command []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	program := command[0]
	if filepath.Base(program) == program && hasAll(c.toolDir(), program) {
		program = filepath.Join(c.toolDir(), program)
	}
	cmd := exec.CommandContext(ctx, program, command[1:]...)
	cmd.Env = append(os.Environ(),
		"KUBECONFIG="+c.Kubeconfig,
		"KUBECACHEDIR="+c.workspace.path("kubectl-cache"),
		"PATH="+c.toolDir()+string(os.PathListSeparator)+os.Getenv("PATH"),
	)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = commandGrace

	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, fmt.Errorf("run %s: %w", command[0], err)
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
