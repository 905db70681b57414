package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const allChecksPassed = "True Healthy: All checks passed"

func TestAcceptanceNamesTheFirstFailure(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.option("a", "$", `sections: [$, $-b], mode: Default, operatorVersions: ">=1.0.0"`)
	s.option("b", "$", "mode: Default")
	first, second := s.registration("$-a"), s.registration("$-b")

	s.awaitCondition(first, "Accepted", "False SectionMissing: These sections do not exist: $, $-b")
	s.section("$", "One")
	s.awaitCondition(first, "Accepted", "False SectionMissing: These sections do not exist: $-b")
	s.section("$-b", "One")
	s.awaitCondition(first, "Accepted", `False OperatorVersionUnsupported: Operator version 0.3.0 is outside operatorVersions ">=1.0.0"`)
	s.patch(first, "{spec: {operatorVersions: soon}}")
	s.awaitConditionLike(first, "Accepted", "^False OperatorVersionUnsupported: operatorVersions is not valid: .*soon")

	s.patch(first, `{spec: {operatorVersions: ">=0.3.0 <1.0.0"}}`)
	s.awaitCondition(first, "Accepted", "False DefaultConflict: In section $, these registrations also have mode Default: $-b")
	s.awaitCondition(second, "Accepted", "False DefaultConflict: In section $, these registrations also have mode Default: $-a")
	s.patch(second, "{spec: {mode: Optional}}")
	s.awaitCondition(first, "Accepted", allChecksPassed)
	s.awaitCondition(second, "Accepted", allChecksPassed)
	assert.Equal(t, second.Generation, second.Status.ObservedGeneration)

	s.delete(&plugins.PluginSection{ObjectMeta: s.global("$-b")})
	s.awaitCondition(first, "Accepted", "False SectionMissing: These sections do not exist: $-b")
}

func TestAConflictEndsWhenTheRivalLeaves(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.section("$", "One")
	for _, name := range []string{"a", "b", "c"} {
		s.option(name, "$", "mode: Default")
	}
	first := s.registration("$-a")
	s.awaitCondition(first, "Accepted", "False DefaultConflict: In section $, these registrations also have mode Default: $-b, $-c")
	s.patch(s.registration("$-b"), "{spec: {sections: [$-other]}}")
	s.awaitCondition(first, "Accepted", "False DefaultConflict: In section $, these registrations also have mode Default: $-c")
	s.delete(s.registration("$-c"))
	s.awaitCondition(first, "Accepted", allChecksPassed)
}

func TestAPluginsOwnReadyIsKept(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.option("a", "$", "")
	registration := s.registration("$-a")
	s.setReady(registration, "False", "NoCredentials", "the role is missing")
	s.section("$", "One")
	s.awaitCondition(registration, "Accepted", allChecksPassed)
	assert.Equal(t, "False NoCredentials: the role is missing", currentCondition(t, registration, "Ready"))
}

func TestBuiltInsAreRestoredAtEachStart(t *testing.T) {
	s := emptySite(t)
	deleted, changed := s.registration("existing-database-configs"), s.registration("existing-object-storage")
	section := &plugins.PluginSection{ObjectMeta: s.global("management-database")}
	require.NoError(t, s.applyAs("camunda-operator-builtins", `{apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration, metadata: {name: $-retired},
  spec: {sections: [access], label: Retired, mode: Optional, serviceAccount: {namespace: a, name: a}, deletionPolicies: [Delete]}}`))
	operator.whileStopped(func() {
		s.delete(deleted)
		s.delete(section)
		s.patch(changed, `{metadata: {labels: {team: a}}, spec: {label: Changed, docsUrl: "https://example.com"}}`)
	})

	s.await(changed, func(c *assert.CollectT) { assert.Equal(c, "Existing bucket", changed.Spec.Label) })
	assert.Equal(t, "https://example.com", changed.Spec.DocsURL)
	assert.Equal(t, "a", changed.Labels["team"])
	for _, name := range []string{
		"elasticsearch", "database-server", "existing-secondary-storage", "existing-object-storage", "management-database-server", "existing-database-configs",
	} {
		registration := s.registration(name)
		s.awaitCondition(registration, "Accepted", allChecksPassed)
		s.awaitCondition(registration, "Ready", "True Healthy: The operator serves the requests of this registration")
		assert.Equal(t, &plugins.Controller{Name: "camunda-operator", Version: operatorVersion}, registration.Spec.Controller)
		assert.Equal(t, operatorAccount, registration.Spec.ServiceAccount)
		assert.Empty(t, registration.Spec.OperatorVersions)
	}
	s.alive(section, s.registration("$-retired"))

	err := s.applyAs("gitops", "{apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration, metadata: {name: elasticsearch}, spec: {label: Ours}}")
	assert.ErrorContains(t, err, `conflict with "camunda-operator-builtins"`)
}
