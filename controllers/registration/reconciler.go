// Package registration keeps the condition Accepted of each PluginRegistration.
package registration

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy/registration"
)

const bySection = "registration/section"

type reconciler struct {
	client          client.Client
	operatorVersion string
}

// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginregistrations;pluginsections,verbs=get;list;watch
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginregistrations/status,verbs=patch

// Setup adds the registration reconciler to mgr.
func Setup(ctx context.Context, mgr manager.Manager, operatorVersion string) error {
	r := &reconciler{client: mgr.GetClient(), operatorVersion: operatorVersion}
	specChanged := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	return errors.Join(
		mgr.GetFieldIndexer().IndexField(ctx, &plugins.PluginRegistration{}, bySection, sectionsOf),
		builder.ControllerManagedBy(mgr).
			For(&plugins.PluginRegistration{}).
			// An update maps both versions, so a section that was left counts too.
			Watches(&plugins.PluginRegistration{}, handler.EnqueueRequestsFromMapFunc(r.sharingSections), specChanged).
			Watches(&plugins.PluginSection{}, handler.EnqueueRequestsFromMapFunc(r.sharingSections), specChanged).
			Complete(reconcile.AsReconciler(r.client, r)),
	)
}

func (r *reconciler) Reconcile(ctx context.Context, reg *plugins.PluginRegistration) (reconcile.Result, error) {
	in, err := gather.Registration(ctx, r.client, reg, r.operatorVersion)
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("read the sections: %w", err)
	}
	accepted := status.True(plugins.ConditionAccepted, status.Healthy, "All checks passed")
	if violations := registration.Acceptance(in); len(violations) > 0 {
		accepted = status.False(plugins.ConditionAccepted, string(violations[0].Reason), violations[0].Message)
	}
	before := reg.DeepCopy()
	reg.Status.ObservedGeneration = reg.Generation
	status.Set(&reg.Status.Conditions, reg.Generation, accepted)
	return status.Result(0, status.Patch(ctx, r.client, before, reg))
}

// sectionsOf returns the sections of a registration, or a section itself.
func sectionsOf(obj client.Object) []string {
	if reg, ok := obj.(*plugins.PluginRegistration); ok {
		return reg.Spec.Sections
	}
	return []string{obj.GetName()}
}

func (r *reconciler) sharingSections(ctx context.Context, obj client.Object) []reconcile.Request {
	var found []reconcile.Request
	for _, section := range sectionsOf(obj) {
		var list plugins.PluginRegistrationList
		if err := r.client.List(ctx, &list, client.MatchingFields{bySection: section}, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot find the registrations of a section", "section", section)
		}
		for i := range list.Items {
			found = append(found, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
		}
	}
	return found
}
