// Package postgres talks to a PostgreSQL server as its administrator: it
// identifies the server, and creates logical databases with their roles.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"k8s.io/apimachinery/pkg/api/validate/content"
)

const (
	// maintenanceDatabase exists on every server.
	maintenanceDatabase = "postgres"

	connectTimeout = 5 * time.Second
	// workTimeout bounds all the statements of one call, which may wait for locks.
	workTimeout = time.Minute
)

// DialFunc resolves an address and connects to it.
type DialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// Server says how to log in to a server.
type Server struct {
	Host           string
	Port           int32
	User, Password string
	// Dial is the system's dialer if nil.
	Dial DialFunc
}

// Identity tells servers apart, whatever names they are reached by.
type Identity struct {
	MajorVersion     string
	SystemIdentifier string
}

// ConnectError says that the server did not answer, or refused the login.
type ConnectError struct {
	Endpoint string
	Cause    error
}

func (e *ConnectError) Error() string {
	return fmt.Sprintf("cannot connect to %s: %v", e.Endpoint, e.Cause)
}

func (e *ConnectError) Unwrap() error { return e.Cause }

// Endpoint returns "host:port".
func Endpoint(host string, port int32) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}

// Identify logs in and asks the server who it is.
func (s Server) Identify(ctx context.Context) (Identity, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*connectTimeout)
	defer cancel()

	var id Identity
	err := s.session(ctx, maintenanceDatabase, func(conn *pgx.Conn) error {
		const query = `SELECT (pg_catalog.current_setting('server_version_num')::int / 10000)::text, system_identifier::text
			FROM pg_catalog.pg_control_system()`
		if err := conn.QueryRow(ctx, query).Scan(&id.MajorVersion, &id.SystemIdentifier); err != nil {
			return fmt.Errorf("read the server's identity: %w", err)
		}
		return nil
	})
	return id, err
}

func (s Server) session(ctx context.Context, database string, work func(*pgx.Conn) error) error {
	conn, err := s.connect(ctx, database)
	if err != nil {
		return &ConnectError{Endpoint: Endpoint(s.Host, s.Port), Cause: rootCause(err)}
	}
	defer func() { _ = conn.Close(ctx) }()
	return work(conn)
}

func (s Server) connect(ctx context.Context, database string) (*pgx.Conn, error) {
	// pgx would take a path for a Unix socket, and commas for a list of hosts.
	if !isHost(s.Host) {
		return nil, fmt.Errorf("host %q is neither a DNS name nor an IP address", s.Host)
	}
	if s.User == "" || strings.ContainsRune(s.User+s.Password, 0) {
		return nil, errors.New("the user name is empty, or the credentials hold a NUL byte")
	}
	// The credentials stay out of the URL, which errors quote.
	address := url.URL{Scheme: "postgres", Host: Endpoint(s.Host, s.Port), RawQuery: "sslmode=prefer&application_name=fleetgate"}
	config, err := pgx.ParseConfig(address.String())
	if err != nil {
		return nil, err
	}
	config.Database, config.User, config.Password = database, s.User, s.Password
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	if s.Dial != nil {
		config.DialFunc = s.Dial
		config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	}

	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return pgx.ConnectConfig(ctx, config)
}

func isHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	name := strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(host), "."), "_", "x")
	return len(content.IsDNS1123Subdomain(name)) == 0
}
