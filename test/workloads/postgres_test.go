package workloads_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

const (
	// superuserPassword would break a connection string that it was pasted into.
	superuserPassword = `s3cr3t '@/?#\ host=x`
	// nobody runs PostgreSQL when the tests run as root, which it refuses.
	nobody = 65534
)

// installedPostgres is the directory that the tests installed PostgreSQL in, if they did.
var installedPostgres string

// postgresBin returns the directory of PostgreSQL's programs: those of the
// machine, or else conda-forge's. FLEETGATE_POSTGRES_VERSION asks for the latter.
var postgresBin = sync.OnceValues(func() (string, error) {
	version := os.Getenv("FLEETGATE_POSTGRES_VERSION")
	if dir := systemPostgres(); dir != "" && version == "" {
		return dir, nil
	}
	return installPostgres(cmp.Or(version, "17"))
})

func systemPostgres() string {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	for _, candidate := range append([]string{"initdb"}, debian...) {
		path, err := exec.LookPath(candidate)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		// Some client packages have initdb without the server.
		if dir := filepath.Dir(path); err == nil && unprivileged(filepath.Join(dir, "postgres"), "--version").Run() == nil {
			return dir
		}
	}
	return ""
}

func installPostgres(version string) (string, error) {
	// Not in root's cache directory, which nobody cannot enter.
	dir, err := os.MkdirTemp("", "fleetgate-postgresql-")
	if err != nil {
		return "", err
	}
	installedPostgres = dir
	prefix := filepath.Join(dir, "env")
	output, err := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "postgresql="+version).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("fetch PostgreSQL %s with micromamba (or install PostgreSQL yourself): %w\n%s", version, err, output)
	}
	return filepath.Join(prefix, "bin"), os.Chmod(dir, 0o755)
}

func removePostgres() {
	must(os.RemoveAll(installedPostgres))
}

func unprivileged(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = "/"
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return command
}

// postgresServer is a real PostgreSQL on loopback that asks for passwords.
type postgresServer struct {
	bin, dir, address string
	process           *exec.Cmd
}

// startPostgres starts a new server that ends with the test, and routes host:5432 to it.
func startPostgres(t *testing.T, host string) *postgresServer {
	t.Helper()
	bin, err := postgresBin()
	require.NoError(t, err)
	dir, err := os.MkdirTemp("", "fleetgate-pgdata-") //nolint:usetesting // Only root could enter t.TempDir.
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })

	passwordFile := filepath.Join(dir, "password")
	require.NoError(t, os.WriteFile(passwordFile, []byte(superuserPassword), 0o600))
	if os.Geteuid() == 0 {
		require.NoError(t, errors.Join(os.Chown(dir, nobody, nobody), os.Chown(passwordFile, nobody, nobody)))
	}
	output, err := unprivileged(filepath.Join(bin, "initdb"), "-D", filepath.Join(dir, "data"), "-U", "postgres",
		"--pwfile", passwordFile, "--auth", "scram-sha-256", "--no-sync", "--no-locale", "-E", "UTF8").CombinedOutput()
	require.NoError(t, err, "%s", output)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := &postgresServer{bin: bin, dir: dir, address: free.Addr().String()}
	require.NoError(t, free.Close())

	t.Cleanup(func() { server.stop(t) })
	server.start(t)
	network.route(t, host, server.address)
	return server
}

func (s *postgresServer) start(t *testing.T) {
	t.Helper()
	host, port, err := net.SplitHostPort(s.address)
	require.NoError(t, err)
	logFile, err := os.Create(filepath.Join(s.dir, "log"))
	require.NoError(t, err)
	defer func() { assert.NoError(t, logFile.Close()) }()

	process := unprivileged(filepath.Join(s.bin, "postgres"), "-D", filepath.Join(s.dir, "data"), "-h", host, "-p", port, "-F",
		"-c", "unix_socket_directories=", "-c", "shared_buffers=16MB", "-c", "log_statement=all")
	process.Stderr = logFile
	require.NoError(t, process.Start())
	s.process = process
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.NoError(c, s.exec("postgres", superuserPassword, "postgres", "SELECT 1"), s.log(c))
	})
}

func (s *postgresServer) stop(t *testing.T) {
	t.Helper()
	if s.process != nil {
		require.NoError(t, s.process.Process.Signal(os.Interrupt))
		require.NoError(t, s.process.Wait())
		s.process = nil
	}
}

// log holds every statement that the server was sent.
func (s *postgresServer) log(t require.TestingT) string {
	text, err := os.ReadFile(filepath.Join(s.dir, "log"))
	require.NoError(t, err)
	return string(text)
}

func (s *postgresServer) session(user, password, database string, work func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), testcluster.Patience)
	defer cancel()
	address := url.URL{Scheme: "postgres", User: url.UserPassword(user, password), Host: s.address, Path: database, RawQuery: "sslmode=disable"}
	conn, err := pgx.Connect(ctx, address.String())
	if err != nil {
		return err
	}
	return errors.Join(work(ctx, conn), conn.Close(ctx))
}

// exec logs in and runs each statement.
func (s *postgresServer) exec(user, password, database string, statements ...string) error {
	return s.session(user, password, database, func(ctx context.Context, conn *pgx.Conn) error {
		for _, statement := range statements {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	})
}

// admin runs statements as the superuser.
func (s *postgresServer) admin(t *testing.T, statements ...string) {
	t.Helper()
	require.NoError(t, s.exec("postgres", superuserPassword, "postgres", statements...))
}

// value returns the one text that a query of the superuser gives.
func (s *postgresServer) value(t *testing.T, query string) (value string) {
	t.Helper()
	require.NoError(t, s.session("postgres", superuserPassword, "postgres", func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, query).Scan(&value)
	}))
	return value
}

// copyTo restores a pg_dumpall of the server into another.
func (s *postgresServer) copyTo(t *testing.T, target *postgresServer) {
	t.Helper()
	run := func(on *postgresServer, input, program string, args ...string) string {
		host, port, err := net.SplitHostPort(on.address)
		require.NoError(t, err)
		command := exec.Command(filepath.Join(on.bin, program), append(args, "-h", host, "-p", port, "-U", "postgres")...)
		command.Env = append(os.Environ(), "PGPASSWORD="+superuserPassword)
		var problems strings.Builder
		command.Stdin, command.Stderr = strings.NewReader(input), &problems
		output, err := command.Output()
		require.NoError(t, err, "%s: %s", program, &problems)
		return string(output)
	}
	run(target, run(s, "", "pg_dumpall"), "psql", "--no-psqlrc")
}
