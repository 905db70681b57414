package claim

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// settleStrays does the garbage collector's work, from which it is held off,
// for the children of a claim whose finalizer was removed by hand. If a new
// claim has the name, they are handed to it.
func (r *reconciler) settleStrays(ctx context.Context, key client.ObjectKey, strays []client.Object) error {
	var successor fleet.CamundaClusterClaim
	if err := r.live.Get(ctx, key, &successor); err != nil {
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("confirm that the claim is gone: %w", err)
		}
		return r.collect(ctx, strays)
	}
	for _, stray := range strays {
		if metav1.IsControlledBy(stray, &successor) {
			continue // Only the cache is behind.
		}
		if err := owned.Disown(ctx, r.client, stray); err != nil {
			return fmt.Errorf("hand over %s: %w", r.describe(stray), err)
		}
	}
	return nil
}

// collect deletes children by the policy that they carry. A request whose
// plugin might ignore its Orphan only loses its owner.
func (r *reconciler) collect(ctx context.Context, strays []client.Object) error {
	for _, stray := range strays {
		settle := owned.DeleteUnchanged
		if request, ok := stray.(*plugins.PluginRequest); ok && request.Spec.DeletionPolicy == plugins.DeletionPolicyOrphan {
			var registration plugins.PluginRegistration
			if err := r.client.Get(ctx, client.ObjectKey{Name: request.Spec.Registration}, &registration); client.IgnoreNotFound(err) != nil {
				return err
			}
			if !slices.Contains(registration.Spec.DeletionPolicies, plugins.DeletionPolicyOrphan) {
				settle = owned.Disown
			}
		}
		if err := settle(ctx, r.client, stray); err != nil {
			return fmt.Errorf("collect %s: %w", r.describe(stray), err)
		}
	}
	return nil
}
