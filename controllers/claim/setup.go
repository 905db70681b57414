package claim

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/plan"
)

const workers = 8

// +kubebuilder:rbac:groups=fleet.camunda.io,resources=camundaclusterclaims,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=camundaclusterclaims/status,verbs=patch
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=camundaclusterclaims/finalizers,verbs=update
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=environments,verbs=get;list;watch;manage
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginsections;pluginregistrations,verbs=get;list;watch
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginrequests,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusters,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaoptimizes;backupschedules,verbs=get;list;watch;delete
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusterpresets;camundareleases;camundaplatformconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds the claim reconciler to mgr.
func Setup(ctx context.Context, mgr manager.Manager) error {
	r := &reconciler{
		client: mgr.GetClient(),
		live:   mgr.GetAPIReader(),
		writer: owned.Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), FieldManager: plan.FieldManager},
		events: mgr.GetEventRecorder("fleetgate"),
	}
	find := finder{mgr.GetCache()}
	specChanged := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	relabelled := builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return environmentOf(e.ObjectOld) != environmentOf(e.ObjectNew)
	}})

	return errors.Join(
		addIndexes(ctx, mgr.GetFieldIndexer()),
		builder.ControllerManagedBy(mgr).
			WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
			For(&fleet.CamundaClusterClaim{}).
			Watches(&plugins.PluginRequest{}, handler.EnqueueRequestsFromMapFunc(find.ofRequest)).
			// A claim's cluster has its name, whoever owns it.
			Watches(&core.CamundaCluster{}, &handler.EnqueueRequestForObject{}).
			Owns(&core.CamundaOptimize{}).
			Owns(&core.BackupSchedule{}).
			Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(find.ofNamespace), relabelled).
			Watches(&fleet.Environment{}, handler.EnqueueRequestsFromMapFunc(find.ofEnvironment), specChanged).
			Watches(&fleet.Environment{}, handler.EnqueueRequestsFromMapFunc(find.withoutEnvironment),
				builder.WithPredicates(predicate.Funcs{UpdateFunc: func(event.UpdateEvent) bool { return false }})).
			Watches(&core.CamundaClusterPreset{}, find.naming(kindPreset), specChanged).
			Watches(&core.CamundaRelease{}, find.naming(kindRelease), specChanged).
			Watches(&core.CamundaPlatformConfig{}, find.naming(kindPlatformConfig), specChanged).
			Watches(&plugins.PluginSection{}, find.naming(kindSection), specChanged).
			Watches(&plugins.PluginRegistration{}, find.naming(kindRegistration), specChanged).
			Complete(r),
	)
}
