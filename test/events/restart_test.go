package events_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// An outage begins when it is called and ends when its result is.
type outage func(f *fixture, stop func()) (end func())

func restart(f *fixture, stop func()) (end func()) {
	stop()
	return func() { f.start(cluster.Config) }
}

func expiredWatch(f *fixture, _ func()) (end func()) {
	f.wire.sever(true)
	f.awaitReason(v1alpha1.ReasonUnavailable)
	since := f.emit(about("unrelated")).ResourceVersion
	return func() {
		testcluster.Eventually(f.t, func(c *assert.CollectT) {
			err := cluster.Client.List(f.t.Context(), &eventsv1.EventList{}, client.InNamespace(f.name), &client.ListOptions{
				Raw: &metav1.ListOptions{ResourceVersion: since, ResourceVersionMatch: metav1.ResourceVersionMatchExact},
			})
			assert.True(c, apierrors.IsResourceExpired(err), "not compacted yet: %v", err)
		})
		lists := f.wire.count("GET", "/events")
		f.wire.sever(false)
		testcluster.Eventually(f.t, func(c *assert.CollectT) { assert.Greater(c, f.wire.count("GET", "/events"), lists) })
	}
}

func TestAnOutageNeitherRepeatsNorLosesAnEvent(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]outage{"restart": restart, "relist": expiredWatch} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			primary := f.configMap(f.name, "app")
			stop := f.observe(configMaps, `
				before:     {reason: $NAME, action: before},
				oldCreated: {reason: $NAME, action: old, on: [create]},
				oldUpdated: {reason: $NAME, action: old, on: [update]},
				newCreated: {reason: $NAME, action: new, on: [create]},
				newUpdated: {reason: $NAME, action: new, on: [update]},
				latest:     {reason: $NAME, action: many}`)
			f.emit(about("before"))
			old := f.emit(about("old"))
			f.drain()
			f.assertReached(primary, "before", "oldCreated")
			f.acknowledge(primary)

			end := begin(f, stop)
			f.repeat(old)
			fresh := f.emit(about("new"))
			f.repeat(fresh)
			var latest *eventsv1.Event
			// A list is in the order of names, which is not that of time.
			for _, name := range []string{"b", "c", "a"} {
				latest = f.emit(about("many"), func(e *eventsv1.Event) { e.Name = name })
			}
			end()

			f.drain()
			f.assertReached(primary, "oldUpdated", "newCreated", "newUpdated", "latest")
			f.await(primary, "newCreated", fresh, "create")
			f.await(primary, "latest", latest, "create")
		})
	}
}

func TestACrashBeforeTheCheckpointRepeatsNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	stop := f.observe(configMaps, `ready: {reason: $NAME}`)
	unsaved := f.observer.Status.DeepCopy()
	f.emit()
	f.await(primary, "ready", f.emit(), "create")
	stop()
	f.setStatus(*unsaved)

	writes := f.wire.count("PATCH", "/configmaps/app")
	f.start(cluster.Config)
	f.drain()
	assert.Equal(t, writes, f.wire.count("PATCH", "/configmaps/app"))
}

func TestEventsReachAnObserverThatWasCreatedDuringAnOutage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.emit(about("before"))
	f.declare(configMaps, `before: {reason: $NAME, action: before}, after: {reason: $NAME, action: after}`)
	event := f.emit(about("after"))

	f.start(cluster.Config)
	f.await(primary, "after", event, "create")
	f.assertReached(primary, "after")
}

func TestStateRestoredFromAnotherClusterBlocksNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: app,
		annotations: {fleetgate.io/events: '{"ready": {"resourceVersion": "999999999"}}'}}}`)[0]
	f.declare(configMaps, `ready: {reason: $NAME}`)
	f.setStatus(v1alpha1.EventObserverStatus{
		Checkpoints: map[string]v1alpha1.Checkpoint{"app": {ResourceVersion: "999999999", Time: metav1.Unix(1, 0)}},
	})
	event := f.emit()

	f.start(cluster.Config)
	f.await(primary, "ready", event, "create")
	f.await(primary, "ready", f.emit(), "create")
}

func TestASettledObserverIsNotWritten(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.observe(configMaps, `ready: {reason: $NAME}`)()
	writes := f.wire.count("PATCH", "/status")

	f.start(cluster.Config)
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, f.wire.count("WATCH", "/events"), 2) })
	f.emit(func(e *eventsv1.Event) { e.Reason = "Unrelated" })
	f.drain()
	assert.Equal(t, writes+1, f.wire.count("PATCH", "/status"), "only drain has moved the checkpoint")
}

func (f *fixture) setStatus(status v1alpha1.EventObserverStatus) {
	f.t.Helper()
	require.NoError(f.t, cluster.Client.Get(f.t.Context(), client.ObjectKeyFromObject(f.observer), f.observer))
	f.observer.Status = status
	require.NoError(f.t, cluster.Client.Status().Update(f.t.Context(), f.observer))
}
