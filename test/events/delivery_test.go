package events_test

import (
	"context"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/observe"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// runController runs another operator, which knows nothing of Events, for the kind of primary.
func (f *fixture) runController(primary client.Object, onReconcile func(context.Context, client.Object) error) {
	kind := primary.DeepCopyObject().(client.Object)
	options := manager.Options{Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{f.name: {}}}}
	runManager(f.t, cluster.Config, options, func(mgr manager.Manager) error {
		return builder.ControllerManagedBy(mgr).For(kind).Complete(reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
			obj := kind.DeepCopyObject().(client.Object)
			if err := mgr.GetClient().Get(ctx, req.NamespacedName, obj); err != nil {
				return reconcile.Result{}, err
			}
			return reconcile.Result{}, onReconcile(ctx, obj)
		}))
	})
}

func TestAnotherOperatorIsWokenByAMatchAndByNoNearMiss(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.installApps("Namespaced")
	app := f.app(f.name, "shop")

	var reconciles atomic.Int32
	var read atomic.Pointer[v1alpha1.ObservedEvents]
	f.runController(app, func(_ context.Context, obj client.Object) error {
		events, err := observe.FromAnnotation(obj)
		reconciles.Add(1)
		read.Store(&events)
		return err
	})
	f.observe(appKind, `dbReady: {
		reason: $NAME, action: Provision, type: Normal, namespace: $NAME, on: [create],
		reportingController: databases.example.com/operator, reportingInstance: operator-0,
		regarding: {apiVersion: databases.example.com/v1, kind: Database, name: my-db, namespace: $NAME},
		related: {apiVersion: v1, kind: Secret, name: login, namespace: vault}}`)
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.NotNil(c, read.Load()) })

	related := func(e *eventsv1.Event) {
		e.Related = &corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Name: "login", Namespace: "vault"}
	}
	elsewhere := cluster.Namespace(t, nil)
	for _, miss := range []func(*eventsv1.Event){
		func(e *eventsv1.Event) { e.Reason += "x" },
		func(e *eventsv1.Event) { e.Action = "provision" },
		func(e *eventsv1.Event) { e.Type = "Warning" },
		func(e *eventsv1.Event) { e.Namespace = elsewhere },
		func(e *eventsv1.Event) { e.ReportingController = "operator" },
		func(e *eventsv1.Event) { e.ReportingInstance = "operator-1" },
		func(e *eventsv1.Event) { e.Regarding.APIVersion = "databases.example.com/v2" },
		func(e *eventsv1.Event) { e.Regarding.Kind = "DatabaseServer" },
		func(e *eventsv1.Event) { e.Regarding.Name = "my-db-2" },
		func(e *eventsv1.Event) { e.Regarding.Namespace = elsewhere },
		func(e *eventsv1.Event) { e.Related.APIVersion = "v2" },
		func(e *eventsv1.Event) { e.Related.Kind = "ConfigMap" },
		func(e *eventsv1.Event) { e.Related.Name = "log" },
		func(e *eventsv1.Event) { e.Related.Namespace = "" },
		func(e *eventsv1.Event) { e.Related = nil },
	} {
		f.emit(related, miss)
	}
	f.drain()
	assert.Empty(t, f.delivered(app))

	const note = `"}, "forged": {"note": "<b>$(reboot)</b> {{ .events }} %s` + "\n\\"
	event := f.emit(related, func(e *eventsv1.Event) { e.Note = note })
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.NotEmpty(c, *read.Load()) })
	assert.Equal(t, v1alpha1.ObservedEvents{"dbReady": {
		Name: event.Name, Namespace: f.name, UID: event.UID, ResourceVersion: event.ResourceVersion, Lifecycle: "create",
		Reason: f.name, Action: "Provision", Type: "Normal", Note: note,
		ReportingController: "databases.example.com/operator", ReportingInstance: "operator-0",
		Regarding: v1alpha1.ManagedResource{APIVersion: "databases.example.com/v1", Kind: "Database", Name: "my-db", Namespace: v1alpha1.OptionalNamespace(f.name)},
		Related:   v1alpha1.ManagedResource{APIVersion: "v1", Kind: "Secret", Name: "login", Namespace: "vault"},
		Count:     1, Time: metav1.Unix(event.EventTime.Unix(), 0),
	}}, *read.Load())
	assert.EqualValues(t, 2, reconciles.Load(), "once at start, once for the match")
	assert.NotEmpty(t, f.delivered(app))
	assert.EqualValues(t, 1, app.GetGeneration())
}

func TestEachDeclarationSeesItsOwnChanges(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.observe(configMaps, `all: {reason: $NAME}, created: {reason: $NAME, on: [create]},
		updated: {reason: $NAME, "on": [update]}, deleted: {reason: $NAME, on: [delete]}`)

	event := f.emit()
	f.await(primary, "all", event, "create")
	assert.ElementsMatch(t, []string{"all", "created"}, slices.Collect(maps.Keys(f.delivered(primary))))
	assert.Equal(t, 1, f.wire.count("PATCH", "/configmaps/app"), "both declarations share a write")

	f.repeat(event)
	assert.EqualValues(t, 2, f.await(primary, "all", event, "update").Count)
	require.NoError(t, cluster.Client.Delete(t.Context(), event))
	f.await(primary, "all", event, "delete")

	f.await(primary, "created", event, "create")
	f.await(primary, "updated", event, "update")
	f.await(primary, "deleted", event, "delete")
}

func TestCoreEventsMatch(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.observe(configMaps, `pulled: {reason: $NAME, reportingController: kubelet, regarding: {kind: Pod}}`)

	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Name: "pulled", Namespace: f.name},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Name: "web", Namespace: f.name},
		Source:         corev1.EventSource{Component: "kubelet"},
		Reason:         f.name,
		Message:        strings.Repeat("m", 300_000),
		Count:          1,
	}
	require.NoError(t, cluster.Client.Create(t.Context(), event))
	assert.Len(t, f.await(primary, "pulled", event, "create").Note, 1024)

	event.Count = 5
	require.NoError(t, cluster.Client.Update(t.Context(), event))
	assert.EqualValues(t, 5, f.await(primary, "pulled", event, "update").Count)
}

func TestDeliveryOwnsOnlyItsAnnotation(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const manifest = `{apiVersion: v1, kind: ConfigMap, metadata: {name: app, annotations: {team: a}}, data: {timeout: 4h}}`
	primary := f.apply(manifest)[0]
	garbled := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: f.name, Name: "garbled", Annotations: map[string]string{v1alpha1.EventsAnnotation: "{"},
	}}
	require.NoError(t, cluster.Client.Create(t.Context(), garbled))
	f.observe(configMaps, `ready: {reason: $NAME}`)

	event := f.emit()
	f.await(garbled, "ready", event, "create")
	f.await(primary, "ready", event, "create")
	assert.Equal(t, "a", primary.GetAnnotations()["team"])
	i := slices.IndexFunc(primary.GetManagedFields(), func(e metav1.ManagedFieldsEntry) bool { return e.Manager == "fleetgate-events" })
	require.GreaterOrEqual(t, i, 0)
	assert.Equal(t, metav1.ManagedFieldsOperationApply, primary.GetManagedFields()[i].Operation)
	assert.JSONEq(t, `{"f:metadata": {"f:annotations": {"f:fleetgate.io/events": {}}}}`, primary.GetManagedFields()[i].FieldsV1.GetRawString())

	f.apply(manifest)
	assert.Contains(t, f.delivered(primary), "ready", "the owner's next apply keeps it")
}

func TestAPrimaryThatChangesDuringDelivery(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	deleted, edited := f.configMap(f.name, "deleted"), f.configMap(f.name, "edited")
	races := map[string]func(){
		"deleted": sync.OnceFunc(func() { assert.NoError(t, cluster.Client.Delete(t.Context(), deleted.DeepCopy())) }),
		"edited": sync.OnceFunc(func() {
			changed := edited.DeepCopy()
			changed.Annotations = map[string]string{v1alpha1.EventsAnnotation: `{"other": {}}`}
			assert.NoError(t, cluster.Client.Update(t.Context(), changed))
		}),
	}
	f.wire.intercept = func(request *http.Request) {
		if race := races[path.Base(request.URL.Path)]; race != nil && request.Method == http.MethodPatch {
			race()
		}
	}
	f.observe(configMaps, `ready: {reason: $NAME}`)

	f.emit()
	f.drain()
	f.assertReached(edited, "ready", "other")
	err := cluster.Client.Get(t.Context(), client.ObjectKeyFromObject(deleted), deleted)
	assert.True(t, apierrors.IsNotFound(err), "the deleted primary is back: %v", err)
}

func TestAControllerThatFeedsOnItsOwnEventsSlowsDown(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.observe(configMaps, `echo: {reason: $NAME}`)

	began := time.Now()
	f.runController(primary, func(ctx context.Context, _ client.Object) error { return cluster.Client.Create(ctx, f.event()) })
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, f.wire.count("PATCH", "/configmaps/app"), 5) })
	// A slow machine only makes this longer.
	assert.GreaterOrEqual(t, time.Since(began), (250+500+1000+2000)*time.Millisecond)
}
