package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
)

type statusWrite func(*celld.CelldStorageReservation)

func claimSeed(r *celld.CelldStorageReservation) {
	r.Status.Phase, r.Status.ExecutorID, r.Status.TargetFleetUID = celld.PhaseRunning, "executor-1", fleetUID
}

func capture(r *celld.CelldStorageReservation) {
	r.Status.Manifest = manifestOf(r.Spec.Initialization.Selection.Objects, "v1")
}

func askToCancel(r *celld.CelldStorageReservation) { r.Status.Canceled = true }

func end(phase celld.Phase) statusWrite {
	return func(r *celld.CelldStorageReservation) { r.Status.Phase, r.Status.Message = phase, "ended" }
}

func writeStatus(t *testing.T, r *celld.CelldStorageReservation, writes ...statusWrite) {
	t.Helper()
	for i, write := range writes {
		write(r)
		require.NoError(t, cluster.Client.Status().Update(t.Context(), r), "write %d", i+1)
	}
}

func TestEveryWriteOfARealExecutorIsAdmitted(t *testing.T) {
	t.Parallel()
	for name, writes := range map[string][]statusWrite{
		"success":                 {claimSeed, capture, end(celld.PhaseSucceeded)},
		"canceled before a claim": {askToCancel, end(celld.PhaseCanceled)},
		"canceled while running":  {claimSeed, askToCancel, end(celld.PhaseCanceled)},
		"canceled during capture": {claimSeed, askToCancel, capture, end(celld.PhaseCanceled)},
		"stopped at the deadline": {claimSeed, capture, end(celld.PhaseCanceled)},
		"failure":                 {claimSeed, end(celld.PhaseFailed)},
	} {
		for _, objects := range []int{1, 100} {
			t.Run(fmt.Sprintf("%s/%d objects", name, objects), func(t *testing.T) {
				r := newReservation(t, seed(objects))
				writeStatus(t, r, writes...)
				assert.NoError(t, patch(t, r, `{"metadata": {"annotations": {"celld.eric.dev/seed-gate": "open"}}}`))
			})
		}
	}
}

func TestNoSequenceOfStatusWritesBreaksASeed(t *testing.T) {
	t.Parallel()
	reached, refused := map[celld.Phase]int{}, 0
	for sequence := range uint64(40) {
		random := rand.New(rand.NewPCG(sequence, 0))
		stored := seed(2)
		create(t, stored)
		for step := range 20 {
			next := stored.DeepCopy()
			for range 1 + random.IntN(2) {
				randomWrite(random)(next)
			}
			if err := cluster.Client.Status().Update(t.Context(), next); err != nil {
				require.True(t, apierrors.IsInvalid(err), "got %v", err)
				refused++
				continue
			}
			requireSafeStep(t, stored, next, fmt.Sprintf("sequence %d, step %d", sequence, step))
			stored = next
		}
		reached[stored.Status.Phase]++
		release(t, stored)
	}

	// The properties say nothing unless the sequences get everywhere.
	for _, phase := range []celld.Phase{celld.PhaseSucceeded, celld.PhaseFailed, celld.PhaseCanceled} {
		assert.Positive(t, reached[phase], "no sequence ended as %s", phase)
	}
	assert.Positive(t, refused)
}

func randomWrite(random *rand.Rand) statusWrite {
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	// Half of the writes follow the protocol, or few sequences would get far.
	if random.IntN(2) == 0 {
		return []statusWrite{claimSeed, capture, end(celld.PhaseSucceeded)}[random.IntN(3)]
	}
	return func(r *celld.CelldStorageReservation) {
		status, objects := &r.Status, r.Spec.Initialization.Selection.Objects
		switch random.IntN(7) {
		case 0, 1:
			status.Phase = celld.Phase(pick("", "Pending", "Running", "Succeeded", "Failed", "Canceled"))
		case 2:
			status.ExecutorID = pick("", "executor-1", "executor-2")
		case 3:
			status.TargetFleetUID = pick("", fleetUID, "another-fleet")
		case 4:
			status.Canceled = !status.Canceled
		case 5:
			foreign := []celld.DurableObject{objects[0], {Class: "Other", ID: "other"}}
			status.Manifest = []*celld.Manifest{nil, manifestOf(objects, "v2"), manifestOf(objects[:1], "v1"), manifestOf(foreign, "v1")}[random.IntN(4)]
		default:
			*status = celld.ReservationStatus{}
		}
	}
}

func requireSafeStep(t *testing.T, stored, next *celld.CelldStorageReservation, where string) {
	t.Helper()
	before, after := stored.Status, next.Status
	if slices.Contains([]celld.Phase{celld.PhaseSucceeded, celld.PhaseFailed, celld.PhaseCanceled}, before.Phase) {
		require.Equal(t, before, after, "%s: a terminal result changed", where)
		return
	}
	if before.ExecutorID != "" {
		require.Equal(t, before.ExecutorID, after.ExecutorID, "%s: the executor changed", where)
	}
	if before.Manifest != nil {
		require.Equal(t, before.Manifest, after.Manifest, "%s: the manifest changed", where)
	}
	require.True(t, after.Canceled || !before.Canceled, "%s: a cancellation was taken back", where)
	if after.Phase != celld.PhaseSucceeded {
		return
	}
	require.False(t, after.Canceled, "%s: succeeded once canceled", where)
	require.Equal(t, celld.PhaseRunning, before.Phase, "%s: succeeded unclaimed", where)
	require.NotEmpty(t, before.ExecutorID, "%s: succeeded without an executor", where)
	require.NotNil(t, after.Manifest, "%s: succeeded without a manifest", where)
	var captured []celld.DurableObject
	for _, snapshot := range after.Manifest.Objects {
		captured = append(captured, snapshot.DurableObject)
	}
	require.ElementsMatch(t, next.Spec.Initialization.Selection.Objects, captured, "%s: succeeded without a full manifest", where)
}
