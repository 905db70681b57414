// Package cluster runs CamundaClusters: it renders their workloads from the
// merged spec and the contracts that it names, and reports their health. It
// knows nothing of claims, backups or any other feature.
package cluster

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// recheckDelay bounds the wait for what no watch sees: other people's ServiceAccounts and workloads.
const recheckDelay = 30 * time.Second

type reconciler struct {
	client  client.Client
	live    client.Reader
	writer  owned.Writer
	secrets *secrets.Tracker
	events  events.EventRecorder
	grace   status.Grace
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	secrets := newSecretSet(r.secrets.Begin(req))
	cluster := &core.CamundaCluster{}
	if err := r.client.Get(ctx, req.NamespacedName, cluster); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if cluster.Spec.Pause || cluster.DeletionTimestamp != nil {
		return reconcile.Result{}, nil
	}
	existing, err := r.readStored(ctx, cluster)
	if err != nil {
		return reconcile.Result{}, err
	}

	out := outcome{stored: existing, stopped: suspension(cluster) != nil}
	out.failure = r.converge(ctx, cluster, secrets, &out)
	if out.applied == nil && out.stopped {
		if err := r.scaleToZero(ctx, cluster, out.stored); err != nil {
			out.failure = err
		}
	}
	if apierrors.IsConflict(out.failure) {
		return status.Result(0, out.failure)
	}

	before := cluster.DeepCopy()
	requeueAfter := report(cluster, out, r.grace)
	switch err := status.Patch(ctx, r.client, before, cluster); {
	case err != nil || out.failure == nil:
		return status.Result(requeueAfter, err)
	case failureReason(out.failure) == status.Error:
		return reconcile.Result{}, out.failure
	}
	return reconcile.Result{RequeueAfter: status.Soonest(requeueAfter, recheckDelay)}, nil
}
