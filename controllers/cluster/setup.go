package cluster

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusters/status,verbs=patch
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusters/finalizers,verbs=update
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusterpresets;camundareleases;camundaplatformconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=secondarystorageconfigs;objectstorageconfigs;databaseconfigs;databaseserverconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=statefulsets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=services;serviceaccounts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list;watch;patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds the reconciler of CamundaClusters to mgr.
func Setup(mgr manager.Manager, watcher *secrets.Watcher, grace status.Grace) error {
	r := &reconciler{
		client:  mgr.GetClient(),
		live:    mgr.GetAPIReader(),
		writer:  owned.Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader()},
		secrets: watcher.NewTracker(),
		events:  mgr.GetEventRecorder(owned.Manager),
		grace:   grace,
	}
	specChanged := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	// Contracts refer to each other, and a namespace holds few clusters.
	neighbours := r.wake(func(*core.CamundaCluster, client.Object) bool { return true })

	return builder.ControllerManagedBy(mgr).
		// One worker: see backendHolder.
		WithOptions(controller.Options{MaxConcurrentReconciles: 1}).
		For(&core.CamundaCluster{}).
		Owns(&appsv1.StatefulSet{}).
		Owns(&appsv1.Deployment{}).
		Owns(&corev1.Service{}).
		Owns(&corev1.ServiceAccount{}).
		WatchesRawSource(r.secrets).
		Watches(&corev1.PersistentVolumeClaim{}, r.wake(hasVolume)).
		Watches(&core.CamundaClusterPreset{}, r.wake(namesPreset), specChanged).
		Watches(&core.CamundaRelease{}, r.wake(namesRelease), specChanged).
		Watches(&core.CamundaPlatformConfig{}, r.wake(namesPlatform), specChanged).
		Watches(&core.SecondaryStorageConfig{}, neighbours, specChanged).
		Watches(&core.ObjectStorageConfig{}, neighbours, specChanged).
		Watches(&core.DatabaseConfig{}, neighbours, specChanged).
		Watches(&core.DatabaseServerConfig{}, neighbours, specChanged).
		Watches(&appsv1.StatefulSet{}, handler.EnqueueRequestsFromMapFunc(r.waitingForBackend), builder.WithPredicates(backendReleased())).
		Complete(r)
}

func hasVolume(cluster *core.CamundaCluster, claim client.Object) bool {
	return claim.GetLabels()[owned.ClusterLabel] == owned.LabelValue(cluster.Name)
}

func namesPreset(cluster *core.CamundaCluster, preset client.Object) bool {
	return cluster.Spec.PresetRef == preset.GetName()
}

func namesRelease(cluster *core.CamundaCluster, release client.Object) bool {
	return cluster.Spec.ReleaseRef == release.GetName()
}

func namesPlatform(cluster *core.CamundaCluster, platform client.Object) bool {
	return string(cluster.Spec.PlatformConfigRef) == platform.GetName()
}

func backendReleased() predicate.Predicate {
	return predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(e event.UpdateEvent) bool {
			return e.ObjectOld.GetLabels()[backendLabel] != e.ObjectNew.GetLabels()[backendLabel]
		},
	}
}

func (r *reconciler) waitingForBackend(ctx context.Context, _ client.Object) []reconcile.Request {
	return r.clusters(ctx, "", func(cluster *core.CamundaCluster) bool {
		ready := meta.FindStatusCondition(cluster.Status.Conditions, status.Ready)
		return ready != nil && ready.Reason == StorageAlreadyAttached
	})
}

// wake reconciles the clusters that use a changed object: those of its namespace, if it has one.
func (r *reconciler) wake(uses func(*core.CamundaCluster, client.Object) bool) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []reconcile.Request {
		return r.clusters(ctx, changed.GetNamespace(), func(cluster *core.CamundaCluster) bool { return uses(cluster, changed) })
	})
}

func (r *reconciler) clusters(ctx context.Context, namespace string, match func(*core.CamundaCluster) bool) []reconcile.Request {
	var clusters core.CamundaClusterList
	if err := r.client.List(ctx, &clusters, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "List CamundaClusters")
		return nil
	}
	var requests []reconcile.Request
	for i := range clusters.Items {
		if cluster := &clusters.Items[i]; match(cluster) {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(cluster)})
		}
	}
	return requests
}
