// Package database reconciles a Database: it creates the logical database and
// its roles on a PostgreSQL server, and writes their Secrets and contracts.
package database

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/postgres"
)

// +kubebuilder:rbac:groups=core.camunda.io,resources=databases;databaseserverconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=databases/status,verbs=patch
// +kubebuilder:rbac:groups=core.camunda.io,resources=databases/finalizers,verbs=update
// +kubebuilder:rbac:groups=core.camunda.io,resources=databaseconfigs;secondarystorageconfigs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;create;patch;delete

// workers is how many servers can be slow before another has to wait: each takes at most one.
const workers = 64

var serverRef = refs.Field[*core.Database]{
	Name: "database.serverRef",
	Of:   func(d *core.Database) string { return d.Spec.ServerRef },
}

var ownersChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return !equality.Semantic.DeepEqual(e.ObjectOld.GetOwnerReferences(), e.ObjectNew.GetOwnerReferences())
}}

// Setup adds the reconciler to mgr.
func Setup(ctx context.Context, mgr manager.Manager, watcher *secrets.Watcher, dial postgres.DialFunc) error {
	if err := errors.Join(serverRef.Index(ctx, mgr), heldKey.Index(ctx, mgr), wantedName.Index(ctx, mgr)); err != nil {
		return err
	}
	c := mgr.GetClient()
	r := &reconciler{
		client: c, writer: owned.Writer{Client: c, Live: mgr.GetAPIReader()},
		secrets: watcher.NewTracker(), dial: dial, events: mgr.GetEventRecorder("database"),
	}

	// Each reconciliation runs SQL, which a status write is no reason for.
	edited := builder.WithPredicates(predicate.Or(
		predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}, predicate.LabelChangedPredicate{}, ownersChanged))
	toWaiting := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		name := heldName(obj)
		if name == "" {
			return nil
		}
		return wantedName.Requests(ctx, c, &core.DatabaseList{}, "", name)
	})

	return builder.ControllerManagedBy(mgr).
		For(&core.Database{}, edited).
		Owns(&core.DatabaseConfig{}, edited).
		Owns(&core.SecondaryStorageConfig{}, edited).
		Watches(&core.DatabaseServerConfig{}, serverRef.Handler(c, &core.DatabaseList{})).
		Watches(&core.Database{}, toWaiting, builder.WithPredicates(keyReleased)).
		WatchesRawSource(r.secrets).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		Complete(r)
}
