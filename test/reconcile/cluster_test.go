package reconcile_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestOutputsFillTheSixSlotsAndKeepTheirLastValues(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	outputs := map[string]string{
		"cloud-identity":         `{serviceAccountAnnotations: '{"role": "cluster"}'}`,
		"connectors-permissions": `{serviceAccountAnnotations: '{"role": "connectors"}'}`,
		"volume-encryption":      "{storageClassName: encrypted}",
		"backup-storage":         "{objectStorageConfig: bucket}",
		"secondary-storage":      "{secondaryStorageConfig: storage}",
		"access":                 `{externalUrl: "https://example.com"}`,
	}
	// Nobody serves the section without a slot.
	selections := []fleet.Selection{s.option("key", "encryption-key", "")}
	for section := range outputs {
		selections = append(selections, s.option(section, section, ""))
	}
	claim := s.order("", selections...)
	for section, values := range outputs {
		s.absent(s.cluster())
		s.publish(section, values)
	}
	const filled = `presetRef: $, releaseRef: $, platformConfigRef: $, storageRef: storage, backupStorageRef: bucket,
  externalUrl: "https://example.com", zeebe: {storageClassName: encrypted},
  serviceAccount: {name: my-cluster-camunda, annotations: {role: cluster}},
  connectors: {serviceAccount: {name: my-cluster-connectors, annotations: {role: connectors}}}`
	s.awaitSpec(s.cluster(), "{"+filled+"}")

	s.publish("access", "null")
	delete(outputs, "access")
	for section := range outputs {
		s.patchStatus(s.request(section), "null")
	}
	s.awaitCondition(claim, "RequestsReady",
		"False OperationPending: waiting for the outputs of backup-storage, cloud-identity, connectors-permissions, secondary-storage, volume-encryption")
	s.patch(claim, "{spec: {suspend: true}}")
	s.awaitSpec(s.cluster(), "{suspend: true, "+filled+"}")
}

func TestFieldsThatTheClaimDoesNotSetStayFree(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, made := s.order("cluster: {zeebe: {replicas: 3, partitions: 3}}", s.existingStorage()), s.cluster()
	s.awaitExists(made)
	const others = `{apiVersion: core.camunda.io/v1, kind: CamundaCluster, metadata: {name: my-cluster, namespace: $},
  spec: {externalUrl: "https://example.com", pause: true, serviceAccount: {annotations: {team: a}}}}`
	require.NoError(t, s.applyAs("other", others))

	s.patch(made, "{spec: {zeebe: {replicas: 9}}}")
	s.await(made, func(c *assert.CollectT) { assert.Equal(c, new(int32(3)), made.Spec.Zeebe.Replicas) })
	s.patch(claim, "{spec: {cluster: {zeebe: {replicas: null}}}}")
	s.awaitSpec(made, `{presetRef: $, releaseRef: $, platformConfigRef: $, storageRef: my-storage-config, zeebe: {partitions: 3},
  externalUrl: "https://example.com", pause: true,
  serviceAccount: {name: my-cluster-camunda, annotations: {team: a}}, connectors: {serviceAccount: {name: my-cluster-connectors}}}`)
}

// applyAs applies on the server side, and does not force.
func (s site) applyAs(manager, document string) error {
	s.Helper()
	obj := testcluster.Objects(s, s.expand(document))[0]
	return cluster.Client.Apply(s.Context(), client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner(manager))
}

func TestTheClaimReportsItsCluster(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, made := s.order("", s.existingStorage()), s.cluster()
	s.awaitCondition(claim, "Ready", clusterCreated)
	for _, tc := range []struct{ status, reason, want string }{
		{"False", "Creating", "Creating"},
		{"False", "Updating", "Updating"},
		{"False", "Scaling", "Updating"},
		{"False", "Failing", "Failing"},
		{"False", "MissingSecret", "Failing"},
		{"False", "Degraded", "Degraded"},
		{"False", "Down", "Down"},
		{"True", "Suspended", "Suspended"},
		{"True", "Healthy", "Healthy"},
	} {
		s.setReady(made, tc.status, tc.reason, "why")
		s.awaitCondition(claim, "ClusterReady", tc.status+" "+tc.want+": "+tc.reason+": why")
		assert.Equal(t, tc.status+" "+tc.want+": cluster: "+tc.reason+": why", currentCondition(t, claim, "Ready"))
	}

	s.patch(claim, "{spec: {suspend: true}}")
	s.awaitCondition(claim, "ClusterReady", "False Updating: Updating: the cluster has not reported on its last change yet")
	s.patch(claim, "{spec: {suspend: false}}")
	s.await(made, func(c *assert.CollectT) {
		assert.Equal(c, []any{int64(3), false}, []any{made.Generation, made.Spec.Suspend})
	})

	s.delete(made)
	s.awaitCondition(claim, "Ready", clusterCreated)
	s.awaitExists(made)
}

func TestAClaimSaysThatItsClusterIsPaused(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.awaitConditionLike(s.order("cluster: {pause: true}", s.existingStorage()), "Ready", "^False Updating: cluster: Paused: while spec.pause is true")
}

func TestAClaimWithoutSecondaryStorageGetsNoCluster(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("")
	s.awaitConditionLike(claim, "ClusterReady", "^False Error: .*spec.storageRef is required")
	assert.Regexp(t, "^False Error: cluster: ", currentCondition(t, claim, "Ready"))
	assert.Nil(t, claim.Status.Cluster)
}

func TestAnOutputThatCannotBeUsedIsAnError(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.existingStorage(), s.option("a", "cloud-identity", ""))
	s.publish("cloud-identity", "{serviceAccountAnnotations: role}")
	s.awaitCondition(claim, "ClusterReady", `False Error: the output serviceAccountAnnotations of cloud-identity is not a JSON object of strings: "role"`)
	s.absent(s.cluster())
	s.publish("cloud-identity", "{serviceAccountAnnotations: null, serviceAccountAnotations: '{}'}")
	s.awaitConditionLike(claim, "ClusterReady", `^False Error: .* publishes the output "serviceAccountAnotations"; did it mean`)
	s.absent(s.cluster())
	s.patchStatus(s.request("cloud-identity"), `{outputs: {serviceAccountAnotations: null},
  conditions: [{type: OutputsReady, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]}`)
	s.awaitConditionLike(claim, "RequestsReady", "its plugin sets no observedGeneration")
}

func TestAClusterOfAnotherOwnerIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.apply("{apiVersion: core.camunda.io/v1, kind: CamundaCluster, metadata: {name: my-cluster}, spec: {platformConfigRef: $, storageRef: theirs}}")
	claim, theirs := s.order("", s.existingStorage()), s.cluster()
	s.awaitCondition(claim, "ClusterReady", "False Blocked: CamundaCluster my-cluster already exists and has no owner; delete it or use another name")

	s.patch(theirs, "{metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Stack, name: shop, uid: other, controller: true}]}}")
	s.awaitCondition(claim, "ClusterReady", "False Blocked: CamundaCluster my-cluster is controlled by Stack shop")
	assert.Nil(t, claim.Status.Cluster)
	s.read(t, theirs)
	assert.EqualValues(t, 1, theirs.Generation)

	s.delete(theirs)
	s.awaitCondition(claim, "Ready", clusterCreated)
	assert.Equal(t, "my-cluster", claim.Status.Cluster.Name)
}

func TestPermissionToDowngradeLastsUntilTheClusterRunsThatVersion(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, made := s.order("allowVersionDowngrade: 8.9.7", s.existingStorage()), s.cluster()
	s.awaitCondition(claim, "Ready", clusterCreated)
	s.read(t, made)
	assert.NotContains(t, made.Annotations, core.AllowVersionDowngradeAnnotation, "it is not the release's version")

	s.patch(claim, "{spec: {allowVersionDowngrade: 8.9.0}}")
	s.await(made, func(c *assert.CollectT) {
		assert.Equal(c, "8.9.0", made.Annotations["camunda.io/allow-version-downgrade"])
	})
	s.patchStatus(made, `{management: {endpoint: "http://gateway:9600", version: 8.9.0, partitions: 1, auth: {method: none}}}`)
	s.await(made, func(c *assert.CollectT) {
		assert.NotContains(c, made.Annotations, core.AllowVersionDowngradeAnnotation)
	})
}

func TestTheFinalizerLeavesTheSpecToItsManager(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.allow("", s.existingStorage())
	// Go would write these quantities as 500m and 1Gi, and drop the false.
	const spec = `{presetRef: $, suspend: false, cluster: {zeebe: {resources: {requests: {cpu: "0.5", memory: 1024Mi}}}},
  plugins: [{section: secondary-storage, registration: existing-secondary-storage, parameters: {name: my-storage-config}}]}`
	const document = "{apiVersion: fleet.camunda.io/v1alpha1, kind: CamundaClusterClaim, metadata: {name: my-cluster, namespace: $}, spec: " + spec + "}"
	require.NoError(t, s.applyAs("helm", document))

	claim := &fleet.CamundaClusterClaim{ObjectMeta: s.meta("my-cluster")}
	s.awaitCondition(claim, "Ready", clusterCreated)
	assert.Equal(t, []string{fleet.ClaimFinalizer}, claim.Finalizers)
	assert.EqualValues(t, 1, claim.Generation)
	s.awaitSpec(claim, spec)
	require.NoError(t, s.applyAs("helm", strings.Replace(document, "1024Mi", "2048Mi", 1)))
}

func TestAHugeMessageIsCutOnARuneBoundary(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.existingStorage())
	s.setReady(s.cluster(), "False", "Failing", strings.Repeat("€", 32768))
	s.awaitConditionLike(claim, "Ready", "^False Failing: cluster: Failing: €€€")
	for _, conditionType := range []string{"ClusterReady", "Ready"} {
		got := meta.FindStatusCondition(claim.Status.Conditions, conditionType)
		assert.Equal(t, metav1.ConditionFalse, got.Status)
		assert.InDelta(t, 32768-utf8.UTFMax/2, len(got.Message), utf8.UTFMax/2)
		assert.True(t, strings.HasSuffix(got.Message, "€..."))
	}
}
