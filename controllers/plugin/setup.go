package plugin

import (
	"context"
	"errors"
	"fmt"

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
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const (
	workers = 4
	// everyRequest is the index key that each request of the plugin has.
	everyRequest = "*"
)

// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginregistrations,verbs=get;list;watch;serve
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginregistrations/status;pluginrequests/status,verbs=patch
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginrequests,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginrequests/finalizers,verbs=update
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=grants,verbs=get;list;watch;create;patch;delete

// Serve adds the plugin's controllers to mgr, whose scheme must know the
// plugins.camunda.io kinds and those of the plugin's watches.
func Serve(ctx context.Context, mgr manager.Manager, p Plugin) error {
	if p.Registration == "" || p.Provision == nil {
		return errors.New("a plugin needs a Registration and a Provision function")
	}
	s := &server{
		Plugin: p,
		client: mgr.GetClient(),
		writer: owned.Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), FieldManager: p.Registration},
		index:  "plugin/" + p.Registration,
	}
	ours := predicate.NewPredicateFuncs(func(obj client.Object) bool {
		request, ok := obj.(*plugins.PluginRequest)
		return ok && request.Spec.Registration == p.Registration
	})
	b := builder.ControllerManagedBy(mgr).
		Named("plugin-"+p.Registration).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		For(&plugins.PluginRequest{}, builder.WithPredicates(ours)).
		Owns(&plugins.Grant{}).
		Watches(&plugins.PluginRegistration{}, s.enqueue(func(client.Object) string { return everyRequest }),
			builder.WithPredicates(named(p.Registration), predicate.Funcs{UpdateFunc: concernsRequests}))

	namespaced := make([]bool, len(p.Watches))
	for i, watch := range p.Watches {
		var err error
		if namespaced[i], err = s.client.IsObjectNamespaced(watch.Kind); err != nil {
			return fmt.Errorf("watch %T: %w", watch.Kind, err)
		}
		b = b.Watches(watch.Kind, s.enqueue(func(obj client.Object) string {
			if watch.NameOf != nil {
				return watchKey(i, obj.GetNamespace(), watch.NameOf(obj))
			}
			return watchKey(i, obj.GetNamespace(), obj.GetName())
		}))
	}

	indexer := mgr.GetFieldIndexer()
	return errors.Join(
		indexer.IndexField(ctx, &plugins.PluginRequest{}, s.index, func(obj client.Object) []string { return s.indexKeys(obj, namespaced) }),
		indexer.IndexField(ctx, &plugins.Grant{}, s.index, s.grantKeys),
		b.Complete(s),
		setupReadiness(mgr, p),
	)
}

func watchKey(watch int, namespace, name string) string {
	return fmt.Sprintf("%d/%s/%s", watch, namespace, name)
}

func (s *server) indexKeys(obj client.Object, namespaced []bool) []string {
	request, ok := obj.(*plugins.PluginRequest)
	if !ok || request.Spec.Registration != s.Registration {
		return nil
	}
	keys := []string{everyRequest}
	for i, watch := range s.Watches {
		namespace := ""
		if namespaced[i] {
			namespace = request.Namespace
		}
		for _, name := range watch.Names(&Request{PluginRequest: request}) {
			keys = append(keys, watchKey(i, namespace, name))
		}
	}
	return keys
}

// enqueue serves the requests that have the index key of a changed object.
func (s *server) enqueue(key func(client.Object) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		var list plugins.PluginRequestList
		if err := s.client.List(ctx, &list, client.MatchingFields{s.index: key(obj)}, client.UnsafeDisableDeepCopy); err != nil {
			log.FromContext(ctx).Error(err, "Cannot find the requests that depend on an object", "name", obj.GetName())
		}
		requests := make([]reconcile.Request, len(list.Items))
		for i := range list.Items {
			requests[i].NamespacedName = client.ObjectKeyFromObject(&list.Items[i])
		}
		return requests
	})
}

func concernsRequests(e event.UpdateEvent) bool {
	return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || isReady(e.ObjectOld) != isReady(e.ObjectNew)
}

func isReady(obj client.Object) bool {
	registration, ok := obj.(*plugins.PluginRegistration)
	return ok && meta.IsStatusConditionTrue(registration.Status.Conditions, status.Ready)
}
