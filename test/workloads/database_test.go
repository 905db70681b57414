package workloads_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

// logIn runs statements with the credentials of a Secret.
func (s space) logIn(server *postgresServer, secret, database string, statements ...string) error {
	s.t.Helper()
	user, password := s.credentials(secret)
	return server.exec(user, password, database, statements...)
}

func TestDatabaseLifecycle(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	const spec = "{serverRef: server, databaseName: orders, secondaryStorageConfig: storage}"
	database := s.core("Database", "db", spec)
	s.ready(database, "False/InvalidReference", `DatabaseServerConfig "server" does not exist`)
	s.serverConfig("server", s.host("pg"))
	s.ready(database, "False/ServerIdentityUnknown", "admin does not exist")

	server := s.withPostgres()
	s.ready(database, "True/Healthy")
	s.condition(database, "BindingsReady", "True/Healthy")
	config, storage := s.ref("DatabaseConfig", "db"), s.ref("SecondaryStorageConfig", "storage")
	s.ready(config, "True/Healthy")
	s.ready(storage, "True/Healthy")
	s.field(config, "spec", `{serverRef: server, databaseName: orders,
		credentialsSecretRef: {name: db-credentials, usernameKey: username, passwordKey: password},
		backupCredentialsSecretRef: {name: db-backup-credentials, usernameKey: username, passwordKey: password}}`)
	s.field(storage, "spec", "{type: rdbms, rdbms: {databaseConfigRef: db}}")
	s.field(config, "metadata.labels", "{camunda.io/database: db, camunda.io/component: database, app.kubernetes.io/managed-by: camunda-operator}")

	require.NoError(t, s.logIn(server, "db-credentials", "orders", "CREATE TABLE t (id serial)", "INSERT INTO t DEFAULT VALUES"))
	require.NoError(t, s.logIn(server, "db-backup-credentials", "orders", "SELECT * FROM t", "SELECT * FROM t_id_seq"))
	server.admin(t, "CREATE ROLE stranger LOGIN PASSWORD 'p'")
	require.ErrorContains(t, server.exec("stranger", "p", "orders"), "permission denied for database")

	s.staysQuiet(database, "secrets")
	require.NoError(t, s.logIn(server, "db-backup-credentials", "orders", "INSERT INTO t DEFAULT VALUES"))

	_, first := s.credentials("db-credentials")
	assert.NotContains(t, server.log(t), first, "the password reached the server's log")
	s.delete(s.secretRef("db-credentials"))
	_, second := s.credentials("db-credentials")
	require.NotEqual(t, first, second)
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, server.exec("orders", second, "orders")) })
	require.ErrorContains(t, server.exec("orders", first, "orders"), "password authentication failed")

	s.delete(database)
	cluster.AwaitGone(t, config)
	cluster.AwaitGone(t, storage)
	cluster.AwaitGone(t, s.secretRef("db-credentials"))
	cluster.AwaitGone(t, s.secretRef("db-backup-credentials"))
	require.NoError(t, server.exec("orders", second, "orders", "SELECT * FROM t"), "deletion dropped something")

	// As after a restore of Kubernetes: a new UID, and no status.
	s.ready(s.core("Database", "db", spec), "True/Healthy")
	require.NoError(t, s.logIn(server, "db-credentials", "orders", "SELECT * FROM t"))
}

func TestDatabaseFollowsEdits(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.withPostgres()
	database := s.core("Database", "db", "{serverRef: server, databaseName: app, secondaryStorageConfig: storage}")
	s.ready(database, "True/Healthy")
	backupUser, backupPassword := s.credentials("db-backup-credentials")

	s.core("Database", "db", `{serverRef: server, databaseName: app, databaseConfig: renamed,
		applicationCredentials: {secretName: login}, backupCredentials: {disabled: true}}`)
	s.ready(database, "True/Healthy")

	require.NoError(t, s.logIn(server, "login", "app"))
	require.ErrorContains(t, server.exec(backupUser, backupPassword, "app"), "not permitted to log in")
	s.field(s.ref("DatabaseConfig", "renamed"), "spec.backupCredentialsSecretRef", "null")
	cluster.AwaitGone(t, s.ref("DatabaseConfig", "db"))
	cluster.AwaitGone(t, s.ref("SecondaryStorageConfig", "storage"))
	cluster.AwaitGone(t, s.secretRef("db-credentials"))
	cluster.AwaitGone(t, s.secretRef("db-backup-credentials"))

	s.secret("mine", "password", "keep")
	s.core("Database", "db", "{serverRef: server, databaseName: app, applicationCredentials: {secretName: mine}}")
	s.ready(database, "False/Blocked", "Secret mine already exists")
	require.NoError(t, s.logIn(server, "login", "app"), "a foreign Secret changed the password")

	s.core("Database", "db", "{serverRef: server, databaseName: app, applicationCredentials: {secretName: one}, backupCredentials: {secretName: one}}")
	s.ready(database, "False/InvalidReference", "both name the Secret")
}

func TestDatabaseWithAnAwkwardName(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.withPostgres()
	// The backup roles of the long ones would be cut to the same 63 bytes.
	for i, name := range []string{"user", "select", "current_user", "_", strings.Repeat("a", 62) + "1", strings.Repeat("a", 62) + "2"} {
		object := fmt.Sprint("db", i)
		s.ready(s.core("Database", object, fmt.Sprintf("{serverRef: server, databaseName: %q}", name)), "True/Healthy")
		require.NoError(t, s.logIn(server, object+"-credentials", name, "CREATE TABLE t ()"), name)
		require.NoError(t, s.logIn(server, object+"-backup-credentials", name, "SELECT FROM t"), name)
	}
}

func TestDatabaseRefusesWhatItDidNotCreate(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.withPostgres()
	server.admin(t, "CREATE DATABASE legacy", "CREATE ROLE person LOGIN PASSWORD 'p'", "CREATE ROLE shop_backup")
	s.ready(s.core("Database", "app", "{serverRef: server, databaseName: app}"), "True/Healthy")
	const everything = `SELECT (SELECT string_agg(r::text, '' ORDER BY oid) FROM pg_authid r WHERE rolname NOT LIKE 'app%')
		|| (SELECT string_agg(datname || datdba || coalesce(datacl::text, ''), '' ORDER BY oid) FROM pg_database)`
	before := server.value(t, everything)

	for name, refusal := range map[string]string{
		"postgres":   `database "postgres" is the server's own`,
		"template1":  `database "template1" is the server's own`,
		"legacy":     `database "legacy" exists`,
		"person":     `role "person" exists`,
		"shop":       `role "shop_backup" exists`,
		"app_backup": `role "app_backup" serves another Database`,
		"pg_monitor": "reserves the role name",
		"public":     "reserves the role name",
	} {
		object := "wants-" + strings.ReplaceAll(name, "_", "-")
		s.ready(s.core("Database", object, "{serverRef: server, databaseName: "+name+"}"), "False/InvalidReference", refusal)
		assert.False(t, s.exists(s.secretRef(object+"-credentials")), name)
	}
	assert.Equal(t, before, server.value(t, everything))
	require.NoError(t, s.logIn(server, "app-backup-credentials", "app"))

	legacy := s.ref("Database", "wants-legacy")
	_, handOver, _ := strings.Cut(s.ready(legacy, "False/InvalidReference"), "over with: ")
	server.admin(t, handOver)
	s.poke(legacy)
	s.ready(legacy, "True/Healthy")
	require.NoError(t, s.logIn(server, "wants-legacy-credentials", "legacy", "CREATE TABLE t ()"))
}

func TestDatabaseCreationResumes(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.withPostgres()
	// The manager stopped after CREATE DATABASE, before it could mark it.
	server.admin(t, "CREATE ROLE app", "COMMENT ON ROLE app IS 'fleetgate: database app of namespace "+s.name+"'", "CREATE DATABASE app OWNER app")

	s.ready(s.core("Database", "db", "{serverRef: server, databaseName: app}"), "True/Healthy")
	assert.Contains(t, server.value(t, "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = 'app'"), s.name)
}

func TestMarksSurviveARestoreOfTheServer(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.withPostgres()
	database := s.core("Database", "db", "{serverRef: server, databaseName: app}")
	s.ready(database, "True/Healthy")
	require.NoError(t, s.logIn(server, "db-credentials", "app", "CREATE TABLE t ()"))

	restored := startPostgres(t, s.host("restored"))
	server.copyTo(t, restored)
	s.useServer(s.host("restored"))
	s.field(database, "status.collisionKey", restored.value(t, "SELECT system_identifier || '/app' FROM pg_control_system()"))
	s.ready(database, "True/Healthy")
	require.NoError(t, s.logIn(restored, "db-credentials", "app", "SELECT FROM t"))
}

func TestDatabaseWithAnAdminWhoIsNoSuperuser(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := startPostgres(t, s.host("pg"))
	server.admin(t, "CREATE ROLE managed LOGIN CREATEDB CREATEROLE PASSWORD 'p'")
	s.secret("admin", "username", "managed", "password", "p")
	s.serverConfig("server", s.host("pg"))

	database := s.core("Database", "db", "{serverRef: server, databaseName: app}")
	s.ready(database, "True/Healthy")
	require.NoError(t, s.logIn(server, "db-credentials", "app", "CREATE TABLE t ()"))
	require.NoError(t, s.logIn(server, "db-backup-credentials", "app", "SELECT FROM t", "CREATE TABLE restored ()"))

	s.core("Database", "db", "{serverRef: server, databaseName: app, databaseConfig: again}")
	s.ready(database, "True/Healthy")
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, "false", server.value(t, "SELECT pg_has_role('managed', 'app', 'USAGE')::text"), "the admin stayed in the role")
	})

	itself := s.core("Database", "itself", "{serverRef: server, databaseName: managed}")
	s.ready(itself, "False/InvalidReference", `role "managed" is the server's admin; choose another databaseName`)
}

func TestOneDatabaseOwnsAName(t *testing.T) {
	t.Parallel()
	s, other := newSpace(t), newSpace(t)
	server := startPostgres(t, s.host("pg"))
	const spec = "{serverRef: server, databaseName: shared}"
	racing := map[string]*unstructured.Unstructured{}
	for i := range 5 {
		racing[fmt.Sprint("db", i)] = s.core("Database", fmt.Sprint("db", i), spec)
	}
	s.useServer(s.host("pg"))

	awaitWinner := func() (winner string) {
		testcluster.Eventually(t, func(c *assert.CollectT) {
			for name, database := range racing {
				s.await(database)
				if key, _, _ := unstructured.NestedString(database.Object, "status", "collisionKey"); key != "" {
					winner = name
				}
			}
			assert.NotEmpty(c, winner)
		})
		for name, database := range racing {
			if name != winner {
				s.ready(database, "False/InvalidReference", "belongs to Database "+s.name+"/")
				assert.False(t, s.exists(s.secretRef(name+"-credentials")), "%s lost and has a Secret", name)
			}
		}
		s.ready(racing[winner], "True/Healthy")
		require.NoError(t, s.logIn(server, winner+"-credentials", "shared"))
		return winner
	}
	first := awaitWinner()
	s.delete(racing[first])
	delete(racing, first)
	awaitWinner()

	// The same server under another name is still the same server.
	network.route(t, other.host("alias"), server.address)
	other.useServer(other.host("alias"))
	stranger := other.core("Database", "db", spec)
	other.ready(stranger, "False/InvalidReference", "belongs to Database "+s.name+"/")

	for _, database := range racing {
		s.delete(database)
	}
	other.ready(stranger, "False/InvalidReference", "was not created for this Database")
}
