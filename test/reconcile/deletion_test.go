package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const waitsFor = "False Deleting: The claim is deleted after these objects are gone: "

var foreground = client.PropagationPolicy(metav1.DeletePropagationForeground)

// deletions are the ways in which a claim goes. Each returns once Kubernetes' collector has had its turn.
var deletions = map[string]func(site, *fleet.CamundaClusterClaim){
	"background": func(s site, claim *fleet.CamundaClusterClaim) { s.delete(claim) },
	"foreground": site.deleteInForeground,
	"namespace": func(s site, _ *fleet.CamundaClusterClaim) {
		namespace := s.namespace()
		s.delete(namespace)
		s.await(namespace, func(c *assert.CollectT) { assert.NotEmpty(c, namespace.Status.Conditions) })
	},
}

func (s site) deleteInForeground(claim *fleet.CamundaClusterClaim) {
	s.Helper()
	witness := &corev1.ConfigMap{ObjectMeta: s.meta("witness")}
	witness.OwnerReferences = []metav1.OwnerReference{controllerRef(claim)}
	s.create(witness)
	s.delete(claim, foreground)
	s.awaitGone(witness)
}

func controllerRef(claim *fleet.CamundaClusterClaim) metav1.OwnerReference {
	return *metav1.NewControllerRef(claim, fleet.GroupVersion.WithKind("CamundaClusterClaim"))
}

func TestDeleteRemovesAllThatTheClaimControls(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.newElasticsearch(), s.option("key", "encryption-key", ""))
	s.awaitCondition(claim, "Ready", clusterCreated)
	s.apply(`
{apiVersion: core.camunda.io/v1, kind: BackupSchedule, metadata: {name: my-cluster-backups}, spec: {clusterRef: {name: my-cluster}, schedule: "0 3 * * *"}}
---
{apiVersion: core.camunda.io/v1, kind: CamundaOptimize, metadata: {name: my-cluster-optimize}, spec: {clusterRef: {name: my-cluster}, version: 8.9.0, managementAuthRef: auth}}`)
	backups, optimize := &core.BackupSchedule{ObjectMeta: s.meta("my-cluster-backups")}, &core.CamundaOptimize{ObjectMeta: s.meta("my-cluster-optimize")}
	for _, attachment := range []client.Object{backups, optimize} {
		s.patch(attachment, "{metadata: {ownerReferences: [{apiVersion: fleet.camunda.io/v1alpha1, kind: CamundaClusterClaim, name: my-cluster, controller: true, uid: "+string(claim.UID)+"}]}}")
	}
	releaseOptimize, releaseKey := s.hold(optimize), s.hold(s.request("encryption-key"))

	s.delete(claim)
	s.awaitCondition(claim, "Ready", waitsFor+"CamundaOptimize my-cluster-optimize, PluginRequest my-cluster-encryption-key")
	s.absent(s.cluster(), s.elasticsearch(), backups)
	releaseOptimize()
	s.awaitCondition(claim, "Ready", waitsFor+"PluginRequest my-cluster-encryption-key")
	assert.EqualValues(t, 2, claim.Status.ObservedGeneration)
	assert.True(t, isTrue(claim, "RequestsReady"), "the other conditions keep their last value")

	s.delete(s.environment())
	releaseKey()
	s.awaitGone(claim)
}

func TestWhatAUserCreatedUnderTheClaimsNamesStays(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.apply(`
{apiVersion: core.camunda.io/v1, kind: BackupSchedule, metadata: {name: my-cluster-backups}, spec: {clusterRef: {name: my-cluster}, schedule: "0 3 * * *"}}
---
{apiVersion: core.camunda.io/v1, kind: CamundaCluster, metadata: {name: my-cluster}, spec: {platformConfigRef: $, storageRef: theirs}}`)
	claim := s.order("", s.existingStorage())
	s.awaitConditionLike(claim, "ClusterReady", "^False Blocked")
	s.delete(claim)
	s.awaitGone(claim)
	s.alive(s.cluster(), &core.BackupSchedule{ObjectMeta: s.meta("my-cluster-backups")})
}

func TestThePluginSeesTheLatestPolicy(t *testing.T) {
	t.Parallel()
	for name, remove := range deletions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			claim, request := s.order("", s.option("a", "access", "")), s.request("access")
			release := s.hold(request)
			// A claim that fails its check passes nothing on, so the deletion overtakes the change.
			s.delete(s.environment())
			s.awaitConditionLike(claim, "Ready", "^False UnknownEnvironment")
			s.patch(claim, "{spec: {deletionPolicy: Orphan}}")

			remove(s, claim)
			s.awaitDeleting(request)
			assert.Equal(t, plugins.DeletionPolicyOrphan, request.Spec.DeletionPolicy)
			release()
			s.awaitGone(request, claim)
		})
	}
}

func TestOrphanStopsAtAnOptionThatDoesNotSupportIt(t *testing.T) {
	t.Parallel()
	for name, remove := range deletions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			claim := s.order("", s.option("storage", "secondary-storage", ""), s.option("a", "access", "deletionPolicies: [Delete]"))
			s.publish("secondary-storage", "{secondaryStorageConfig: storage}")
			s.publish("access", "{}")
			s.awaitCondition(claim, "Ready", clusterCreated)
			s.patch(claim, "{spec: {deletionPolicy: Orphan}}")

			remove(s, claim)
			s.awaitDeleting(claim)
			s.awaitCondition(claim, "Ready", "False "+orphanUnsupported+"; set spec.deletionPolicy: Delete")
			s.alive(s.cluster(), s.request("secondary-storage"), s.request("access"))

			s.patch(claim, "{spec: {deletionPolicy: Delete}}")
			s.awaitGone(claim)
			s.absent(s.cluster(), s.request("secondary-storage"), s.request("access"))
		})
	}
}

func TestOrphanStopsAtAnOptionThatIsGone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("deletionPolicy: Orphan", s.option("a", "access", ""))
	s.awaitPassed(claim)
	s.delete(s.registration("$-a"))
	s.awaitConditionLike(claim, "Ready", "^False InvalidReference")
	s.delete(claim)
	s.awaitCondition(claim, "Ready", "False NotAllowed: the deletion policy is Orphan, and the claim cannot tell that these registrations "+
		`support it, because they do not exist: PluginRegistration "$-a" of section "access"; install them again, or set spec.deletionPolicy: Delete`)
	s.alive(s.request("access"))
	s.option("a", "access", "")
	s.awaitGone(claim)
}

func TestOrphanSetJustBeforeAForegroundDeletionLosesNothing(t *testing.T) {
	s := newSite(t)
	claim, storage := s.order("", s.newElasticsearch()), s.elasticsearch()
	s.awaitCondition(claim, "Ready", clusterCreated)
	operator.whileStopped(func() {
		s.patch(claim, "{spec: {deletionPolicy: Orphan}}")
		s.deleteInForeground(claim)
	})
	s.awaitGone(claim)
	s.absent(s.cluster(), s.request("secondary-storage"))
	s.alive(storage)
	assert.Empty(t, storage.OwnerReferences)

	kept := storage.UID
	s.awaitCondition(s.claim("", s.newElasticsearch()), "Ready", clusterCreated)
	s.read(t, storage)
	assert.Equal(t, kept, storage.UID)
	assert.Len(t, storage.OwnerReferences, 1, "a new claim of that name takes it up again")
}

func TestCascadeOrphanKeepsTheChildren(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.newElasticsearch())
	s.awaitCondition(claim, "Ready", clusterCreated)
	s.delete(claim, client.PropagationPolicy(metav1.DeletePropagationOrphan))
	s.awaitGone(claim)
	made := s.cluster()
	s.alive(made, s.request("secondary-storage"), s.elasticsearch())
	assert.Empty(t, made.OwnerReferences)
}

func TestChildrenOfAClaimWithoutItsFinalizerAreCollected(t *testing.T) {
	s := newSite(t)
	claim := s.order("deletionPolicy: Orphan", s.newElasticsearch())
	s.awaitCondition(claim, "Ready", clusterCreated)
	operator.whileStopped(func() {
		s.patch(claim, "{metadata: {finalizers: null}}")
		s.delete(claim)
	})
	s.awaitGone(s.cluster(), s.request("secondary-storage"))
	s.alive(s.elasticsearch())
}
