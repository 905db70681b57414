package webhooks

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/bucketlock"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=environments,verbs=get;list;watch
// +kubebuilder:rbac:groups=fleet.camunda.io,resources=camundaclusterclaims,verbs=list
// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginsections;pluginregistrations,verbs=get;list;watch
// +kubebuilder:rbac:groups=celld.eric.dev,resources=celldstoragereservations,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusterpresets;camundareleases;camundaplatformconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=core.camunda.io,resources=camundaclusters;databaseconfigs;databaseserverconfigs;databaseserverpresets;elasticsearchclusterpresets;logicalbackupelasticsearches;logicalbackuprdbmses;managementauthconfigs;objectstorageconfigs;secondarystorageconfigs,verbs=get

// cachedKinds are all that the check of a claim reads, so that admitting one makes
// no API call, and the reservations. Everything else, claims included, is read rarely and live.
var cachedKinds = []struct {
	object client.Object
	list   client.ObjectList
}{
	{&corev1.Namespace{}, &corev1.NamespaceList{}},
	{&fleet.Environment{}, &fleet.EnvironmentList{}},
	{&plugins.PluginSection{}, &plugins.PluginSectionList{}},
	{&plugins.PluginRegistration{}, &plugins.PluginRegistrationList{}},
	{&core.CamundaClusterPreset{}, &core.CamundaClusterPresetList{}},
	{&core.CamundaRelease{}, &core.CamundaReleaseList{}},
	{&core.CamundaPlatformConfig{}, &core.CamundaPlatformConfigList{}},
	{&celld.CelldStorageReservation{}, &celld.CelldStorageReservationList{}},
}

// Caches reports whether Setup watches the object's kind, if its CRD is there by then.
func Caches(object client.Object) bool {
	for _, k := range cachedKinds {
		if reflect.TypeOf(k.object) == reflect.TypeOf(object) {
			return true
		}
	}
	return false
}

// CacheOptions are for the manager that is given to Setup.
func CacheOptions() cache.Options {
	return cache.Options{DefaultTransform: func(in any) (any, error) {
		if object, ok := in.(metav1.Object); ok {
			object.SetManagedFields(nil)
			object.SetAnnotations(nil)
		}
		if r, ok := in.(*celld.CelldStorageReservation); ok {
			r.Spec.Initialization, r.Status = nil, celld.ReservationStatus{}
		}
		return in, nil
	}}
}

// Setup mounts the webhooks on a manager that has not started. They are ready
// once its cache has synced.
func Setup(ctx context.Context, mgr manager.Manager, options Options) error {
	live, err := client.New(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	options.Live = live
	if options.IgnoreSecrets {
		options.Live = withoutSecrets{live}
	}
	if options.Cached, err = newPartlyCached(ctx, mgr.GetCache(), options.Live); err != nil {
		return err
	}
	if options.Log.IsZero() {
		options.Log = mgr.GetLogger().WithName("admission")
	}
	g := New(options)
	g.locks = bucketlock.New(live, options.Namespace, g.options.Clock)
	if err := g.unlockWhenStored(ctx, mgr.GetCache()); err != nil {
		return err
	}

	registerMetrics()
	for path, handler := range g.Handlers() {
		mgr.GetWebhookServer().Register(path, &admission.Webhook{Handler: handler})
	}
	return nil
}

// unlockWhenStored only tidies up: a waiting create takes over a stored holder's lock by itself.
func (g *Gate) unlockWhenStored(ctx context.Context, informers cache.Informers) error {
	informer, err := informers.GetInformer(ctx, &celld.CelldStorageReservation{})
	if meta.IsNoMatchError(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("watch reservations: %w", err)
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: func(stored any) {
		g.unlock(ctx, stored.(metav1.Object).GetUID())
	}})
	return err
}

// withoutSecrets refuses a Secret as the API server would, but leaves no denial in its audit log.
type withoutSecrets struct{ client.Reader }

func (r withoutSecrets) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	if _, isSecret := object.(*corev1.Secret); isSecret {
		return apierrors.NewForbidden(corev1.Resource("secrets"), key.Name, errors.New("fleetgate is told not to read Secrets"))
	}
	return r.Reader.Get(ctx, key, object, options...)
}

// partlyCached reads some kinds from a cache, and all others live.
type partlyCached struct {
	cache, live client.Reader
	cached      map[reflect.Type]bool
}

func newPartlyCached(ctx context.Context, c cache.Cache, live client.Reader) (client.Reader, error) {
	r := partlyCached{cache: c, live: live, cached: map[reflect.Type]bool{}}
	for _, k := range cachedKinds {
		_, err := c.GetInformer(ctx, k.object)
		// Beside other operators, only some of the CRDs may be installed.
		if meta.IsNoMatchError(err) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("watch %s: %w", kindName(k.object), err)
		}
		r.cached[reflect.TypeOf(k.object)], r.cached[reflect.TypeOf(k.list)] = true, true
	}
	return r, nil
}

func (r partlyCached) readerOf(object any) client.Reader {
	if r.cached[reflect.TypeOf(object)] {
		return r.cache
	}
	return r.live
}

func (r partlyCached) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	return r.readerOf(object).Get(ctx, key, object, options...)
}

func (r partlyCached) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return r.readerOf(list).List(ctx, list, options...)
}
