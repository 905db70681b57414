// Package contract reports whether the contract kinds and CamundaPlatformConfig
// can be used: what they reference exists, and a database server answers. It
// provisions nothing.
package contract

import (
	"context"
	"errors"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/postgres"
)

// +kubebuilder:rbac:groups=core.camunda.io,resources=secondarystorageconfigs;databaseconfigs;databaseserverconfigs;objectstorageconfigs;managementauthconfigs;camundaplatformconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=secondarystorageconfigs/status;databaseconfigs/status;databaseserverconfigs/status;objectstorageconfigs/status;managementauthconfigs/status;camundaplatformconfigs/status,verbs=patch

// probeWorkers is large because a silent server holds a worker until the
// timeout, and an idle worker costs next to nothing.
const probeWorkers = 256

var (
	databaseConfigRef = refs.Field[*core.SecondaryStorageConfig]{
		Name: "contract.databaseConfigRef",
		Of: func(c *core.SecondaryStorageConfig) string {
			if c.Spec.RDBMS == nil {
				return ""
			}
			return c.Spec.RDBMS.DatabaseConfigRef
		},
	}
	serverRef = refs.Field[*core.DatabaseConfig]{
		Name: "contract.serverRef",
		Of:   func(c *core.DatabaseConfig) string { return c.Spec.ServerRef },
	}
)

// Setup adds a reconciler for each kind to mgr.
func Setup(ctx context.Context, mgr manager.Manager, watcher *secrets.Watcher, now clock.PassiveClock, dial postgres.DialFunc) error {
	c := mgr.GetClient()
	from := func() *builder.Builder { return builder.ControllerManagedBy(mgr) }
	// A probe's own status write must not cause the next probe.
	edited := builder.WithPredicates(predicate.Or(predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}))

	return errors.Join(
		databaseConfigRef.Index(ctx, mgr),
		serverRef.Index(ctx, mgr),
		reconciler[*core.SecondaryStorageConfig]{
			check:  checkSecondaryStorage,
			status: func(c *core.SecondaryStorageConfig) *core.CommonStatus { return &c.Status.CommonStatus },
		}.complete(c, watcher, from().For(&core.SecondaryStorageConfig{}).
			Watches(&core.DatabaseConfig{}, databaseConfigRef.Handler(c, &core.SecondaryStorageConfigList{}))),
		reconciler[*core.DatabaseConfig]{
			check:  checkDatabase,
			status: func(c *core.DatabaseConfig) *core.CommonStatus { return &c.Status.CommonStatus },
		}.complete(c, watcher, from().For(&core.DatabaseConfig{}).
			Watches(&core.DatabaseServerConfig{}, serverRef.Handler(c, &core.DatabaseConfigList{}))),
		reconciler[*core.ObjectStorageConfig]{
			check:  checkObjectStorage,
			status: func(c *core.ObjectStorageConfig) *core.CommonStatus { return &c.Status.CommonStatus },
		}.complete(c, watcher, from().For(&core.ObjectStorageConfig{})),
		reconciler[*core.ManagementAuthConfig]{
			check:  checkManagementAuth,
			status: func(c *core.ManagementAuthConfig) *core.CommonStatus { return &c.Status.CommonStatus },
		}.complete(c, watcher, from().For(&core.ManagementAuthConfig{})),
		reconciler[*core.CamundaPlatformConfig]{
			check:  checkPlatform,
			status: func(c *core.CamundaPlatformConfig) *core.CommonStatus { return &c.Status.CommonStatus },
		}.complete(c, watcher, from().For(&core.CamundaPlatformConfig{})),
		reconciler[*core.DatabaseServerConfig]{
			check:   prober{clock: now, dial: dial}.probe,
			status:  func(c *core.DatabaseServerConfig) *core.CommonStatus { return &c.Status.CommonStatus },
			healthy: "The server accepts the admin credentials",
			recheck: probeInterval,
		}.complete(c, watcher, from().For(&core.DatabaseServerConfig{}, edited).
			WithOptions(controller.Options{MaxConcurrentReconciles: probeWorkers})),
	)
}
