package workloads_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/controllers/owned"
)

const (
	smallElasticsearch = "version: 8.19.0, replicas: 1, storageSize: 1Gi, secondaryStorageConfig: storage"
	// everyPodSetting sets each field that both backends have for their pods.
	everyPodSetting = `resources: {requests: {cpu: 500m}, limits: {memory: 2Gi}}, storageClassName: fast,
		podLabels: {team: a}, podAnnotations: {note: b},
		scheduling: {
			tolerations: [{key: dedicated, operator: Exists}],
			nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}},
			podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}}]}}`
)

// volume creates a bound claim, as an operator would from our template.
func (s space) volume(name, ownerLabel, owner string) *unstructured.Unstructured {
	s.t.Helper()
	claim := s.cluster.Apply(s.t, s.name, fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim,
		metadata: {name: %s, labels: {%s: %s, camunda.io/component: storage}},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`, name, ownerLabel, owner))[0]
	s.report(claim, "{capacity: {storage: 1Gi}}")
	// No controller runs here that would lift the protection of a volume in use.
	s.patch(claim, "metadata: {finalizers: null}")
	return claim
}

func TestElasticsearchRunsThroughECK(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	es := s.core("ElasticsearchCluster", "es", "{presetRef: $NS, releaseRef: $NS, replicas: 3, secondaryStorageConfig: storage}")
	s.ready(es, "False/InvalidReference", "ElasticsearchClusterPreset")
	preset := s.core("ElasticsearchClusterPreset", s.name, `{cluster: {replicas: 1, storageSize: 5Gi, `+everyPodSetting+`,
		extraEnv: [{name: A, value: b}], extraEnvFrom: [{configMapRef: {name: env}}], serviceAccount: {annotations: {role: r}},
		secureSettings: [{secretName: keystore, entries: [{key: k, path: p}]}], snapshotStorageRef: bucket}}`)
	s.ready(es, "False/InvalidReference", "CamundaRelease")
	s.core("CamundaRelease", s.name, "{version: 8.9.0, elasticsearch: {version: 9.1.9}}")
	s.ready(es, "False/InvalidReference", "invalid effective spec: version 9.1.9 is not supported")
	s.core("CamundaRelease", s.name, "{version: 8.9.0, elasticsearch: {version: 9.2.0}}")
	s.ready(es, "False/MissingSecret", "keystore")
	s.secret("keystore", "k", "v")

	// An apply is strict, so this shows that ECK's schema knows every field.
	s.ready(es, "False/Creating")
	eck := eckObject(s.name, "es")
	s.golden(eck, "elasticsearch.yaml")
	s.field(untyped("v1", "ServiceAccount", s.name, "es-es"), "metadata.labels",
		"{camunda.io/elasticsearch-cluster: es, camunda.io/component: elasticsearch, app.kubernetes.io/managed-by: camunda-operator}")

	s.report(eck, "{health: red}")
	s.ready(es, "False/Failing", "red")
	s.report(eck, "{health: yellow}")
	s.ready(es, "False/Updating", "yellow")
	s.report(eck, "{health: green, version: 9.2.0}")
	s.ready(es, "True/Healthy", "not backed up yet")
	s.condition(es, "SnapshotRepositoryReady", "False/NotActedOn")
	s.field(es, "status.version", "9.2.0")

	contract := s.ref("SecondaryStorageConfig", "storage")
	s.field(contract, "spec.elasticsearch.endpoint", "https://es-es-http.$NS.svc:9200")
	s.secret("es-es-http-certs-public", "ca.crt", "pem")
	s.ready(contract, "True/Healthy")
	s.volume("data", "camunda.io/elasticsearch-cluster", "es")
	s.field(es, "status.volumes", "[{name: data, capacity: 1Gi}]")
	s.staysQuiet(es, "elasticsearches/es")

	s.patch(preset, "spec: {cluster: {storageSize: 1Gi, persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}")
	s.field(eck, "spec.volumeClaimDeletePolicy", "DeleteOnScaledownOnly")
	assert.Contains(t, fmt.Sprint(eck.Object["spec"]), "storage:5Gi", "a preset shrank the volumes")

	s.delete(es)
	for _, obj := range []*unstructured.Unstructured{eck, contract, untyped("v1", "Secret", s.name, "es-es-user")} {
		cluster.AwaitGone(t, obj)
	}
}

func TestElasticsearchSuspendsWithoutLosingVolumes(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	es, eck := s.core("ElasticsearchCluster", "es", "{"+smallElasticsearch+"}"), eckObject(s.name, "es")
	s.report(eck, "{health: green, observedGeneration: 1}")
	s.ready(es, "True/Healthy")
	_, password := s.credentials("es-es-user")
	volume := s.volume("data", "camunda.io/elasticsearch-cluster", "es")
	s.patch(volume, fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: %s, kind: Elasticsearch, name: es, uid: %s}]}", eck.GetAPIVersion(), eck.GetUID()))
	s.field(es, "status.volumes", "[{name: data, capacity: 1Gi}]")

	s.patch(es, "spec: {suspend: true}")
	s.ready(es, "False/Suspending", "waiting for ECK to see")
	s.field(eck, "spec.volumeClaimDeletePolicy", "DeleteOnScaledownOnly")
	assert.Contains(t, fmt.Sprint(eck.Object["spec"]), "count:1")
	s.report(eck, fmt.Sprintf("{observedGeneration: %d}", eck.GetGeneration()))
	s.ready(es, "False/Suspending", "release the volume data")
	s.patch(volume, "metadata: {ownerReferences: null}")
	s.ready(es, "True/Suspended")
	assert.False(t, s.exists(eck))

	s.patch(es, "spec: {suspend: false}")
	s.ready(es, "False/Creating")
	s.field(eck, "spec.volumeClaimDeletePolicy", "DeleteOnScaledownAndClusterDeletion")
	s.field(volume, "metadata.ownerReferences", "null")
	_, resumed := s.credentials("es-es-user")
	assert.Equal(t, password, resumed)
}

func TestElasticsearchResumesAtItsSizeAndVersion(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	s.core("ElasticsearchClusterPreset", s.name, "{cluster: {replicas: 1, storageSize: 1Gi}}")
	es, eck := s.core("ElasticsearchCluster", "es", "{version: 9.2.0, secondaryStorageConfig: es, presetRef: "+s.name+"}"), eckObject(s.name, "es")
	s.report(eck, "{health: green, version: 9.2.0, observedGeneration: 2}")
	s.volume("data", "camunda.io/elasticsearch-cluster", "es")
	s.field(es, "status.version", "9.2.0")
	s.patch(es, "spec: {suspend: true}")
	s.ready(es, "True/Suspended")

	s.patch(es, "spec: {suspend: false, version: 8.19.0, storageSize: 512Mi}")
	s.ready(es, "False/VersionChangeRefused", "has run 9.2.0 and cannot go back to 8.19.0")
	s.field(eck, "spec.version", "9.2.0")
	assert.Contains(t, fmt.Sprint(eck.Object["spec"]), "storage:1Gi")
}

func TestSuspendedElasticsearchKeepsItsRetentionPolicy(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	volumes := map[string]*unstructured.Unstructured{}
	for _, policy := range []string{"Retain", "Delete"} {
		name := strings.ToLower(policy)
		volumes[policy] = s.volume(name, "camunda.io/elasticsearch-cluster", name)
		es := s.core("ElasticsearchCluster", name, fmt.Sprintf(`{version: 8.19.0, replicas: 1, storageSize: 1Gi, suspend: true,
			secondaryStorageConfig: %s, persistentVolumeClaimRetentionPolicy: {whenDeleted: %s}}`, name, policy))
		s.ready(es, "True/Suspended")
		s.field(es, "status.volumes", "[{name: "+name+", capacity: 1Gi}]")
		s.delete(es)
	}
	cluster.AwaitGone(t, volumes["Delete"])
	require.True(t, s.exists(volumes["Retain"]))
	assert.Empty(t, volumes["Retain"].GetOwnerReferences())
}

func TestElasticsearchWithTheLongestName(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	name := strings.Repeat("a", 253)
	es := s.core("ElasticsearchCluster", name, "{"+smallElasticsearch+"}")
	s.report(eckObject(s.name, owned.Shorten(name, 36, 8)), "{health: green}")
	s.ready(es, "True/Healthy")
	s.ready(s.ref("SecondaryStorageConfig", "storage"), "False/MissingSecret", owned.Shorten(name, 36, 8)+"-es-http-certs-public")
	s.staysQuiet(es, "elasticsearches/"+owned.Shorten(name, 36, 8))

	s.volume("data", "camunda.io/elasticsearch-cluster", owned.LabelValue(name))
	s.field(es, "status.volumes", "[{name: data, capacity: 1Gi}]")
}

func foreignElasticsearch(name string) string {
	return `{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch,
		metadata: {name: ` + name + `}, spec: {version: 8.0.0, nodeSets: [{name: mine, count: 1}]}}`
}

func TestElasticsearchLeavesAnothersObjectAlone(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	eck := cluster.Apply(t, s.name, foreignElasticsearch("es"))[0]
	version := eck.GetResourceVersion()

	for _, suspend := range []bool{false, true} {
		es := s.core("ElasticsearchCluster", "es", fmt.Sprintf("{%s, suspend: %t}", smallElasticsearch, suspend))
		s.ready(es, "False/Blocked", "Elasticsearch es already exists")
		require.True(t, s.exists(eck))
		assert.Equal(t, version, eck.GetResourceVersion())
	}
}

func TestElasticsearchUsesAnExistingAccount(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	es := s.core("ElasticsearchCluster", "es", "{"+smallElasticsearch+", serviceAccount: {name: mine, create: false}}")
	s.ready(es, "False/InvalidReference", `ServiceAccount "mine" does not exist`)

	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "mine"}}
	require.NoError(t, cluster.Client.Create(t.Context(), account))
	s.poke(es)
	s.ready(es, "False/Creating")
	s.await(account)
	assert.Empty(t, account.OwnerReferences)
}
