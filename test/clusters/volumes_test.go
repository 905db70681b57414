package clusters_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestVolumesGrowButNeverShrink(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.apply(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: $NS}, provisioner: example.com/disk}`,
		`{apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: $NS}, spec: {cluster: {zeebe: {storageClassName: $NS}}}}`)
	preset := &core.CamundaClusterPreset{ObjectMeta: metav1.ObjectMeta{Name: n.namespace}}
	n.create(`{presetRef: $NS, gateway: {mode: Embedded}}`)
	n.awaitHealthy()
	volume := &corev1.PersistentVolumeClaim{ObjectMeta: n.named("data-orders-zeebe-0")}
	require.NoError(t, plane.Client.Status().Patch(t.Context(), volume, n.mergePatch(`status: {phase: Bound, capacity: {storage: 10Gi}}`)))

	n.patch(preset, `spec: {cluster: {zeebe: {storageSize: 20Gi, storageClassName: another}}}`)
	n.await("Ready", "Error", "update PersistentVolumeClaim data-orders-zeebe-0", "resize")
	n.patch(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: n.namespace}}, `allowVolumeExpansion: true`)

	n.awaitHealthy()
	assert.Equal(t, "20Gi", read(n, volume).Spec.Resources.Requests.Storage().String())
	template := n.brokers().Spec.VolumeClaimTemplates[0].Spec
	assert.Equal(t, "10Gi", template.Resources.Requests.Storage().String())
	assert.Equal(t, n.namespace, *template.StorageClassName)
	require.Len(t, n.cluster.Status.Volumes, 1)
	assert.Equal(t, "10Gi", n.cluster.Status.Volumes[0].Capacity.String(), "no driver has grown the disk")

	n.patch(preset, `spec: {cluster: {zeebe: {storageSize: 15Gi}}}`)

	testcluster.Eventually(t, func(c *assert.CollectT) {
		var events eventsv1.EventList
		require.NoError(c, plane.Client.List(t.Context(), &events, client.InNamespace(n.namespace), client.MatchingFields{"reason": "StorageShrinkIgnored"}))
		require.Len(c, events.Items, 1)
		assert.Contains(c, events.Items[0].Note, "the volumes keep 20Gi")
	})
	assert.Equal(t, "20Gi", read(n, volume).Spec.Resources.Requests.Storage().String())
}

func TestDeletionTakesEverythingThatTheClusterOwns(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(`serviceAccount: {}`)
	n.awaitHealthy()

	n.remove(n.cluster)

	n.awaitPods()
	plane.AwaitGone(t, &corev1.PersistentVolumeClaim{ObjectMeta: n.named("data-orders-zeebe-0")})
	plane.AwaitGone(t, &corev1.Secret{ObjectMeta: n.named("orders-camunda-admin")})
	plane.AwaitGone(t, &corev1.Service{ObjectMeta: n.named("orders-zeebe")})
	plane.AwaitGone(t, &corev1.ServiceAccount{ObjectMeta: n.named("orders-camunda")})
	assert.Nil(t, n.secret("search-user").DeletionTimestamp)
}

func TestARestoredClusterAdoptsItsObjects(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(``)
	n.awaitHealthy()
	brokers, password := n.brokers(), n.secret("orders-camunda-admin").Data["password"]

	require.NoError(t, plane.Client.Delete(t.Context(), n.cluster, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	plane.AwaitGone(t, n.cluster)
	n.create(``)

	n.awaitHealthy()
	assert.True(t, metav1.IsControlledBy(n.brokers(), n.cluster))
	assert.Equal(t, brokers.Generation, n.brokers().Generation, "no pod rolls")
	assert.Equal(t, password, n.secret("orders-camunda-admin").Data["password"])
}
