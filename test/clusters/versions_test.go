package clusters_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

func TestVersionChanges(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(`gateway: {mode: Embedded}`)
	n.awaitHealthy()
	image := func() string { return n.brokers().Spec.Template.Spec.Containers[0].Image }

	n.change(`{metadata: {annotations: {camunda.io/allow-version-downgrade: 8.9.1}}, spec: {version: 8.9.0}}`)
	n.await("Ready", "VersionDowngradeRefused", "the effective version 8.9.0 is below the running version 8.9.5")
	assert.Equal(t, "camunda/camunda:8.9.5", image())
	assert.Equal(t, "8.9.5", n.cluster.Status.Management.Version)
	assert.NotContains(t, n.cluster.Annotations, core.AllowVersionDowngradeAnnotation, "it names another version")

	n.change(`metadata: {annotations: {camunda.io/allow-version-downgrade: 8.9.0}}`)
	n.awaitHealthy()
	assert.Equal(t, "camunda/camunda:8.9.0", image())
	assert.NotContains(t, n.cluster.Annotations, core.AllowVersionDowngradeAnnotation, "it is used up")

	n.change(`spec: {version: 8.11.0}`)
	n.await("Ready", "VersionSkipRefused")

	n.change(`spec: {version: 8.10.0}`)
	n.awaitHealthy()
	assert.Equal(t, "camunda/camunda:8.10.0", image())
}

func TestOnlyAVersionThatHasRunCounts(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(`{gateway: {mode: Embedded}, version: 8.11.0, suspend: true}`)
	n.await("Ready", "Suspended")
	n.change(`spec: {version: 8.9.5, suspend: false}`)
	n.awaitHealthy()

	n.change(`spec: {version: 8.10.0, suspend: true}`)
	n.await("Ready", "Suspended")
	n.change(`spec: {version: 8.11.0}`)
	n.await("Ready", "VersionSkipRefused", "above the running version 8.9.5")
	n.change(`spec: {version: 8.9.5}`)
	n.await("Ready", "Suspended")

	n.change(`{metadata: {annotations: {camunda.io/allow-version-downgrade: 8.9.0}}, spec: {version: 8.9.0}}`)
	n.await("Ready", "Suspended")
	n.change(`spec: {suspend: false}`)
	n.awaitHealthy()
	assert.Equal(t, "8.9.0", n.cluster.Status.Management.Version)
}

func TestAPresetCannotLowerThePartitions(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.apply(`{apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: $NS}, spec: {cluster: {zeebe: {partitions: 6}}}}`)
	n.create(`{gateway: {mode: Embedded}, presetRef: $NS}`)
	n.awaitHealthy()
	generation := n.brokers().Generation

	n.change(`spec: {presetRef: null}`)
	n.await("Ready", "InvalidReference", "zeebe.partitions cannot go from 6 down to 1")
	assert.Equal(t, generation, n.brokers().Generation)
	n.change(`spec: {zeebe: {partitions: 6}}`)
	n.awaitHealthy()
}

func TestRetainedVolumesRememberTheirVersion(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(`{gateway: {mode: Embedded}, zeebe: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}`)
	volume := &corev1.PersistentVolumeClaim{ObjectMeta: n.named("data-orders-zeebe-0")}
	plane.Await(t, volume, func(c *assert.CollectT) { assert.Equal(c, "8.9.5", volume.Annotations["camunda.io/broker-version"]) })

	n.remove(n.cluster)
	plane.AwaitGone(t, &appsv1.StatefulSet{ObjectMeta: n.named("orders-zeebe")})
	n.create(`version: 8.9.0`)

	n.await("Ready", "VersionDowngradeRefused", "below the running version 8.9.5")
}
