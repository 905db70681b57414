package workloads_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	smallServer   = "version: '17', storageSize: 1Gi, databaseServerConfig: server"
	healthyServer = "{phase: Cluster in healthy state, readyInstances: 1}"
)

func TestDatabaseServerRunsThroughCloudNativePG(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server := s.core("DatabaseServer", "pg", "{presetRef: $NS, releaseRef: $NS, platformConfigRef: $NS, databaseServerConfig: server}")
	s.ready(server, "False/InvalidReference", "DatabaseServerPreset")
	preset := s.core("DatabaseServerPreset", s.name, `{server: {storageSize: 5Gi, walStorageSize: 2Gi, `+everyPodSetting+`,
		serviceAccount: {annotations: {role: r}}, archive: {objectStorageRef: bucket, retentionPeriodDays: 7}}}`)
	release := s.core("CamundaRelease", s.name, "{version: 8.9.0, databaseServer: {version: '13'}}")
	s.ready(server, "False/InvalidReference", "CamundaPlatformConfig")
	s.core("CamundaPlatformConfig", s.name, "{images: {postgres: 'mirror.example:5000/postgresql'}}")
	s.ready(server, "False/InvalidReference", "version 13 is not supported")
	s.patch(release, "spec: {databaseServer: {version: '17'}}")

	// An apply is strict, so this shows that CloudNativePG's schema knows every field.
	s.ready(server, "False/Creating")
	cnpg, contract := cnpgObject(s.name, "pg"), s.ref("DatabaseServerConfig", "server")
	s.golden(cnpg, "postgresql.yaml")
	assert.True(t, s.exists(untyped("v1", "ServiceAccount", s.name, "pg-postgres")))

	s.report(cnpg, "{phase: Waiting for user action}")
	s.ready(server, "False/Failing", "Waiting for user action")
	s.report(cnpg, "{phase: Cluster in healthy state}")
	s.ready(server, "False/Scaling", "0 of 1")
	s.report(cnpg, "{readyInstances: 1, systemID: '42'}")
	s.ready(server, "False/PrerequisiteNotMet", "pg-superuser")
	assert.False(t, s.exists(contract))

	s.secret("pg-superuser", "username", "postgres", "password", "p")
	s.ready(server, "True/Healthy", "not backed up yet")
	s.field(server, "status.systemIdentifier", "'42'")
	s.field(contract, "spec.host", "pg-rw.$NS.svc")
	s.ready(contract, "False/ConnectionFailed", "no such host")
	s.volume("pg-1", "camunda.io/database-server", "pg")
	s.field(server, "status.volumes", "[{name: pg-1, capacity: 1Gi}]")
	s.staysQuiet(server, "clusters/pg")

	s.patch(release, "spec: {databaseServer: {version: '18'}}")
	s.ready(server, "False/VersionChangeRefused", "runs PostgreSQL 17 and cannot change to 18")
	s.patch(preset, "spec: {server: {instances: 2, storageSize: 1Gi, walStorageSize: null}}")
	s.field(cnpg, "spec.instances", "2")
	s.field(cnpg, "spec.imageName", "mirror.example:5000/postgresql:17")
	s.field(cnpg, "spec.storage.size", "5Gi")
	s.field(cnpg, "spec.walStorage.size", "2Gi")

	s.delete(server)
	cluster.AwaitGone(t, cnpg)
	cluster.AwaitGone(t, contract)
}

func TestDatabaseServerHibernates(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	server, cnpg := s.core("DatabaseServer", "pg", "{"+smallServer+"}"), cnpgObject(s.name, "pg")
	s.secret("pg-superuser", "username", "postgres", "password", "p")
	s.report(cnpg, healthyServer)
	s.ready(server, "True/Healthy")

	s.patch(server, "spec: {suspend: true}")
	s.ready(server, "False/Suspending")
	s.await(cnpg)
	assert.Equal(t, "on", cnpg.GetAnnotations()["cnpg.io/hibernation"])
	s.report(cnpg, `{readyInstances: 0, conditions: [
		{type: cnpg.io/hibernation, status: "True", reason: Hibernated, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}]}`)
	s.ready(server, "True/Suspended")

	s.patch(server, "spec: {suspend: false}")
	s.ready(server, "False/Scaling")
	s.await(cnpg)
	assert.NotContains(t, cnpg.GetAnnotations(), "cnpg.io/hibernation")
}

func TestDatabaseServerLeavesAnothersClusterAlone(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	cnpg := cluster.Apply(t, s.name, "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}, spec: {instances: 3}}")[0]
	s.secret("pg-superuser", "username", "postgres", "password", "p")

	s.ready(s.core("DatabaseServer", "pg", "{"+smallServer+"}"), "False/ClusterTaken", "Cluster pg already exists")
	s.field(cnpg, "spec.instances", "3")
	assert.False(t, s.exists(s.ref("DatabaseServerConfig", "server")), "it published another's credentials")
}
