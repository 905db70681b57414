package workloads_test

import (
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

// host returns a name that only this test uses.
func (s space) host(name string) string {
	return name + "." + s.name + ".svc"
}

// serverConfig applies a DatabaseServerConfig that logs in with the Secret "admin".
func (s space) serverConfig(name, host string) *unstructured.Unstructured {
	s.t.Helper()
	return s.core("DatabaseServerConfig", name, fmt.Sprintf("{engine: postgres, host: %q, port: 5432, adminCredentialsSecretRef: {name: admin}}", host))
}

// withPostgres gives the namespace a new PostgreSQL as the DatabaseServerConfig "server".
func (s space) withPostgres() *postgresServer {
	s.t.Helper()
	server := startPostgres(s.t, s.host("pg"))
	s.useServer(s.host("pg"))
	return server
}

func (s space) useServer(host string) {
	s.t.Helper()
	s.secret("admin", "username", "postgres", "password", superuserPassword)
	s.ready(s.serverConfig("server", host), "True/Healthy")
}

func TestServerConfigLogsIn(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := startPostgres(t, s.host("pg"))
	config := s.serverConfig("server", s.host("pg"))
	s.ready(config, "False/MissingSecret")

	s.secret("admin", "username", "postgres", "password", "not-the-password")
	message := s.ready(config, "False/ConnectionFailed", s.host("pg")+":5432", "password authentication failed")
	assert.NotContains(t, message, "not-the-password")

	secret := s.secret("admin", "username", "postgres", "password", superuserPassword)
	s.ready(config, "True/Healthy")
	s.field(config, "status.systemIdentifier", server.value(t, `SELECT '"' || system_identifier || '"' FROM pg_control_system()`))
	s.field(config, "status.serverVersion", server.value(t, `SELECT '"' || substring(current_setting('server_version') FROM '^\d+') || '"'`))
	s.field(config, "status.probedSecretVersion", `"`+secret.ResourceVersion+`"`)
	assert.Contains(t, config.Object["status"], "probedAt")

	s.serverConfig("server", s.host("elsewhere"))
	s.ready(config, "False/ConnectionFailed", "no such host")
	s.field(config, "status.systemIdentifier", "null")
}

func TestServerConfigRecoversUnasked(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.withPostgres()
	config := s.ref("DatabaseServerConfig", "server")
	early := s.core("Database", "early", "{serverRef: server, databaseName: early}")
	s.ready(early, "True/Healthy")

	server.stop(t)
	s.poke(config)
	s.ready(config, "False/ConnectionFailed", "connection refused")
	database := s.core("Database", "db", "{serverRef: server, databaseName: app}")
	s.ready(database, "False/ConnectionFailed")
	s.ready(early, "False/ConnectionFailed")

	server.start(t)
	s.ready(config, "True/Healthy")
	s.ready(database, "True/Healthy")

	testcluster.Eventually(t, func(c *assert.CollectT) {
		var events eventsv1.EventList
		require.NoError(c, cluster.Client.List(t.Context(), &events, client.InNamespace(s.name)))
		var seen []string
		for _, event := range events.Items {
			seen = append(seen, event.Regarding.Name+" "+event.Reason)
		}
		assert.ElementsMatch(c, []string{"early DatabaseReady", "early DatabaseFailed", "early DatabaseReady", "db DatabaseReady"}, seen)
	})
}

func TestServerConfigTakesOnlyHostNames(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	s.secret("admin", "username", "postgres", "password", "p")
	for i, host := range []string{t.TempDir(), "a.example,b.example", "a.example sslmode=disable"} {
		s.ready(s.serverConfig(fmt.Sprint("server-", i), host), "False/ConnectionFailed", "neither a DNS name nor an IP address")
	}
}

func TestSilentServersDelayNoOther(t *testing.T) {
	t.Parallel()
	const silentServers = 30
	s := newSpace(t)
	startPostgres(t, s.host("pg"))

	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, silent.Close()) })
	network.route(t, s.host("silent"), silent.Addr().String())
	var open, mostOpen atomic.Int32
	go func() {
		for conn, err := silent.Accept(); err == nil; conn, err = silent.Accept() {
			mostOpen.Store(max(mostOpen.Load(), open.Add(1)))
			go func() {
				defer open.Add(-1)
				_, _ = io.Copy(io.Discard, conn)
				_ = conn.Close()
			}()
		}
	}()

	var configs []*unstructured.Unstructured
	for i := range silentServers {
		configs = append(configs, s.serverConfig(fmt.Sprint("silent-", i), s.host("silent")))
	}
	healthy := s.serverConfig("server", s.host("pg"))
	// This sets off all probes at once.
	s.secret("admin", "username", "postgres", "password", superuserPassword)

	s.ready(healthy, "True/Healthy")
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.GreaterOrEqual(c, int(mostOpen.Load()), silentServers, "the probes waited for each other")
	})
	for _, config := range configs {
		s.ready(config, "False/ConnectionFailed", "no answer within 5s")
		s.delete(config)
	}
}
