package reconcile_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
)

const claimedBySeeder = "phase: Running, executorID: seeder-1, targetFleetUID: uid"

// reserve asks for a seed, with a deadline that is so far ahead for the reconciler.
func (s site) reserve(name string, ahead time.Duration) *celld.CelldStorageReservation {
	s.Helper()
	s.apply(fmt.Sprintf(`{apiVersion: celld.eric.dev/v1alpha1, kind: CelldStorageReservation, metadata: {name: $-%[1]s}, spec: {
  bucket: $, prefix: %[1]s, fleetNamespace: shop, fleetName: preview, fleetUID: uid, specHash: hash, initialization: {
    deadline: %[2]q, executor: seeder, sourceFleet: {name: main, namespace: shop, uid: main},
    selection: {source: main, objects: [{class: Cart, id: a}]},
    target: {fleetName: preview, previewName: preview, previewUID: preview, previewFleetRef: {name: main, uid: main}, storageURL: "s3://$/%[1]s"}}}}`,
		name, clockAhead{}.Now().Add(ahead).UTC().Format(time.RFC3339)))
	reservation := &celld.CelldStorageReservation{ObjectMeta: s.global("$-" + name)}
	s.read(s, reservation)
	return reservation
}

func (s site) awaitCanceled(reservation *celld.CelldStorageReservation) {
	s.Helper()
	s.await(reservation, func(c *assert.CollectT) {
		assert.Equal(c, celld.PhaseCanceled, reservation.Status.Phase)
		assert.True(c, reservation.Status.Canceled)
	})
}

func overdueReservations(t require.TestingT) (names []string) {
	families, err := metrics.Registry.Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if family.GetName() == "fleetgate_reservation_overdue" && metric.GetGauge().GetValue() == 1 {
				names = append(names, metric.GetLabel()[0].GetValue())
			}
		}
	}
	return names
}

func TestAnUnclaimedSeedIsCanceledAtItsDeadline(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	waiting, late := s.reserve("waiting", time.Hour), s.reserve("late", 2*time.Second)
	s.awaitCanceled(late)
	s.awaitReconciled(operator, "celldstoragereservation /$-waiting")
	assert.Empty(t, operator.writesTo(waiting.Name))

	s.patchStatus(waiting, "{canceled: true}")
	s.awaitCanceled(waiting)
}

func TestARunningSeedIsReportedAndNeverEnded(t *testing.T) {
	s := emptySite(t)
	var overdue, canceled *celld.CelldStorageReservation
	operator.whileStopped(func() {
		overdue, canceled = s.reserve("overdue", 2*time.Second), s.reserve("canceled", time.Hour)
		s.patchStatus(overdue, "{"+claimedBySeeder+"}")
		s.patchStatus(canceled, "{"+claimedBySeeder+"}")
		s.patchStatus(canceled, "{canceled: true}")
	})
	s.awaitEvents(overdue, fmt.Sprintf(`SeedOverdue: The seed is still Running after its deadline %s. Only its executor "seeder-1" can end it`,
		overdue.Spec.Initialization.Deadline.UTC().Format(time.RFC3339)))
	assert.Equal(t, []string{overdue.Name}, overdueReservations(t))
	s.awaitReconciled(operator, "celldstoragereservation /$-canceled", "celldstoragereservation /$-overdue")
	assert.Empty(t, operator.writesTo("celldstoragereservations/"+s.id))

	s.patchStatus(overdue, "{phase: Failed}")
	s.await(overdue, func(c *assert.CollectT) { assert.Empty(c, overdueReservations(c)) })
}
