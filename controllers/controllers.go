// Package controllers puts fleetgate's reconcilers on a manager.
package controllers

import (
	"context"
	"errors"
	"net"
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers/builtin"
	"github.com/fleetgate/fleetgate/controllers/claim"
	"github.com/fleetgate/fleetgate/controllers/cluster"
	"github.com/fleetgate/fleetgate/controllers/contract"
	"github.com/fleetgate/fleetgate/controllers/database"
	"github.com/fleetgate/fleetgate/controllers/databaseserver"
	"github.com/fleetgate/fleetgate/controllers/elasticsearch"
	"github.com/fleetgate/fleetgate/controllers/environment"
	"github.com/fleetgate/fleetgate/controllers/eventobserver"
	"github.com/fleetgate/fleetgate/controllers/registration"
	"github.com/fleetgate/fleetgate/controllers/reservation"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// Options configures the reconcilers.
type Options struct {
	// OperatorVersion is the version that registrations state their requirements against.
	OperatorVersion string
	// Namespace and ServiceAccount are the identity that the manager runs as.
	Namespace, ServiceAccount string
	// GracePeriod is how long a workload may take to become ready; 30 minutes if zero.
	GracePeriod time.Duration
	// Clock times grace periods and deadlines; the real one if nil.
	Clock clock.PassiveClock
	// Dial opens every connection to a database server, and resolves its name;
	// the system's dialer if nil.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Setup adds every reconciler to mgr, which was made with CacheOptions and ClientOptions.
func Setup(ctx context.Context, mgr manager.Manager, opts Options) error {
	if opts.Clock == nil {
		opts.Clock = clock.RealClock{}
	}
	secretWatcher, err := secrets.NewWatcher(mgr)
	if err != nil {
		return err
	}
	grace := status.Grace{Period: opts.GracePeriod, Clock: opts.Clock}

	return errors.Join(
		eventobserver.Setup(mgr),
		cluster.Setup(mgr, secretWatcher, grace),
		builtin.Setup(ctx, mgr, opts.OperatorVersion, plugins.ServiceAccountReference{Namespace: opts.Namespace, Name: opts.ServiceAccount}),
		claim.Setup(ctx, mgr),
		environment.Setup(ctx, mgr),
		registration.Setup(ctx, mgr, opts.OperatorVersion),
		reservation.Setup(mgr, opts.Clock),
		contract.Setup(ctx, mgr, secretWatcher, opts.Clock, opts.Dial),
		database.Setup(ctx, mgr, secretWatcher, opts.Dial),
		databaseserver.Setup(ctx, mgr, secretWatcher, grace),
		elasticsearch.Setup(ctx, mgr, secretWatcher, grace),
	)
}
