package eventobserver

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/dispatch"
)

// checkpointDelay gathers the checkpoints of many deliveries into one status write.
const checkpointDelay = 2 * time.Second

// +kubebuilder:rbac:groups=fleetgate.io,resources=eventobservers,verbs=get;list;watch
// +kubebuilder:rbac:groups=fleetgate.io,resources=eventobservers/status,verbs=patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=list;watch
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=selfsubjectaccessreviews,verbs=create

// Each kind that has a reconciler of ours is a primary without a further grant.
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=camundaclusterclaims;environments,verbs=get;list;patch
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginrequests;pluginregistrations,verbs=get;list;patch
// +kubebuilder:rbac:groups=celld.eric.dev,resources=celldstoragereservations,verbs=get;list;patch
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusters;elasticsearchclusters;databaseservers;databases;databaseserverconfigs;databaseconfigs;secondarystorageconfigs;objectstorageconfigs;managementauthconfigs;camundaplatformconfigs,verbs=get;list;patch

// Setup adds the EventObserver reconciler to mgr. Only the leader watches and delivers.
func Setup(mgr manager.Manager) error {
	discoverer, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("create discovery client: %w", err)
	}
	primaries, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("create metadata client: %w", err)
	}

	// Set before the reconciler starts, and so before any subscription can report.
	var requests workqueue.TypedRateLimitingInterface[reconcile.Request]
	dispatcher, err := dispatch.New(mgr.GetConfig(), mgr.GetHTTPClient(), annotator{primaries}, dispatch.Hooks{
		Health:   func(id dispatch.ID) { requests.Add(requestFor(id)) },
		Progress: func(id dispatch.ID) { requests.AddAfter(requestFor(id), checkpointDelay) },
	})
	if err != nil {
		return err
	}
	reports := source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		requests = queue
		return nil
	})
	err = mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		dispatcher.Run(log.IntoContext(ctx, mgr.GetLogger().WithName("events")))
		return nil
	}))
	if err != nil {
		return err
	}

	// The registry belongs to the process: the latest manager replaces an earlier one.
	metrics.Registry.Unregister(collector{})
	if err := metrics.Registry.Register(collector{dispatcher}); err != nil {
		return fmt.Errorf("register Event metrics: %w", err)
	}

	// Reacting to our own status writes would defeat checkpointDelay.
	notStatus := predicate.Or(predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.EventObserver{}, builder.WithPredicates(notStatus)).
		WatchesRawSource(reports).
		Complete(&reconciler{
			client:     mgr.GetClient(),
			kinds:      &kinds{discovery: discoverer, reviews: mgr.GetClient(), usable: cache.NewExpiring()},
			dispatcher: dispatcher,
		})
}

func requestFor(id dispatch.ID) reconcile.Request {
	return reconcile.Request{NamespacedName: types.NamespacedName{Name: id.Observer}}
}
