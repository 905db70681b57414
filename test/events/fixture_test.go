package events_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers/eventobserver"
	"github.com/fleetgate/fleetgate/controllers/observe"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const configMaps = "{version: v1, kind: ConfigMap}"

// fixture is one test's namespace, observer and manager. All three have the
// same name, which is also the reason of the test's Events and $NAME in its YAML.
type fixture struct {
	t        *testing.T
	name     string
	wire     *wire
	observer *v1alpha1.EventObserver
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	name := cluster.Namespace(t, nil)
	return &fixture{t: t, name: name, wire: &wire{}, observer: &v1alpha1.EventObserver{ObjectMeta: metav1.ObjectMeta{Name: name}}}
}

// start runs the reconciler for this test's observers alone.
func (f *fixture) start(config *rest.Config) (stop func()) {
	own := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{"test": f.name})}
	options := manager.Options{Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{&v1alpha1.EventObserver{}: own}}}
	return runManager(f.t, f.wire.tap(config), options, eventobserver.Setup)
}

var settingUp sync.Mutex

func runManager(t *testing.T, config *rest.Config, options manager.Options, setup func(manager.Manager) error) (stop func()) {
	t.Helper()
	// Managers share the process's metrics registry.
	settingUp.Lock()
	defer settingUp.Unlock()
	options.Scheme = cluster.Scheme
	options.Metrics.BindAddress = "0"
	options.Controller.SkipNameValidation = new(true)
	mgr, err := manager.New(config, options)
	require.NoError(t, err)
	require.NoError(t, setup(mgr))

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, mgr.Start(ctx)) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func (f *fixture) apply(documents string) []*unstructured.Unstructured {
	f.t.Helper()
	return cluster.Apply(f.t, f.name, strings.NewReplacer("$NAME", f.name, "\t", " ").Replace(documents))
}

// declare applies the observer with the given declarations, and one for drain.
func (f *fixture) declare(apiTypes, declarations string) {
	f.t.Helper()
	f.apply(fmt.Sprintf(`{apiVersion: fleetgate.io/v1alpha1, kind: EventObserver, metadata: {name: $NAME, labels: {test: $NAME}},
		spec: {crds: {app: {apiTypes: %s, operatorBox: {observe: {events: {
			drain: {reason: drain-$NAME, keyFrom: {name: nobody}}, %s}}}}}}}`, apiTypes, declarations))
}

// observe starts the reconciler, and returns once the declarations are in effect.
func (f *fixture) observe(apiTypes, declarations string) (stop func()) {
	f.t.Helper()
	stop = f.start(cluster.Config)
	f.declare(apiTypes, declarations)
	f.awaitReason(v1alpha1.ReasonObserving)
	return stop
}

func (f *fixture) awaitReason(reason string) (message string) {
	f.t.Helper()
	cluster.Await(f.t, f.observer, func(c *assert.CollectT) {
		ready := meta.FindStatusCondition(f.observer.Status.Conditions, "Ready")
		require.NotNil(c, ready)
		assert.Equal(c, f.observer.Generation, ready.ObservedGeneration)
		assert.Equal(c, reason, ready.Reason, ready.Message)
		assert.Equal(c, reason == v1alpha1.ReasonObserving, ready.Status == metav1.ConditionTrue)
		message = ready.Message
	})
	return message
}

// drain returns once every Event written so far has had its effect.
func (f *fixture) drain() {
	f.t.Helper()
	last := f.emit(func(e *eventsv1.Event) { e.Reason = "drain-" + f.name })
	cluster.Await(f.t, f.observer, func(c *assert.CollectT) {
		order, err := resourceversion.CompareResourceVersion(f.observer.Status.Checkpoints["app"].ResourceVersion, last.ResourceVersion)
		require.NoError(c, err)
		assert.GreaterOrEqual(c, order, 0)
	})
}

func (f *fixture) emit(edits ...func(*eventsv1.Event)) *eventsv1.Event {
	f.t.Helper()
	event := f.event()
	for _, edit := range edits {
		edit(event)
	}
	require.NoError(f.t, cluster.Client.Create(f.t.Context(), event))
	return event
}

func (f *fixture) event() *eventsv1.Event {
	return &eventsv1.Event{
		ObjectMeta:          metav1.ObjectMeta{GenerateName: "event-", Namespace: f.name},
		EventTime:           metav1.NowMicro(),
		Reason:              f.name,
		Action:              "Provision",
		Type:                "Normal",
		ReportingController: "databases.example.com/operator",
		ReportingInstance:   "operator-0",
		Regarding:           corev1.ObjectReference{APIVersion: "databases.example.com/v1", Kind: "Database", Name: "my-db", Namespace: f.name},
	}
}

func in(namespace string) func(*eventsv1.Event) {
	return func(e *eventsv1.Event) { e.Namespace, e.Regarding.Namespace = namespace, namespace }
}

func about(action string) func(*eventsv1.Event) {
	return func(e *eventsv1.Event) { e.Action = action }
}

func (f *fixture) repeat(event *eventsv1.Event) {
	f.t.Helper()
	event.Series = &eventsv1.EventSeries{Count: 2, LastObservedTime: metav1.NowMicro()}
	require.NoError(f.t, cluster.Client.Update(f.t.Context(), event))
}

func (f *fixture) configMap(namespace, name string) *corev1.ConfigMap {
	f.t.Helper()
	primary := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	require.NoError(f.t, cluster.Client.Create(f.t.Context(), primary))
	return primary
}

// appKind names the kind that installApps installs.
const appKind = "{group: $NAME.example.com, version: v1, kind: App}"

func (f *fixture) installApps(scope string) {
	f.t.Helper()
	f.apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: apps.$NAME.example.com},
		spec: {group: $NAME.example.com, scope: ` + scope + `, names: {kind: App, plural: apps},
			versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
}

func (f *fixture) app(namespace, name string) *unstructured.Unstructured {
	f.t.Helper()
	app := &unstructured.Unstructured{}
	app.SetAPIVersion(f.name + ".example.com/v1")
	app.SetKind("App")
	app.SetNamespace(namespace)
	app.SetName(name)
	testcluster.Eventually(f.t, func(c *assert.CollectT) { assert.NoError(c, cluster.Client.Create(f.t.Context(), app)) })
	return app
}

// delivered reads what the primary has been told.
func (f *fixture) delivered(primary client.Object) v1alpha1.ObservedEvents {
	f.t.Helper()
	require.NoError(f.t, cluster.Client.Get(f.t.Context(), client.ObjectKeyFromObject(primary), primary))
	events, err := observe.FromAnnotation(primary)
	require.NoError(f.t, err)
	return events
}

// await waits until the primary has this change to the event under the name of a declaration.
func (f *fixture) await(primary client.Object, declaration string, event client.Object, change v1alpha1.Lifecycle) (got v1alpha1.ObservedEvent) {
	f.t.Helper()
	cluster.Await(f.t, primary, func(c *assert.CollectT) {
		events, err := observe.FromAnnotation(primary)
		require.NoError(c, err)
		got = events[declaration]
		assert.Equal(c, event.GetUID(), got.UID)
		assert.Equal(c, change, got.Lifecycle)
	})
	return got
}

// acknowledge removes the annotation, so that a second delivery would show.
func (f *fixture) acknowledge(primary client.Object) {
	f.t.Helper()
	require.NotEmpty(f.t, f.delivered(primary))
	primary.SetAnnotations(nil)
	require.NoError(f.t, cluster.Client.Update(f.t.Context(), primary))
}
