package reconcile_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

func (s site) assertPolicy(claim *fleet.CamundaClusterClaim, want string) {
	s.Helper()
	got, err := json.Marshal(claim.Status.ResolvedPolicy)
	require.NoError(s, err)
	assert.JSONEq(s, string(s.json(want)), string(got))
}

// awaitParameters compares text, since a comparison of decoded JSON would round big integers.
func (s site) awaitParameters(request *plugins.PluginRequest, want string) {
	s.Helper()
	s.await(request, func(c *assert.CollectT) {
		require.NotNil(c, request.Spec.Parameters)
		assert.Equal(c, s.expand(want), string(request.Spec.Parameters.Raw))
	})
}

func TestWithoutAnEnvironmentTheRegistrationsGiveThePolicy(t *testing.T) {
	s := newSite(t)
	s.patch(s.namespace(), "{metadata: {labels: {fleet.camunda.io/environment: null}}}")
	s.section("$", "One")
	s.option("a", "$", "mode: Default")
	option := s.option("b", "$", "parameterValues: {size: 1, zone: a}, claimEditable: [size]")
	refused := s.claimNamed("refused", "", s.with(option, "{zone: b}"))
	claim := s.claim("", s.with(option, "{size: 2}"))

	s.awaitCondition(refused, "Ready", `False NotAllowed: parameter "zone" of registration "$-b" is not claim-editable`)
	s.awaitParameters(s.request("$"), `{"size":2,"zone":"a"}`)
	s.read(t, claim)
	assert.Empty(t, claim.Status.Environment)
	s.assertPolicy(claim, `{deletionPolicy: Delete, sections: {$: {allowed: [$-a, $-b], default: $-a}},
  parameters: {$-b: {size: {value: 1, claimEditable: true}, zone: {value: a}}}}`)

	s.allow("")
	s.awaitConditionLike(claim, "Ready", "^False NoEnvironment")
	s.delete(s.environment())
	s.awaitPassed(claim)
}

func TestTheRecordedPolicyOutlivesChangesUntilItIsCleared(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	option := s.option("a", "access", "parameterValues: {size: 1, zone: a, tier: low}, claimEditable: [zone]")
	s.allow("deletionPolicy: Orphan, parameters: {$-a: {size: {value: 2, claimEditable: true}, tier: {value: high}}}", option)
	claim, request := s.claim("", option), s.request("access")
	s.awaitParameters(request, `{"size":2,"tier":"high","zone":"a"}`)
	s.read(t, claim)
	assert.Equal(t, s.id, claim.Status.Environment)
	assert.Equal(t, []string{"fleet.camunda.io/cleanup"}, claim.Finalizers)
	s.assertPolicy(claim, `{deletionPolicy: Orphan, sections: {access: {allowed: [$-a]}},
  parameters: {$-a: {size: {value: 2, claimEditable: true}, tier: {value: high}, zone: {value: a}}}}`)

	s.patch(s.registration("$-a"), "{spec: {parameterValues: {zone: b}}}")
	// The unlisted preset shows when the reconciler has seen this version of the Environment.
	s.patch(s.environment(), "{spec: {deletionPolicy: Delete, sections: null, parameters: null, presets: null}}")
	s.awaitConditionLike(claim, "Ready", "^False NotAllowed: CamundaClusterPreset")
	s.patch(s.environment(), "{spec: {presets: {camundaCluster: [$]}}}")
	s.patch(claim, "{spec: {plugins: [{section: access, registration: $-a, parameters: {size: 3}}]}}")
	s.awaitParameters(request, `{"size":3,"tier":"high","zone":"a"}`)
	assert.Equal(t, plugins.DeletionPolicyOrphan, request.Spec.DeletionPolicy)

	s.patchStatus(claim, "{resolvedPolicy: null}")
	s.awaitCondition(claim, "Ready", `False NotAllowed: registration "$-a" is not allowed in section "access"`)
	s.patch(s.environment(), "{spec: {sections: {access: {allowed: [$-a]}}, parameters: {$-a: {size: {claimEditable: true}}}}}")
	s.awaitParameters(request, `{"size":3,"tier":"low","zone":"b"}`)
	assert.Equal(t, plugins.DeletionPolicyDelete, request.Spec.DeletionPolicy)
}

func TestAnUnlistedReleaseFreezesTheRequestsAndTheCluster(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, made, request := s.order("releaseRef: $", s.existingStorage()), s.cluster(), s.request("secondary-storage")
	s.awaitCondition(claim, "Ready", clusterCreated)

	const unlisted = `False NotAllowed: CamundaRelease "$" is not in spec.releases.allowed of Environment "$"`
	s.patch(s.environment(), "{spec: {releases: null}}")
	s.awaitCondition(claim, "Ready", unlisted)
	s.patch(claim, "{spec: {suspend: true, deletionPolicy: Orphan}}")
	s.awaitCondition(claim, "Ready", unlisted+"; until that is fixed, spec.suspend does not reach the cluster")
	s.alive(made, request)
	assert.EqualValues(t, 1, made.Generation)
	assert.EqualValues(t, 1, request.Generation)
}

func TestAClaimFollowsTheDefaultsOfItsEnvironment(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	storage := s.newElasticsearch()
	s.order("", storage)
	s.storageContract("pinned-es")
	pinned := s.claimNamed("pinned", "releaseRef: $", storage)
	s.awaitCondition(pinned, "Ready", clusterCreated)
	made := s.cluster()
	s.awaitExists(made)

	s.release("$-new", "8.9.1")
	s.apply("{apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: $-new}, spec: {}}")
	s.patch(s.environment(), "{spec: {platformConfigRef: $-new, releases: {allowed: [$, $-new], default: $-new}}}")
	s.await(made, func(c *assert.CollectT) { assert.Equal(c, s.id+"-new", made.Spec.ReleaseRef) })
	s.awaitParameters(s.request("secondary-storage"), `{"preset":"$","releaseRef":"$-new"}`)
	made = &core.CamundaCluster{ObjectMeta: s.meta("pinned")}
	s.await(made, func(c *assert.CollectT) { assert.EqualValues(c, s.id+"-new", made.Spec.PlatformConfigRef) })
	assert.Equal(t, s.id, made.Spec.ReleaseRef)
}

func TestAChoiceReachesTheRequestAsItsValue(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	option := s.option("a", "access", "")
	s.allow(choices, option)
	claim := s.claim("", s.with(option, "{size: l}"))
	s.awaitParameters(s.request("access"), `{"size":9}`)
	s.patch(claim, "{spec: {plugins: [{section: access, registration: $-a, parameters: {size: [s, l]}}]}}")
	s.awaitParameters(s.request("access"), `{"size":[1,9]}`)
}

func TestABigIntegerReachesTheRequestUnrounded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	option := s.with(s.option("a", "access", "parameterValues: {fixed: 9007199254740995}"), "{id: {nested: 9007199254740993}}")
	claim := s.order("", option)
	s.awaitParameters(s.request("access"), `{"fixed":9007199254740995,"id":{"nested":9007199254740993}}`)
	s.patch(claim, "{spec: {plugins: [{section: access, registration: $-a, parameters: {id: {nested: 9007199254740992}}}]}}")
	s.awaitParameters(s.request("access"), `{"fixed":9007199254740995,"id":{"nested":9007199254740992}}`)
}

func TestALaterSchemaBlocksNothingThatIsThere(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.with(s.option("a", "access", ""), "{size: 9}"))
	s.awaitPassed(claim)
	// The cycle shows when the reconciler has seen the schema.
	s.patch(s.registration("$-a"), `{spec: {inputs: [{name: url, from: access/externalUrl}],
  parameters: {type: object, properties: {size: {type: integer, maximum: 5}}}}}`)
	s.awaitConditionLike(claim, "Ready", "^False WiringCycle")
	s.patch(s.registration("$-a"), "{spec: {inputs: null}}")
	s.awaitPassed(claim)

	s.patch(claim, "{spec: {plugins: [{section: access, registration: $-a, parameters: {size: 8}}]}}")
	s.awaitConditionLike(claim, "Ready", "^False NotAllowed: .*size")
	s.patch(claim, "{spec: {deletionPolicy: Orphan, plugins: [{section: access, registration: $-a, parameters: {size: 9}}]}}")
	request := s.request("access")
	s.await(request, func(c *assert.CollectT) { assert.Equal(c, plugins.DeletionPolicyOrphan, request.Spec.DeletionPolicy) })
}

func TestAReleaseThatTheClusterRefusesReachesNoPlugin(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, made, search := s.order("", s.newElasticsearch()), s.cluster(), s.elasticsearch()
	s.awaitExists(made)
	s.patchStatus(made, `{management: {endpoint: "http://gateway:9600", version: 8.9.0, partitions: 1, auth: {method: none}}}`)
	s.setReady(made, "True", "Healthy", "")
	s.awaitConditionLike(claim, "Ready", "^True")

	s.release("$-skip", "8.11.0")
	s.release("$-next", "8.10.0")
	s.patch(s.environment(), "{spec: {releases: {allowed: [$, $-skip, $-next], default: $-skip}}}")
	s.await(made, func(c *assert.CollectT) { assert.Equal(c, s.expand("$-skip"), made.Spec.ReleaseRef) })
	request := s.request("secondary-storage")
	s.read(t, request)
	assert.EqualValues(t, 1, request.Generation)

	s.patch(s.environment(), "{spec: {releases: {default: $-next}}}")
	s.await(search, func(c *assert.CollectT) { assert.Equal(c, s.expand("$-next"), search.Spec.ReleaseRef) })
}
