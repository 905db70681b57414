// Package eventobserver puts EventObservers into effect: it subscribes to the
// Events that they declare and writes each match to its primaries.
package eventobserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/status"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/dispatch"
)

// Neither discovery nor authorization can be watched, so both are asked again.
const (
	recheckReady   = 30 * time.Second
	recheckUnready = 3 * time.Second
)

type reconciler struct {
	client     client.Client
	kinds      *kinds
	dispatcher *dispatch.Dispatcher
}

// entry is the state of one name in spec.crds.
type entry struct {
	name       string
	checkpoint v1alpha1.Checkpoint
	// problem says why Events do not reach the kind.
	problem    error
	catchingUp bool
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	observer := &v1alpha1.EventObserver{}
	err := r.client.Get(ctx, req.NamespacedName, observer)
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, fmt.Errorf("read EventObserver: %w", err)
	}
	gone := apierrors.IsNotFound(err) || !observer.DeletionTimestamp.IsZero()
	r.dispatcher.Unsubscribe(func(id dispatch.ID) bool {
		_, declared := observer.Spec.CRDs[id.Entry]
		return id.Observer == req.Name && (gone || id.ObserverUID != observer.UID || !declared)
	})
	if gone {
		return reconcile.Result{}, nil
	}

	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(observer.Spec.CRDs)) {
		entries = append(entries, r.subscribe(ctx, observer, name))
	}
	if slices.ContainsFunc(entries, func(e entry) bool { return e.catchingUp }) {
		// The dispatcher reports back. Saying nothing until then keeps Ready from flapping on a restart.
		return reconcile.Result{RequeueAfter: recheckUnready}, nil
	}

	before := observer.DeepCopy()
	recheck := recheckUnready
	if ready := report(observer, entries); ready.Status == metav1.ConditionTrue {
		recheck = recheckReady
	}
	return status.Result(recheck, status.Patch(ctx, r.client, before, observer))
}

func (r *reconciler) subscribe(ctx context.Context, observer *v1alpha1.EventObserver, name string) entry {
	id := dispatch.ID{Observer: observer.Name, ObserverUID: observer.UID, Entry: name}
	observed := observer.Spec.CRDs[name]
	e := entry{name: name, checkpoint: startingPoint(observer, name)}

	kind, err := r.kinds.resolve(ctx, observed.APITypes)
	if err == nil {
		r.dispatcher.Subscribe(id, dispatch.Subscription{
			Kind:         kind,
			Declarations: observed.OperatorBox.Observe.Events,
			From:         e.checkpoint,
			DeclaredAt:   observer.ResourceVersion,
		})
	}
	state, subscribed := r.dispatcher.State(id)
	if subscribed {
		e.checkpoint = state.Checkpoint
	}

	switch {
	case err != nil:
		e.problem = err
		if _, lasting := errors.AsType[*unusableKindError](err); lasting {
			// It resumes at its checkpoint once it heals.
			r.dispatcher.Unsubscribe(func(other dispatch.ID) bool { return other == id })
		}
	case state.Err != nil:
		e.problem = state.Err
	default:
		e.catchingUp = !state.Live
	}
	return e
}

// startingPoint returns the entry's stored checkpoint or else, by the API
// server's clock, when the entry was declared.
func startingPoint(observer *v1alpha1.EventObserver, name string) v1alpha1.Checkpoint {
	if checkpoint, ok := observer.Status.Checkpoints[name]; ok {
		return checkpoint
	}
	declared := observer.CreationTimestamp
	if observer.Status.ObservedGeneration == 0 {
		return v1alpha1.Checkpoint{Time: declared}
	}
	for _, write := range observer.ManagedFields {
		if write.Subresource == "" && declared.Before(write.Time) {
			declared = *write.Time
		}
	}
	return v1alpha1.Checkpoint{Time: declared}
}
