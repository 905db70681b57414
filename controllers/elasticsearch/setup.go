// Package elasticsearch reconciles an ElasticsearchCluster: it has ECK run the
// cluster, maps its health to our reasons, and writes its SecondaryStorageConfig.
package elasticsearch

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// +kubebuilder:rbac:groups=core.camunda.io,resources=elasticsearchclusters;elasticsearchclusterpresets;camundareleases,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=elasticsearchclusters/status,verbs=patch
// +kubebuilder:rbac:groups=core.camunda.io,resources=elasticsearchclusters/finalizers,verbs=update
// +kubebuilder:rbac:groups=core.camunda.io,resources=secondarystorageconfigs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=elasticsearch.k8s.elastic.co,resources=elasticsearches,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create;patch

// Where owner references are enforced, only one who may delete an object may change its owners.
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=patch;delete

const workers = 4

var (
	presetRef = refs.Field[*core.ElasticsearchCluster]{
		Name: "elasticsearch.presetRef",
		Of:   func(c *core.ElasticsearchCluster) string { return c.Spec.PresetRef },
	}
	releaseRef = refs.Field[*core.ElasticsearchCluster]{
		Name: "elasticsearch.releaseRef",
		Of:   func(c *core.ElasticsearchCluster) string { return c.Spec.ReleaseRef },
	}
	// labelValue finds the owner of a volume, whose label may hold a hashed name.
	labelValue = refs.Field[*core.ElasticsearchCluster]{
		Name: "elasticsearch.labelValue",
		Of:   func(c *core.ElasticsearchCluster) string { return owned.LabelValue(c.Name) },
	}
)

// Setup adds the reconciler to mgr. ECK need not be installed.
func Setup(ctx context.Context, mgr manager.Manager, watcher *secrets.Watcher, grace status.Grace) error {
	if err := errors.Join(presetRef.Index(ctx, mgr), releaseRef.Index(ctx, mgr), labelValue.Index(ctx, mgr)); err != nil {
		return err
	}
	c, clusters := mgr.GetClient(), &core.ElasticsearchClusterList{}
	r := &reconciler{
		client: c, writer: owned.Writer{Client: c, Live: mgr.GetAPIReader()},
		secrets: watcher.NewTracker(), grace: grace, eck: newECKKind(),
	}
	built, err := builder.ControllerManagedBy(mgr).
		For(&core.ElasticsearchCluster{}).
		Owns(&core.SecondaryStorageConfig{}).
		Owns(&corev1.ServiceAccount{}).
		Watches(&core.ElasticsearchClusterPreset{}, presetRef.Handler(c, clusters)).
		Watches(&core.CamundaRelease{}, releaseRef.Handler(c, clusters)).
		Watches(&corev1.PersistentVolumeClaim{}, labelValue.LabelHandler(c, clusters, owned.ElasticsearchClusterLabel)).
		WatchesRawSource(r.secrets).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		Build(r)
	if err != nil {
		return err
	}
	r.eck.Attach(mgr, built, &core.ElasticsearchCluster{})
	return nil
}
