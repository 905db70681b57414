package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
)

func TestAnEnvironmentReportsWhatIsMissing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	env := s.allow("releases: {allowed: [$, $-new]}, sections: {$: {}}")
	s.awaitCondition(env, "Ready", "False InvalidReference: The spec names objects that do not exist: CamundaRelease $-new, PluginSection $")
	s.release("$-new", "8.9.1")
	s.section("$", "One")
	s.awaitCondition(env, "Ready", allChecksPassed)
	s.delete(&core.CamundaClusterPreset{ObjectMeta: s.global("$")})
	s.awaitCondition(env, "Ready", "False InvalidReference: The spec names objects that do not exist: CamundaClusterPreset $")
}

func TestAnEnvironmentCountsItsNamespaces(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	env := s.allow("")
	awaitCount := func(want int32) {
		s.await(env, func(c *assert.CollectT) { assert.Equal(c, want, env.Status.Namespaces) })
	}
	awaitCount(1)
	second := &corev1.Namespace{ObjectMeta: s.global(cluster.Namespace(t, map[string]string{fleet.LabelEnvironment: s.id}))}
	awaitCount(2)
	s.patch(second, "{metadata: {labels: {fleet.camunda.io/environment: other}}}")
	awaitCount(1)
}

func TestAChangedEnvironmentReconcilesOnlyItsOwnClaims(t *testing.T) {
	changed, other := newSite(t), newSite(t)
	claims := map[site]*fleet.CamundaClusterClaim{}
	for _, s := range []site{changed, other} {
		claims[s] = s.order("", s.existingStorage())
		s.awaitCondition(claims[s], "Ready", clusterCreated)
	}
	// A restart leaves no late event of those writes in the queue.
	operator.whileStopped(operator.forget)
	other.awaitReconciled(operator, "camundaclusterclaim $/my-cluster", "environment /$", "plugin-existing-secondary-storage $/")
	operator.forget()

	changed.patch(changed.environment(), "{spec: {presets: null}}")
	changed.awaitConditionLike(claims[changed], "Ready", "^False NotAllowed")
	changed.patch(changed.environment(), "{spec: {presets: {camundaCluster: [$]}}}")
	changed.awaitPassed(claims[changed])
	changed.awaitReconciled(operator, "camundaclusterclaim $/my-cluster")
	assert.Empty(t, operator.reconciled(other.id))
}
