package reconcile_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// backUp settles a claim whose Environment defaults to Orphan, and returns its family as JSON, with $ for the site.
func backUp(t *testing.T) []string {
	t.Helper()
	s := newSite(t)
	s.awaitCondition(s.orderMuch("deletionPolicy: Orphan"), "Ready", clusterCreated)
	var saved []string
	for _, obj := range s.family(t) {
		text, err := obj.MarshalJSON()
		require.NoError(t, err)
		saved = append(saved, strings.ReplaceAll(string(text), s.id, "$"))
	}
	return saved
}

// restore creates the saved objects in a random order, without status, owners
// or UIDs, under an Environment that now defaults to Delete. It skips what exists.
func (s site) restore(seed uint64, saved []string) (uids map[*unstructured.Unstructured]types.UID) {
	s.Helper()
	s.allow("", s.orderable()...)
	uids = map[*unstructured.Unstructured]types.UID{}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(saved)) {
		obj := &unstructured.Unstructured{}
		require.NoError(s, obj.UnmarshalJSON([]byte(s.expand(saved[i]))))
		delete(obj.Object, "status")
		for _, field := range []string{"uid", "resourceVersion", "ownerReferences", "managedFields"} {
			unstructured.RemoveNestedField(obj.Object, "metadata", field)
		}
		if err := cluster.Client.Create(s.Context(), obj); !apierrors.IsAlreadyExists(err) {
			require.NoError(s, err)
			uids[obj] = obj.GetUID()
		}
	}
	return uids
}

// runDocumented runs the shell block under a heading of the page on restores, with $saved as a file of that text.
func (s site) runDocumented(heading, saved string) {
	s.Helper()
	page, err := os.ReadFile("../../docs/backup-and-restore.md")
	require.NoError(s, err)
	block := regexp.MustCompile("(?s)## " + heading + "\n.*?```sh\n(.*?)```").FindSubmatch(page)
	require.NotNil(s, block)
	file := filepath.Join(s.TempDir(), "saved.json")
	require.NoError(s, os.WriteFile(file, []byte(saved), 0o600))
	var output strings.Builder
	status, err := cluster.Exec(s.Context(), []string{"env", "saved=" + file, "sh", "-euc", string(block[1])}, nil, &output, &output)
	require.NoError(s, err)
	require.Zero(s, status, output.String())
}

func TestARestoreDeletesAndDuplicatesNothing(t *testing.T) {
	t.Parallel()
	saved := backUp(t)
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			uids := s.restore(seed, saved)
			claim := &fleet.CamundaClusterClaim{ObjectMeta: s.meta("my-cluster")}
			s.awaitCondition(claim, "RequestsReady", "True Healthy: Every request with a slot reports its outputs")
			s.awaitConditionLike(claim, "PolicyKept", "^False RecordedAnew: The recorded policy was lost")
			s.awaitEvents(claim, "PolicyLost: The recorded policy was lost, as in a restore without status. Today's policy judges the claim")

			for obj, uid := range uids {
				s.await(obj, func(c *assert.CollectT) {
					assert.True(c, obj.GetKind() == "CamundaClusterClaim" || metav1.GetControllerOf(obj) != nil, "%s has no owner", obj.GetName())
				})
				assert.Equal(t, uid, obj.GetUID())
			}
			assert.Len(t, s.family(t), len(saved))

			s.delete(claim)
			s.awaitGone(claim)
			s.alive(s.elasticsearch())
		})
	}
}

func TestAdoptedRequestsKeepOrphanWhenTheClaimComesFromGit(t *testing.T) {
	t.Parallel()
	saved, s := backUp(t), newSite(t)
	require.Contains(t, saved[0], `"resolvedPolicy"`)
	s.restore(0, saved[1:])
	request := s.request("secondary-storage")
	// The plugin's answer shows that the reconciler's cache holds the request.
	s.awaitCondition(request, "OutputsReady", published)

	claim := s.claim("", s.orderable()...)
	s.await(request, func(c *assert.CollectT) { assert.True(c, metav1.IsControlledBy(request, claim)) })
	assert.Equal(t, plugins.DeletionPolicyOrphan, request.Spec.DeletionPolicy)
	s.awaitConditionLike(claim, "PolicyKept", "^False RecordedAnew")
	assert.Equal(t, plugins.DeletionPolicyOrphan, claim.Status.ResolvedPolicy.DeletionPolicy)
}

func TestTheDocumentedRecoveryOfAClaim(t *testing.T) {
	t.Parallel()
	saved, s := backUp(t), newSite(t)
	s.allow("")
	claim := &fleet.CamundaClusterClaim{}
	s.decode(saved[0], claim)
	want := claim.Status.ResolvedPolicy
	claim.UID, claim.ResourceVersion, claim.ManagedFields = "", "", nil
	s.orderable()
	s.create(claim)
	s.awaitConditionLike(claim, "Ready", "^False NotAllowed")
	s.awaitConditionLike(claim, "PolicyKept", "^False PolicyLost")

	s.runDocumented("Put a claim's policy back", s.expand(saved[0]))
	s.awaitExists(s.cluster())
	s.awaitCondition(claim, "Ready", clusterCreated)
	assert.Equal(t, want, claim.Status.ResolvedPolicy)
	assert.Len(t, claim.Status.Conditions, 3, "PolicyKept is gone")
}

func TestTheDocumentedRecoveryOfAReservation(t *testing.T) {
	t.Parallel()
	for name, status := range map[string]string{
		"succeeded": "{phase: Succeeded, executorID: one, targetFleetUID: uid, manifest: {objects: [" +
			"{class: Cart, id: a, snapshotID: s, sourceVersion: v, digest: " + strings.Repeat("f", 64) + "}]}}",
		"canceled-running":   `{phase: Canceled, canceled: true, executorID: one, targetFleetUID: uid, message: "it's \"over\""}`,
		"canceled-unclaimed": "{phase: Canceled, canceled: true}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := emptySite(t)
			restored := s.reserve(name, -24*time.Hour)
			s.awaitReconciled(operator, "celldstoragereservation /"+restored.Name)
			require.Empty(t, operator.writesTo(restored.Name), "a restored reservation is not canceled")

			saved := restored.DeepCopy()
			s.decode(status, &saved.Status)
			s.runDocumented("Put a reservation's status back", s.dump(saved))
			s.read(t, restored)
			assert.Equal(t, saved.Status, restored.Status)
			assert.Empty(t, restored.Annotations)
		})
	}
}

func (s site) dump(reservation *celld.CelldStorageReservation) string {
	s.Helper()
	reservation.SetGroupVersionKind(s.untyped(reservation).GroupVersionKind())
	text, err := json.Marshal(reservation)
	require.NoError(s, err)
	return string(text)
}
