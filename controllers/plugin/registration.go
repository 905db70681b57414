package plugin

import (
	"cmp"
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const healthInterval = time.Minute

// Register writes a plugin's registration by server-side apply, with its name
// as the field manager. Fields of other writers stay.
func Register(ctx context.Context, c client.Client, registration *plugins.PluginRegistration) error {
	return owned.Writer{Client: c, FieldManager: registration.Name}.Apply(ctx, nil, registration.DeepCopy())
}

// readiness keeps the Ready condition of the plugin's registration.
type readiness struct {
	client client.Client
	plugin Plugin
}

func setupReadiness(mgr manager.Manager, p Plugin) error {
	return builder.ControllerManagedBy(mgr).
		Named("plugin-health-"+p.Registration).
		For(&plugins.PluginRegistration{}, builder.WithPredicates(named(p.Registration))).
		Complete(reconcile.AsReconciler(mgr.GetClient(), &readiness{client: mgr.GetClient(), plugin: p}))
}

func named(name string) predicate.Predicate {
	return predicate.NewPredicateFuncs(func(obj client.Object) bool { return obj.GetName() == name })
}

func (r *readiness) Reconcile(ctx context.Context, registration *plugins.PluginRegistration) (reconcile.Result, error) {
	ready := status.True(status.Ready, status.Healthy, cmp.Or(r.plugin.ReadyMessage, "The plugin serves the requests of this registration"))
	var again time.Duration
	if r.plugin.Health != nil {
		again = healthInterval
		if err := r.plugin.Health(ctx); err != nil {
			ready = asProblem(err).condition(status.Ready)
		}
	}
	before := registration.DeepCopy()
	registration.Status.ObservedGeneration = registration.Generation
	status.Set(&registration.Status.Conditions, registration.Generation, ready)
	return status.Result(again, status.Patch(ctx, r.client, before, registration))
}
