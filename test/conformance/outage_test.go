package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
)

func TestWithTheWebhookDown(t *testing.T) {
	tenant := newTenant(t)
	claim := tenant.claim("orders")
	claim.Finalizers = []string{fleet.ClaimFinalizer}
	r := seed(3)
	create(t, claim, r)

	require.NoError(t, fleetgate.Pause())
	t.Cleanup(func() { require.NoError(t, fleetgate.Resume()) })

	t.Run("what needs its verdict fails closed", func(t *testing.T) {
		const failed = "failed calling webhook"
		assert.ErrorContains(t, cluster.Client.Create(t.Context(), tenant.claim("new")), failed)
		assert.ErrorContains(t, patch(t, claim, `{"spec": {"presetRef": "huge"}}`), failed)
		assert.ErrorContains(t, patch(t, claim, `{"spec": {"suspend": true, "deletionPolicy": "Orphan"}}`), failed)
		assert.ErrorContains(t, cluster.Client.Create(t.Context(), draftTenant().registration), failed)
		assert.ErrorContains(t, cluster.Client.Create(t.Context(), wholeBucket(r.Spec.Bucket)), failed)
	})

	t.Run("what it only warns about fails open", func(t *testing.T) {
		create(t, draftTenant().release)
		assert.NoError(t, cluster.Client.Delete(t.Context(), tenant.environment))
	})

	t.Run("what would bring it back is not held up", func(t *testing.T) {
		meta := metav1.ObjectMeta{Namespace: cluster.Namespace(t, nil), Name: "default"}
		pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "fleetgate", Image: "fleetgate"}}}}
		create(t, &corev1.ServiceAccount{ObjectMeta: meta}, &corev1.Secret{ObjectMeta: meta}, &coordinationv1.Lease{ObjectMeta: meta}, pod)
	})

	t.Run("CRD rules and policies hold", func(t *testing.T) {
		assertRefusedAt(t, patch(t, claim, `{"spec": {"plugins": null}}`), "spec.plugins", "fixed after creation")
		assertRefusedAt(t, patch(t, r, `{"spec": {"fleetUID": "thief"}}`), "spec", "cannot be transferred")
		assertRefusedAt(t, patchStatus(t, r, `{"phase": "Succeeded"}`), "status.phase", "success requires")
		assertReservationsStay(t, r)
	})

	t.Run("an executor can finish", func(t *testing.T) {
		writeStatus(t, r, claimSeed, capture, end(celld.PhaseSucceeded))
	})

	t.Run("a claim can be suspended, resumed and deleted", func(t *testing.T) {
		require.NoError(t, patch(t, claim, `{"spec": {"suspend": true}}`))
		require.NoError(t, patch(t, claim, `{"spec": {"suspend": null}}`))
		require.NoError(t, patch(t, claim, `{"metadata": {"labels": {"team": "a"}}}`))
		require.NoError(t, patchStatus(t, claim, `{"observedGeneration": 1}`))
		require.NoError(t, cluster.Client.Delete(t.Context(), claim))
		require.NoError(t, patch(t, claim, `{"spec": {"deletionPolicy": "Delete"}}`))
		require.NoError(t, patch(t, claim, `{"metadata": {"finalizers": null}}`))
		assertGone(t, claim)
	})
}
