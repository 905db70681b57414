package clusters_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestSuspendAndHolds(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(``)
	n.awaitHealthy()

	n.change(`metadata: {annotations: {suspension-hold.camunda.io/restore: restoring monday, suspension-hold.camunda.io/audit: ""}}`)
	held := n.await("Ready", "SuspensionHeld", "suspension-hold.camunda.io/restore (restoring monday)", "suspension-hold.camunda.io/audit")
	assert.Equal(t, metav1.ConditionFalse, held.Status)
	assert.Nil(t, n.cluster.Status.Gateway)
	assert.Nil(t, n.cluster.Status.Management)
	n.awaitPods()
	n.await("ZeebeReady", "Suspended")

	n.change(`{metadata: {annotations: {suspension-hold.camunda.io/restore: null}}, spec: {suspend: true}}`)
	assert.NotContains(t, n.await("Ready", "SuspensionHeld").Message, "restore")

	n.change(`metadata: {annotations: {suspension-hold.camunda.io/audit: null}}`)
	assert.Equal(t, metav1.ConditionTrue, n.await("Ready", "Suspended").Status)
	assert.Nil(t, n.cluster.Status.Management)
	assert.Zero(t, *n.brokers().Spec.Replicas)
	assert.Nil(t, read(n, &corev1.PersistentVolumeClaim{ObjectMeta: n.named("data-orders-zeebe-0")}).DeletionTimestamp)

	n.change(`spec: {suspend: false}`)
	n.awaitHealthy()
	n.awaitPods("zeebe", "gateway")
	assert.NotNil(t, n.cluster.Status.Management)
}

func TestAFailedCheckStopsNothingAndPreventsNoSuspension(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(``)
	n.awaitHealthy()
	generation := n.brokers().Generation

	n.change(`spec: {storageRef: absent, zeebe: {replicas: 3}}`)
	n.await("Ready", "InvalidReference")
	n.await("ZeebeReady", "Healthy")
	assert.Equal(t, generation, n.brokers().Generation)
	assert.NotNil(t, n.cluster.Status.Gateway)

	n.change(`spec: {suspend: true}`)
	n.awaitPods()
	n.await("Ready", "InvalidReference")
	assert.Nil(t, n.cluster.Status.Gateway)

	n.change(`spec: {suspend: false, storageRef: search, zeebe: null}`)
	n.awaitHealthy()
	n.awaitPods("zeebe", "gateway")
}

func TestPauseWritesNothing(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(`pause: true`)
	// One worker takes clusters in order, so the paused one has had its turn once a later one has a status.
	later := emptyTenant(t)
	later.create(``)
	later.await("Ready", "InvalidReference")

	assert.Empty(t, writes.take(n.namespace))

	n.change(`spec: {pause: false}`)
	n.awaitHealthy()
}
