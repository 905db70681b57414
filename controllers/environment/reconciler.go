// Package environment keeps the status of each Environment.
package environment

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy/environment"
	"github.com/fleetgate/fleetgate/internal/policy/reference"
)

const (
	// byReference finds Environments by "<kind>/<name>" of what they name.
	byReference = "environment/reference"
	// byLabel finds the namespaces of an Environment.
	byLabel = "environment/label"
)

type reconciler struct {
	client client.Client
}

// +kubebuilder:rbac:groups=fleet.camunda.io,resources=environments,verbs=get;list;watch
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=environments/status,verbs=patch
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginregistrations;pluginsections,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusterpresets;elasticsearchclusterpresets;databaseserverpresets;camundareleases;camundaplatformconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch

// Setup adds the Environment reconciler to mgr.
func Setup(ctx context.Context, mgr manager.Manager) error {
	r := &reconciler{client: mgr.GetClient()}
	b := builder.ControllerManagedBy(mgr).
		For(&fleet.Environment{}).
		Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, namespace client.Object) []reconcile.Request {
			return requestsFor(labelOf(namespace))
		}), builder.WithPredicates(predicate.LabelChangedPredicate{}))

	comesOrGoes := builder.WithPredicates(predicate.Funcs{UpdateFunc: func(event.UpdateEvent) bool { return false }})
	for _, named := range []client.Object{
		&core.CamundaPlatformConfig{}, &core.CamundaRelease{},
		&core.CamundaClusterPreset{}, &core.ElasticsearchClusterPreset{}, &core.DatabaseServerPreset{},
		&plugins.PluginSection{}, &plugins.PluginRegistration{},
	} {
		kind, err := r.client.GroupVersionKindFor(named)
		if err != nil {
			return err
		}
		b = b.Watches(named, r.naming(kind.Kind), comesOrGoes)
	}
	return errors.Join(
		mgr.GetFieldIndexer().IndexField(ctx, &fleet.Environment{}, byReference, references),
		mgr.GetFieldIndexer().IndexField(ctx, &corev1.Namespace{}, byLabel, labelOf),
		b.Complete(reconcile.AsReconciler(r.client, r)),
	)
}

func (r *reconciler) Reconcile(ctx context.Context, env *fleet.Environment) (reconcile.Result, error) {
	in, err := gather.Environment(ctx, r.client, env)
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("read what the Environment names: %w", err)
	}
	var namespaces corev1.NamespaceList
	if err := r.client.List(ctx, &namespaces, client.MatchingFields{byLabel: env.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Result{}, fmt.Errorf("list the namespaces: %w", err)
	}
	ready := status.True(status.Ready, status.Healthy, "All checks passed")
	if failure := environment.Failure(in); failure != nil {
		ready = status.False(status.Ready, string(failure.Reason), failure.Message)
	}

	before := env.DeepCopy()
	env.Status.ObservedGeneration = env.Generation
	env.Status.Namespaces = int32(len(namespaces.Items))
	status.Set(&env.Status.Conditions, env.Generation, ready)
	return status.Result(0, status.Patch(ctx, r.client, before, env))
}

func labelOf(namespace client.Object) []string {
	if name := namespace.GetLabels()[fleet.LabelEnvironment]; name != "" {
		return []string{name}
	}
	return nil
}

func references(obj client.Object) []string {
	env, ok := obj.(*fleet.Environment)
	if !ok {
		return nil
	}
	var keys []string
	for _, named := range reference.OfEnvironment(env) {
		keys = append(keys, named.Kind+"/"+named.Name)
	}
	return keys
}

func (r *reconciler) naming(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		var list fleet.EnvironmentList
		if err := r.client.List(ctx, &list, client.MatchingFields{byReference: kind + "/" + obj.GetName()}, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot find the Environments that name an object", "kind", kind, "name", obj.GetName())
		}
		names := make([]string, len(list.Items))
		for i := range list.Items {
			names[i] = list.Items[i].Name
		}
		return requestsFor(names)
	})
}

func requestsFor(names []string) []reconcile.Request {
	requests := make([]reconcile.Request, len(names))
	for i, name := range names {
		requests[i].Name = name
	}
	return requests
}
