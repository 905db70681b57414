// Package databaseserver reconciles a DatabaseServer: it has CloudNativePG run
// the server, maps its phase to our reasons, and writes its DatabaseServerConfig.
package databaseserver

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// +kubebuilder:rbac:groups=core.camunda.io,resources=databaseservers;databaseserverpresets;camundareleases;camundaplatformconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=databaseservers/status,verbs=patch
// +kubebuilder:rbac:groups=core.camunda.io,resources=databaseservers/finalizers,verbs=update
// +kubebuilder:rbac:groups=core.camunda.io,resources=databaseserverconfigs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=postgresql.cnpg.io,resources=clusters,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=get;list;watch;create;patch;delete

const workers = 4

var (
	presetRef = refs.Field[*core.DatabaseServer]{
		Name: "databaseserver.presetRef",
		Of:   func(s *core.DatabaseServer) string { return s.Spec.PresetRef },
	}
	releaseRef = refs.Field[*core.DatabaseServer]{
		Name: "databaseserver.releaseRef",
		Of:   func(s *core.DatabaseServer) string { return s.Spec.ReleaseRef },
	}
	labelValue = refs.Field[*core.DatabaseServer]{
		Name: "databaseserver.labelValue",
		Of:   func(s *core.DatabaseServer) string { return owned.LabelValue(s.Name) },
	}
	// mayUsePlatform is coarse because the reference can come from the preset.
	mayUsePlatform = refs.Field[*core.DatabaseServer]{
		Name: "databaseserver.mayUsePlatform",
		Of: func(s *core.DatabaseServer) string {
			if s.Spec.PlatformConfigRef == "" && s.Spec.PresetRef != "" {
				return anyPlatform
			}
			return string(s.Spec.PlatformConfigRef)
		},
	}
)

const anyPlatform = "*"

// Setup adds the reconciler to mgr. CloudNativePG need not be installed.
func Setup(ctx context.Context, mgr manager.Manager, watcher *secrets.Watcher, grace status.Grace) error {
	if err := errors.Join(presetRef.Index(ctx, mgr), releaseRef.Index(ctx, mgr), mayUsePlatform.Index(ctx, mgr), labelValue.Index(ctx, mgr)); err != nil {
		return err
	}
	c, servers := mgr.GetClient(), &core.DatabaseServerList{}
	r := &reconciler{
		client: c, writer: owned.Writer{Client: c, Live: mgr.GetAPIReader()},
		secrets: watcher.NewTracker(), grace: grace, cnpg: newCNPGKind(),
	}
	toPlatformUsers := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, platform client.Object) []reconcile.Request {
		return append(mayUsePlatform.Requests(ctx, c, servers, "", platform.GetName()), mayUsePlatform.Requests(ctx, c, servers, "", anyPlatform)...)
	})
	built, err := builder.ControllerManagedBy(mgr).
		For(&core.DatabaseServer{}).
		Owns(&core.DatabaseServerConfig{}).
		Owns(&corev1.ServiceAccount{}).
		Watches(&core.DatabaseServerPreset{}, presetRef.Handler(c, servers)).
		Watches(&core.CamundaRelease{}, releaseRef.Handler(c, servers)).
		Watches(&core.CamundaPlatformConfig{}, toPlatformUsers, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&corev1.PersistentVolumeClaim{}, labelValue.LabelHandler(c, servers, owned.DatabaseServerLabel)).
		WatchesRawSource(r.secrets).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		Build(r)
	if err != nil {
		return err
	}
	r.cnpg.Attach(mgr, built, &core.DatabaseServer{})
	return nil
}
