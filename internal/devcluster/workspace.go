package devcluster

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// launcher records the process ID of the program that it becomes, since envtest keeps it to itself.
const launcher = `#!/bin/sh
[ "$1" = --help ] || echo $$ >"$0.pid"
exec "$0.real" "$@"
`

// reaper waits for its input to close, which happens when we exit for any reason, SIGKILL included.
const reaper = `trap '' INT HUP TERM
read -r _
for pid in "$1"/*.pid; do [ -f "$pid" ] && kill -9 "$(cat "$pid")"; done
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
`

const logLinesInError = 15

// workspace is a temporary directory and the processes launched from it. Neither outlives this process.
type workspace struct {
	dir      string
	binDir   string
	reaper   *exec.Cmd
	lifeline io.Closer
	logs     []*os.File
}

func newWorkspace(binDir string) (*workspace, error) {
	dir, err := os.MkdirTemp("", "fleetgate-cluster-")
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: dir, binDir: binDir, reaper: exec.Command("/bin/sh", "-c", reaper, "fleetgate-reaper", dir)}
	w.reaper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if w.lifeline, err = w.reaper.StdinPipe(); err == nil {
		err = w.reaper.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the process reaper: %w", err), os.Remove(dir))
	}
	return w, nil
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) has(name string) bool { return hasAll(w.binDir, name) }

// program returns the path to run the named binary by, and a file for its output.
func (w *workspace) program(name string) (string, *os.File, error) {
	if err := os.Symlink(filepath.Join(w.binDir, name), w.path(name+".real")); err != nil {
		return "", nil, err
	}
	// A child forked while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	err := os.WriteFile(w.path(name), []byte(launcher), 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return "", nil, err
	}
	log, err := os.Create(w.path(name + ".log"))
	if err != nil {
		return "", nil, err
	}
	w.logs = append(w.logs, log)
	return w.path(name), log, nil
}

// explain adds the end of the program's output to an error from starting it.
func (w *workspace) explain(name string, err error) error {
	if err == nil {
		return nil
	}
	output, _ := os.ReadFile(w.path(name + ".log"))
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return fmt.Errorf("start %s: %w\n%s", name, err, strings.Join(lines[max(0, len(lines)-logLinesInError):], "\n"))
}

// kill ends the program at once: asked politely, an API server waits a minute
// for open watches, and etcd has synced whatever it acknowledged. The errors
// ignored here all mean that the program is gone already.
func (w *workspace) kill(name string, wait func() error) {
	pidFile := w.path(name + ".pid")
	recorded, _ := os.ReadFile(pidFile)
	if pid, err := strconv.Atoi(strings.TrimSpace(string(recorded))); err == nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		_ = os.Remove(pidFile)
	}
	_ = wait()
}

func (w *workspace) close() error {
	var errs []error
	for _, log := range w.logs {
		errs = append(errs, log.Close())
	}
	return errors.Join(append(errs, w.lifeline.Close(), w.reaper.Wait())...)
}
