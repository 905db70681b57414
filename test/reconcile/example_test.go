package reconcile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const clusterCreated = "False Creating: cluster: Creating: the cluster has not reported yet"

// example reads examples/claim, with the site's name for all that is not in a namespace. The Namespace is first.
func (s site) example() []*unstructured.Unstructured {
	s.Helper()
	rename := strings.NewReplacer("my-cluster-ns", s.id, "production", s.id, "small", s.id, "camunda-8-9-0", s.id, "my-platform-config", s.id)
	files, err := filepath.Glob("../../examples/claim/*.yaml")
	require.NoError(s, err)
	var objects []*unstructured.Unstructured
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(s, err)
		found := testcluster.Objects(s, rename.Replace(string(text)))
		if found[0].GetKind() == "Namespace" {
			objects = append(found, objects...)
		} else {
			objects = append(objects, found...)
		}
	}
	return objects
}

func (s site) applyExample() *fleet.CamundaClusterClaim {
	s.Helper()
	for _, obj := range s.example() {
		s.create(obj)
	}
	return &fleet.CamundaClusterClaim{ObjectMeta: s.meta("my-cluster")}
}

func TestProductionShapedClaim(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	claim := s.applyExample()
	s.awaitCondition(claim, "Ready", clusterCreated)

	const common = `claimRef: {kind: CamundaClusterClaim, name: my-cluster}, deletionPolicy: Orphan,
  target: {kind: CamundaCluster, name: my-cluster, serviceAccountName: my-cluster-camunda}`
	for section, spec := range map[string]string{
		"secondary-storage": "registration: existing-secondary-storage, parameters: {name: my-storage-config}",
		"backup-storage":    "registration: existing-object-storage, parameters: {name: my-backup-bucket}",
		"cloud-identity":    `registration: aws-pod-identity, parameters: {account: "123456789012", eksCluster: example}`,
	} {
		request := s.request(section)
		s.awaitSpec(request, "{section: "+section+", "+spec+", "+common+"}")
		assert.Equal(t, map[string]string{
			"fleet.camunda.io/claim":          "my-cluster",
			"plugins.camunda.io/section":      section,
			"plugins.camunda.io/registration": request.Spec.Registration,
			"camunda.io/component":            section,
			"app.kubernetes.io/managed-by":    "camunda-operator",
		}, request.Labels)
		assert.True(t, metav1.IsControlledBy(request, claim))
		assert.Equal(t, []string{"plugins.camunda.io/cleanup"}, request.Finalizers)
	}
	assert.Len(t, s.requests(), 3)

	identity := s.request("cloud-identity")
	s.read(t, identity)
	principal := identity.Status.Outputs["principal"]
	assert.Regexp(t, `^arn:aws:iam::123456789012:role/my-cluster-cloud-identity-[0-9a-f]{12}$`, principal)
	made := s.cluster()
	s.awaitSpec(made, `{presetRef: $, releaseRef: $, platformConfigRef: $,
  serviceAccount: {name: my-cluster-camunda, annotations: {example.com/iam-role: "`+principal+`"}},
  connectors: {serviceAccount: {name: my-cluster-connectors}},
  storageRef: my-storage-config, backupStorageRef: my-backup-bucket, zeebe: {partitions: 3, replicas: 3}}`)
	assert.Equal(t, map[string]string{
		"fleet.camunda.io/claim": "my-cluster", "camunda.io/component": "cluster", "app.kubernetes.io/managed-by": "camunda-operator",
	}, made.Labels)
	assert.True(t, metav1.IsControlledBy(made, claim))

	s.setReady(made, "True", "Healthy", "All components are healthy")
	s.awaitCondition(claim, "Ready", "True Healthy: cluster: Healthy: All components are healthy. "+
		"Warning from cloud-identity: IAM role: it exists only once the template in ConfigMap my-cluster-cloud-identity is deployed")
	assert.Equal(t, s.id, claim.Status.Environment)
	assert.Equal(t, &plugins.ClusterReference{Name: "my-cluster"}, claim.Status.Cluster)
	assert.Equal(t, []fleet.RequestState{
		{Name: "my-cluster-secondary-storage", Section: "secondary-storage", Registration: "existing-secondary-storage", OutputsReady: "True", Ready: "True"},
		{Name: "my-cluster-backup-storage", Section: "backup-storage", Registration: "existing-object-storage", OutputsReady: "True", Ready: "True"},
		{Name: "my-cluster-cloud-identity", Section: "cloud-identity", Registration: "aws-pod-identity", OutputsReady: "True", Ready: "True"},
	}, claim.Status.Requests)

	s.delete(claim)
	s.awaitGone(claim)
	s.absent(made, identity)
	template := &corev1.ConfigMap{ObjectMeta: s.meta("my-cluster-cloud-identity")}
	s.alive(template)
	assert.Empty(t, template.OwnerReferences)
	assert.Contains(t, template.Data["template.json"], `"ServiceAccount": "my-cluster-camunda"`)
}
