package contract

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// sources is where a check looks for what a contract references.
type sources struct {
	objects client.Reader
	secrets secrets.Reader
}

// reconciler sets Ready from one kind's check.
type reconciler[T client.Object] struct {
	check  func(context.Context, sources, T) error
	status func(T) *core.CommonStatus
	// healthy replaces the usual message of a check that passed.
	healthy string
	// recheck is how long a passed check lasts; zero is until something changes.
	recheck time.Duration

	client  client.Client
	secrets *secrets.Tracker
}

func (r reconciler[T]) complete(c client.Client, watcher *secrets.Watcher, b *builder.Builder) error {
	r.client, r.secrets = c, watcher.NewTracker()
	return b.WatchesRawSource(r.secrets).Complete(r)
}

func (r reconciler[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	from := sources{objects: r.client, secrets: r.secrets.Begin(request)}
	contract, _ := reflect.TypeAssert[T](reflect.New(reflect.TypeFor[T]().Elem()))
	if err := r.client.Get(ctx, request.NamespacedName, contract); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}

	report := outcome.Begin(r.client, contract, r.status(contract))
	if err := r.check(ctx, from, contract); err != nil {
		return report.End(ctx, 0, err)
	}
	report.Set(status.True(status.Ready, status.Healthy, cmp.Or(r.healthy, "Everything that it references exists")))
	return report.End(ctx, r.recheck, nil)
}
