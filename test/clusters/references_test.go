package clusters_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

func TestReferencesMayComeInAnyOrder(t *testing.T) {
	t.Parallel()
	n := emptyTenant(t)
	n.create(`{presetRef: $NS, releaseRef: $NS, version: "", backupStorageRef: bucket}`)

	n.await("Ready", "InvalidReference", `CamundaClusterPreset "$NS" does not exist`)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: $NS}, spec: {cluster: {gateway: {mode: Embedded}}}}`)
	n.await("Ready", "InvalidReference", `CamundaRelease "$NS"`)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: $NS}, spec: {version: 8.8.3}}`)
	n.await("Ready", "InvalidReference", `CamundaPlatformConfig "$NS"`)
	n.apply(platformConfig)
	n.await("Ready", "InvalidReference", "invalid effective spec: version 8.8.3 is below the supported floor 8.9.0")
	n.patch(&core.CamundaRelease{ObjectMeta: metav1.ObjectMeta{Name: n.namespace}}, `spec: {version: 8.9.0}`)
	n.await("Ready", "InvalidReference", `SecondaryStorageConfig "search"`)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: SecondaryStorageConfig, metadata: {name: search}, spec: {type: rdbms, rdbms: {databaseConfigRef: db}}}`)
	n.await("Ready", "InvalidReference", `DatabaseConfig "db"`)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: DatabaseConfig, metadata: {name: db}, spec: {serverRef: pg, databaseName: camunda, credentialsSecretRef: {name: user}}}`)
	n.await("Ready", "InvalidReference", `DatabaseServerConfig "pg"`)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: DatabaseServerConfig, metadata: {name: pg}, spec: {engine: postgres, host: pg, port: 5432, adminCredentialsSecretRef: {name: root}}}`)
	n.await("Ready", "InvalidReference", `ObjectStorageConfig "bucket"`)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: ObjectStorageConfig, metadata: {name: bucket}, spec: {type: GCS, gcs: {bucketName: b}}}`)
	n.await("Ready", "MissingSecret", "Secret $NS/user does not exist")
	n.apply(`{apiVersion: v1, kind: Secret, metadata: {name: user}, stringData: {username: a}}`)
	n.await("Ready", "MissingSecret", `has no key "password"`)
	plane.AwaitGone(t, &appsv1.StatefulSet{ObjectMeta: n.named("orders-zeebe")})
	n.apply(`{apiVersion: v1, kind: Secret, metadata: {name: user}, stringData: {username: a, password: b}}`)

	n.awaitHealthy()
	assert.Equal(t, "camunda/camunda:8.9.0", n.awaitPods("zeebe")[0].Spec.Containers[0].Image)
	assert.Equal(t, "orders-camunda", n.cluster.Status.ServiceAccountName, "the bucket is reached by workload identity")
}

func TestAServiceAccountOfSomebodyElseMustExist(t *testing.T) {
	t.Parallel()
	n := newTenant(t)

	n.create(`serviceAccount: {name: absent, create: false}`)
	n.await("Ready", "InvalidReference", `ServiceAccount "absent" does not exist`)

	n.change(`spec: {serviceAccount: {name: default}}`)
	n.awaitHealthy()
	assert.Empty(t, read(n, &corev1.ServiceAccount{ObjectMeta: n.named("default")}).OwnerReferences)
}

func TestAChangedSecretRollsThePods(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(``)
	n.awaitHealthy()
	password := n.secret("orders-camunda-admin").Data["password"]
	before := n.awaitPods("zeebe", "gateway")

	n.patch(n.secret("search-user"), `stringData: {password: second}`)

	for _, old := range before {
		n.awaitReplaced(old)
	}
	n.awaitHealthy()
	assert.NotEmpty(t, password)
	assert.Equal(t, password, n.secret("orders-camunda-admin").Data["password"], "the admin password is generated once")
}

func TestPlatformSecretsAreCopiedOnlyWhileTheyAreRead(t *testing.T) {
	t.Parallel()
	platform, n := emptyTenant(t), newTenant(t)
	platform.apply(`{apiVersion: v1, kind: Secret, metadata: {name: shared}, stringData: {license: first, client: secret, other: private}}`)
	config := &core.CamundaPlatformConfig{ObjectMeta: metav1.ObjectMeta{Name: n.namespace}}
	platform.patch(config, `
spec:
  licenseSecretRef: {name: shared, namespace: $NS, key: license}
  auth:
    method: oidc
    oidc: {issuerUrl: "https://login.example.com", clientId: camunda, clientSecretRef: {name: shared, namespace: $NS, key: client}}`)

	n.create(`gateway: {mode: Embedded}`)

	n.awaitHealthy()
	n.await("MirroredSecretsReady", "Healthy")
	license := n.secret("orders-camunda-license")
	assert.Equal(t, map[string][]byte{"license": []byte("first")}, license.Data)
	assert.Equal(t, map[string][]byte{"client": []byte("secret")}, n.secret("orders-camunda-oidc-client").Data)

	broker := n.awaitPods("zeebe")[0]
	platform.patch(platform.secret("shared"), `stringData: {license: second}`)
	n.awaitReplaced(broker)
	assert.Equal(t, "second", string(n.secret(license.Name).Data["license"]))

	n.change(`spec: {auth: {clientId: own, clientSecretRef: {name: search-user, key: password}}}`)
	plane.AwaitGone(t, &corev1.Secret{ObjectMeta: n.named("orders-camunda-oidc-client")})
	n.patch(config, `spec: {licenseSecretRef: null}`)
	plane.AwaitGone(t, license)
	n.await("MirroredSecretsReady", "Disabled")
}

func TestASecondClusterOnOneBackendStaysAtZero(t *testing.T) {
	t.Parallel()
	older, holder := newTenant(t), newTenant(t)
	older.create(`gateway: {mode: Embedded}`)
	holder.create(`gateway: {mode: Embedded}`)
	older.awaitHealthy()
	holder.awaitHealthy()

	holder.patch(&core.SecondaryStorageConfig{ObjectMeta: older.named("search")}, `spec: {elasticsearch: {endpoint: "http://search.$NS.svc:9200/"}}`)

	older.await("Ready", "StorageAlreadyAttached", holder.namespace+"/orders")
	older.awaitPods()
	assert.Nil(t, older.cluster.Status.Gateway)
	holder.awaitHealthy()

	holder.remove(holder.cluster)
	older.awaitHealthy()
}
