package events_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/observe"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestASourceDeliversWithoutAWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.emit(about("early"))

	var source *observe.Source
	var read atomic.Pointer[v1alpha1.ObservedEvents]
	options := manager.Options{Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{f.name: {}}}}
	runManager(t, f.wire.tap(cluster.Config), options, func(mgr manager.Manager) (err error) {
		source, err = observe.NewSource(mgr, &corev1.ConfigMap{}, map[string]v1alpha1.EventDeclaration{
			"early":   {Reason: f.name, Action: "early"},
			"dbReady": {Reason: f.name, Action: "Provision"},
		})
		require.NoError(t, err)
		return builder.ControllerManagedBy(mgr).For(&corev1.ConfigMap{}).WatchesRawSource(source).
			Complete(reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
				var obj corev1.ConfigMap
				err := mgr.GetClient().Get(ctx, req.NamespacedName, &obj)
				read.Store(new(source.Events(&obj)))
				return reconcile.Result{}, client.IgnoreNotFound(err)
			}))
	})
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.NotNil(c, read.Load()) })

	event := f.emit(func(e *eventsv1.Event) { e.Note = "up" })
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, event.UID, (*read.Load())["dbReady"].UID) })
	assert.Equal(t, "up", (*read.Load())["dbReady"].Note)
	assert.NotContains(t, *read.Load(), "early")
	created := primary.ResourceVersion
	assert.Empty(t, f.delivered(primary))
	assert.Equal(t, created, primary.ResourceVersion)

	require.NoError(t, cluster.Client.Delete(t.Context(), primary))
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.Empty(c, source.Events(primary)) })
}
