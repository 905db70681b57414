// Package claim turns each CamundaClusterClaim into its requests and its
// cluster, and takes them away again.
package claim

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/stale"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/plan"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

type reconciler struct {
	client client.Client
	live   client.Reader
	writer owned.Writer
	events events.EventRecorder
	stale  stale.Versions
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	return status.Result(0, r.reconcile(ctx, req.NamespacedName))
}

func (r *reconciler) reconcile(ctx context.Context, key client.ObjectKey) error {
	owner := &fleet.CamundaClusterClaim{}
	if err := r.client.Get(ctx, key, owner); apierrors.IsNotFound(err) {
		r.stale.Forget(key)
		owner = nil
	} else if err != nil {
		return err
	}
	if owner != nil && r.stale.Has(owner) {
		return nil
	}

	family, err := r.cachedChildren(ctx, key)
	if err != nil {
		return err
	}
	// Settling a stray changes it, and that brings the next turn.
	if strays := family.strays(key.Name, owner); len(strays) > 0 {
		return r.settleStrays(ctx, key, strays)
	}
	switch {
	case owner == nil:
		return nil
	case owner.DeletionTimestamp != nil:
		return r.finalize(ctx, owner)
	}

	if err := r.noteLostPolicy(ctx, owner, family); err != nil {
		return err
	}
	in, err := gather.Claim(ctx, r.client, owner)
	if err != nil {
		return fmt.Errorf("read what the claim names: %w", err)
	}
	if in.NamespaceUnknown {
		return nil // The cache is behind, and the namespace's own event brings the next turn.
	}
	in.Previous, in.RunningVersion = plan.Parameters(owner, family.requests), plan.RunningVersion(owner, family.cluster)
	checked := claim.Check(ctx, in)
	if failure := checked.Failure; failure != nil {
		message := failure.Message
		if c := family.cluster; c != nil && plan.Owns(owner, c) && c.Spec.Suspend != owner.Spec.Suspend {
			message += "; until that is fixed, spec.suspend does not reach the cluster"
		}
		return r.report(ctx, owner, func(s *fleet.ClaimStatus) {
			s.ObservedGeneration = owner.Generation
			status.Set(&s.Conditions, owner.Generation, status.False(status.Ready, string(failure.Reason), message))
		})
	}
	if owner.Status.ResolvedPolicy == nil {
		// The next turn works from the policy as it was stored.
		return r.recordPolicy(ctx, in, checked.Policy, family)
	}
	if err := r.mark(ctx, owner, owner.Status.ResolvedPolicy); err != nil {
		return err
	}
	if family.hasOwnerless(owner) {
		if err := r.confirmAlive(ctx, owner); err != nil {
			return err
		}
	}
	return r.provision(ctx, in, checked, family)
}

// report edits the claim's status, and writes it if that changed it.
func (r *reconciler) report(ctx context.Context, owner *fleet.CamundaClusterClaim, edit func(*fleet.ClaimStatus)) error {
	before := owner.DeepCopy()
	edit(&owner.Status)
	return r.stale.Write(owner, func() error { return status.Patch(ctx, r.client, before, owner) })
}

// confirmAlive guards an adoption. A child also loses its owner when the claim
// is deleted with --cascade=orphan, which the cache may not show yet.
func (r *reconciler) confirmAlive(ctx context.Context, cached *fleet.CamundaClusterClaim) error {
	var owner fleet.CamundaClusterClaim
	if err := r.live.Get(ctx, client.ObjectKeyFromObject(cached), &owner); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("confirm the claim: %w", err)
	}
	if owner.UID != cached.UID || owner.DeletionTimestamp != nil {
		claims := fleet.GroupVersion.WithResource("camundaclusterclaims").GroupResource()
		return apierrors.NewConflict(claims, cached.Name, errors.New("the claim was deleted"))
	}
	return nil
}
