// Package reservation cancels the seed requests that no executor will claim,
// and reports those that run past their deadline.
package reservation

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/status"
	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/reservation"
)

// longestWait bounds the error of a timer against the wall clock.
const longestWait = time.Hour

var overdueGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "fleetgate_reservation_overdue",
	Help: "1 for each reservation whose seed is still Running after its deadline.",
}, []string{"reservation"})

type reconciler struct {
	client client.Client
	events events.EventRecorder
	clock  clock.PassiveClock
	// reported holds the names of the overdue reservations that have had their Event.
	reported sync.Map
}

// +kubebuilder:rbac:groups=celld.eric.dev,resources=celldstoragereservations,verbs=get;list;watch
// +kubebuilder:rbac:groups=celld.eric.dev,resources=celldstoragereservations/status,verbs=patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds the reservation reconciler to mgr.
func Setup(mgr manager.Manager, clock clock.PassiveClock) error {
	return builder.ControllerManagedBy(mgr).
		For(&celld.CelldStorageReservation{}).
		Complete(&reconciler{client: mgr.GetClient(), events: mgr.GetEventRecorder("fleetgate"), clock: clock})
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	var stored celld.CelldStorageReservation
	if err := r.client.Get(ctx, req.NamespacedName, &stored); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	now := r.clock.Now()
	late, running := reservation.PastDeadline(&stored, now), stored.Status.Phase == celld.PhaseRunning
	r.reportOverdue(req.Name, &stored, running && late)

	// A restored reservation has lost its status, which may have been any.
	waiting := reservation.Unclaimed(&stored) && !reservation.Restored(&stored)
	switch {
	case waiting && (late || stored.Status.Canceled):
		return status.Result(0, r.cancel(ctx, &stored))
	case (waiting || running) && !late && stored.Spec.Initialization != nil:
		return reconcile.Result{RequeueAfter: min(stored.Spec.Initialization.Deadline.Sub(now), longestWait) + time.Millisecond}, nil
	}
	return reconcile.Result{}, nil
}

// cancel loses to an executor that claims the request first, since both write with a resource version.
func (r *reconciler) cancel(ctx context.Context, stored *celld.CelldStorageReservation) error {
	before := stored.DeepCopy()
	stored.Status.Canceled = true
	stored.Status.Phase = celld.PhaseCanceled
	stored.Status.Message = "Canceled before executor claim"
	return status.Patch(ctx, r.client, before, stored)
}

// reportOverdue never writes to the reservation: a conflict would strand its executor.
func (r *reconciler) reportOverdue(name string, stored *celld.CelldStorageReservation, overdue bool) {
	if !overdue {
		r.reported.Delete(name)
		overdueGauge.DeleteLabelValues(name)
		return
	}
	overdueGauge.WithLabelValues(name).Set(1)
	if _, again := r.reported.LoadOrStore(name, true); !again {
		r.events.Eventf(stored, nil, corev1.EventTypeWarning, "SeedOverdue", "CheckDeadline",
			"The seed is still Running after its deadline %s. Only its executor %q can end it",
			stored.Spec.Initialization.Deadline.UTC().Format(time.RFC3339), stored.Status.ExecutorID)
	}
}
