package reconcile_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const readsKey = "inputs: [{name: key, from: encryption-key/keyRef, required: true}]"

func (s site) awaitInputs(request *plugins.PluginRequest, want map[string]string) {
	s.Helper()
	s.await(request, func(c *assert.CollectT) { assert.Equal(c, want, request.Spec.Inputs) })
}

func TestARequestWaitsForItsInputs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.existingStorage(), s.option("key", "encryption-key", ""), s.option("volumes", "volume-encryption", readsKey))

	const prerequisite = `Prerequisite not met: waiting for condition "RequestsReady" to become True (currently False: waiting for the outputs of encryption-key)`
	s.await(claim, func(c *assert.CollectT) {
		assert.Equal(c, []fleet.RequestState{
			{Name: "my-cluster-secondary-storage", Section: "secondary-storage", Registration: "existing-secondary-storage", OutputsReady: "True", Ready: "True"},
			{Name: "my-cluster-encryption-key", Section: "encryption-key", Registration: s.id + "-key"},
			{Name: "my-cluster-volume-encryption", Section: "volume-encryption", Registration: s.id + "-volumes"},
		}, claim.Status.Requests)
	})
	assert.Equal(t, "False Blocked: waiting for the outputs of encryption-key", currentCondition(t, claim, "RequestsReady"))
	assert.Equal(t, "False PrerequisiteNotMet: "+prerequisite, currentCondition(t, claim, "ClusterReady"))
	assert.Equal(t, "False PrerequisiteNotMet: cluster: "+prerequisite, currentCondition(t, claim, "Ready"))
	assert.EqualValues(t, 1, claim.Status.ObservedGeneration)
	assert.Nil(t, claim.Status.Cluster)
	s.absent(s.request("volume-encryption"), s.cluster())

	s.publish("encryption-key", "{keyRef: first}")
	s.awaitInputs(s.request("volume-encryption"), map[string]string{"key": "first"})
	s.awaitCondition(claim, "RequestsReady", "False OperationPending: waiting for the outputs of volume-encryption")
	s.absent(s.cluster())

	s.publish("volume-encryption", "{storageClassName: encrypted}")
	s.awaitCondition(claim, "RequestsReady", "True Healthy: Every request with a slot reports its outputs")
	s.alive(s.cluster())

	s.publish("encryption-key", "{keyRef: second}")
	s.awaitInputs(s.request("volume-encryption"), map[string]string{"key": "second"})
	s.publish("encryption-key", "null")
	s.awaitCondition(claim, "RequestsReady", "False Blocked: waiting for the outputs of encryption-key")
	s.awaitInputs(s.request("volume-encryption"), map[string]string{"key": "second"})
}

func TestRequestsAfterAWaitingOneWaitToo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.option("volumes", "volume-encryption", readsKey), s.option("key", "encryption-key", ""), s.option("access", "access", ""))
	s.awaitConditionLike(claim, "RequestsReady", "^False Blocked")
	assert.Equal(t, []string{"my-cluster-encryption-key"}, s.requests())
	s.publish("encryption-key", "{keyRef: k}")
	s.awaitCondition(claim, "RequestsReady", "False OperationPending: waiting for the outputs of access, volume-encryption")
}

func TestAnOptionalInputThatIsNotPublishedIsLeftOut(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.option("key", "encryption-key", ""), s.option("access", "access",
		"inputs: [{name: key, from: encryption-key/keyRef}, {name: format, from: encryption-key/format}, {name: role, from: cloud-identity/principal}]"))
	s.awaitCondition(claim, "RequestsReady", "False Blocked: waiting for the outputs of encryption-key")
	s.publish("encryption-key", "{keyRef: k}")
	s.awaitInputs(s.request("access"), map[string]string{"key": "k"})
}

func TestOutputsCountOnlyAtTheCurrentGeneration(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, request := s.order("", s.option("a", "secondary-storage", "")), s.request("secondary-storage")
	s.awaitExists(request)
	outdated := condition(request, "OutputsReady", "True", "Healthy", "")
	s.patch(claim, "{spec: {deletionPolicy: Orphan}}")
	s.await(request, func(c *assert.CollectT) { assert.EqualValues(c, 2, request.Generation) })

	s.patchStatus(request, "{outputs: {secondaryStorageConfig: old}, conditions: ["+outdated+"]}")
	s.await(claim, func(c *assert.CollectT) { assert.EqualValues(c, "True", claim.Status.Requests[0].OutputsReady) })
	s.awaitCondition(claim, "RequestsReady", "False OperationPending: waiting for the outputs of secondary-storage")
	s.absent(s.cluster())

	s.publish("secondary-storage", "{secondaryStorageConfig: new}")
	made := s.cluster()
	s.awaitExists(made)
	assert.Equal(t, "new", made.Spec.StorageRef)
}

func TestTargets(t *testing.T) {
	t.Parallel()
	for registration, additional := range map[string][]string{
		"elasticsearch":   {"my-cluster-es-es"},
		"database-server": {"my-cluster-pg-postgres"},
		"":                nil,
	} {
		t.Run(registration, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			storage := s.pick("secondary-storage", registration, "{preset: $}")
			if registration == "" {
				storage = s.existingStorage()
			}
			s.order("", s.option("a", "cloud-identity", ""), s.option("b", "connectors-permissions", ""), storage)
			identity, connectors := s.request("cloud-identity"), s.request("connectors-permissions")
			s.awaitExists(identity, connectors)
			assert.Equal(t, plugins.Target{
				Kind: "CamundaCluster", Name: "my-cluster", ServiceAccountName: "my-cluster-camunda", AdditionalServiceAccounts: additional,
			}, identity.Spec.Target)
			assert.Equal(t, plugins.Target{Kind: "CamundaCluster", Name: "my-cluster", ServiceAccountName: "my-cluster-connectors"}, connectors.Spec.Target)
			assert.Nil(t, identity.Spec.Parameters)
		})
	}
}

func TestLongRequestNamesAreCutAndHashed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	name := strings.Repeat("c", 40)
	// After the claim's name, a hyphen and the site's name, the 54th character is the hyphen or the dot.
	hyphen, dot, fits := s.id+"xx-long-section", s.id+"xx.long-section", s.id+"-just-enough"
	var selections []fleet.Selection
	for i, section := range []string{hyphen, dot, fits} {
		s.section(section, "One")
		selections = append(selections, s.option(fmt.Sprint(i), section, ""))
	}
	s.section("$", "Many")
	selections = append(selections, s.option("a", "$", ""), s.option("b", "$", ""))
	s.allow("", selections...)
	s.awaitPassed(s.claimNamed(name, "", selections...))

	cut := func(length int, full string) string {
		return fmt.Sprintf("%s-%.4x", full[:length], sha256.Sum256([]byte(full)))
	}
	many := name + "-" + s.id + "-" + s.id
	assert.ElementsMatch(t, []string{
		cut(53, name+"-"+hyphen), cut(53, name+"-"+dot), name + "-" + fits, cut(54, many+"-a"), cut(54, many+"-b"),
	}, s.requests())
}

func TestTwoClaimsNeverShareARequest(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.section("$", "One")
	s.section("b-$", "One")
	one, other := s.option("a", "$", ""), s.option("b", "b-$", "")
	s.allow("", one, other)
	first := s.claimNamed("a-b", "", one)
	request := &plugins.PluginRequest{ObjectMeta: s.meta("a-b-$")}
	s.awaitExists(request)
	version := request.ResourceVersion

	second := s.claimNamed("a", "", other)
	s.awaitCondition(second, "RequestsReady", "False Blocked: PluginRequest a-b-$ is controlled by CamundaClusterClaim a-b")
	s.read(t, request)
	assert.Equal(t, version, request.ResourceVersion)

	s.delete(first)
	s.await(request, func(c *assert.CollectT) { assert.Equal(c, "a", request.Spec.ClaimRef.Name) })
}

func TestARequestOfAnotherOwnerIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	key := s.option("key", "encryption-key", "")
	// The garbage collector does not know the owner's kind, so it leaves the request too.
	s.apply(`{apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRequest,
  metadata: {name: my-cluster-encryption-key, labels: {fleet.camunda.io/claim: my-cluster}, ownerReferences: [
    {apiVersion: fleet.camunda.io/v1alpha1, kind: CamundaManagementClusterClaim, name: my-cluster, uid: other, controller: true}]},
  spec: {section: encryption-key, registration: $-key, deletionPolicy: Delete,
    claimRef: {kind: CamundaManagementClusterClaim, name: my-cluster}, target: {kind: CamundaManagementCluster, name: my-cluster}}}`)
	claim := s.order("deletionPolicy: Orphan", s.existingStorage(), key)
	s.setReady(s.cluster(), "True", "Healthy", "ok")

	const blocked = "PluginRequest my-cluster-encryption-key is controlled by CamundaManagementClusterClaim my-cluster"
	s.awaitCondition(claim, "RequestsReady", "False Blocked: "+blocked)
	s.awaitCondition(claim, "Ready", "False Blocked: requests: "+blocked)
	s.delete(claim)
	s.awaitGone(claim)
	request := s.request("encryption-key")
	s.alive(request)
	assert.EqualValues(t, 1, request.Generation)
}
