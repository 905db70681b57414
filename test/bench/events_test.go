package bench

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers/eventobserver"
	"github.com/fleetgate/fleetgate/controllers/observe"
	fleetgate "github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// BenchmarkUnrelatedEvents compares the heap that 20,000 Events leave behind
// in the observer, when watched and when listed, with that in an informer.
func BenchmarkUnrelatedEvents(b *testing.B) {
	const events = 20_000
	for b.Loop() {
		o := startEventObserver(b)
		o.await(o.emit("DatabaseReady", 0))
		before := eventHeap()

		o.flood("Unrelated", events)
		o.await(o.emit("DatabaseReady", 1))
		watched := eventHeap() - before

		o.stop()
		missed := o.emit("DatabaseReady", 2)
		o.start()
		o.await(missed)
		o.awaitCheckpoint(missed)
		listed := eventHeap() - before

		before = eventHeap()
		stop := o.cluster.MustRunManager(manager.Options{}, func(ctx context.Context, mgr manager.Manager) error {
			_, err := mgr.GetCache().GetInformer(ctx, &eventsv1.Event{})
			return err
		})
		informer := eventHeap() - before
		stop()
		o.stop()

		b.ReportMetric(0, "ns/op")
		b.ReportMetric(watched, "KiB-watched")
		b.ReportMetric(listed, "KiB-listed")
		b.ReportMetric(informer, "KiB-informer")
		b.ReportMetric(max(watched, listed)/informer, "ratio")
	}
}

// BenchmarkEventBurst counts the writes that 5,000 matching Events cause to one primary.
func BenchmarkEventBurst(b *testing.B) {
	const events = 5000
	for b.Loop() {
		o := startEventObserver(b)
		writes, err := o.clients.CoreV1().ConfigMaps(o.primary.Namespace).Watch(b.Context(), metav1.ListOptions{ResourceVersion: o.primary.ResourceVersion})
		require.NoError(b, err)

		began := time.Now()
		o.flood("DatabaseReady", events-1)
		last := o.emit("DatabaseReady", events)
		ended := time.Now()
		o.await(last)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(ended.Sub(began).Seconds(), "s-burst")
		b.ReportMetric(time.Since(ended).Seconds(), "s-until-last")

		count := 0
		for write := range writes.ResultChan() {
			primary, ok := write.Object.(*corev1.ConfigMap)
			require.True(b, ok, "watch ended with %v", write.Object)
			if count++; primary.ResourceVersion == o.primary.ResourceVersion {
				break
			}
		}
		writes.Stop()
		o.stop()
		b.ReportMetric(float64(count), "writes")
	}
}

// eventObserver is a cluster in which the reason DatabaseReady reaches one ConfigMap.
type eventObserver struct {
	b        *testing.B
	cluster  *testcluster.Cluster
	clients  kubernetes.Interface
	observer *fleetgate.EventObserver
	primary  *corev1.ConfigMap
	stop     func()
}

func startEventObserver(b *testing.B) *eventObserver {
	cluster := testcluster.Start(b, testcluster.Options{})
	unlimited := rest.CopyConfig(cluster.Config)
	unlimited.QPS = -1
	o := &eventObserver{
		b:        b,
		cluster:  cluster,
		clients:  kubernetes.NewForConfigOrDie(unlimited),
		observer: &fleetgate.EventObserver{ObjectMeta: metav1.ObjectMeta{Name: "bench"}},
		primary:  &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace(b, nil), Name: "app"}},
	}
	require.NoError(b, cluster.Client.Create(b.Context(), o.primary))
	cluster.Apply(b, "", `
apiVersion: fleetgate.io/v1alpha1
kind: EventObserver
metadata: {name: bench}
spec:
  crds:
    app:
      apiTypes: {version: v1, kind: ConfigMap}
      operatorBox: {observe: {events: {dbReady: {reason: DatabaseReady, keyFrom: {name: app}}}}}`)
	o.start()
	cluster.Await(b, o.observer, func(c *assert.CollectT) {
		assert.True(c, meta.IsStatusConditionTrue(o.observer.Status.Conditions, "Ready"))
	})
	return o
}

func (o *eventObserver) start() {
	o.stop = o.cluster.MustRunManager(manager.Options{}, func(_ context.Context, mgr manager.Manager) error {
		return eventobserver.Setup(mgr)
	})
}

func (o *eventObserver) emit(reason string, i int) *eventsv1.Event {
	event, err := o.clients.EventsV1().Events(o.primary.Namespace).Create(o.b.Context(), &eventsv1.Event{
		ObjectMeta:          metav1.ObjectMeta{Name: strings.ToLower(reason) + "." + strconv.Itoa(i)},
		EventTime:           metav1.NowMicro(),
		Reason:              reason,
		Action:              "Provision",
		Type:                "Normal",
		Note:                "The database accepts connections",
		ReportingController: "databases.example.com/operator",
		ReportingInstance:   "operator-0",
		Regarding:           corev1.ObjectReference{Kind: "Database", Namespace: o.primary.Namespace, Name: "my-db"},
	}, metav1.CreateOptions{})
	assert.NoError(o.b, err)
	return event
}

func (o *eventObserver) flood(reason string, events int) {
	const writers = 16
	workqueue.ParallelizeUntil(o.b.Context(), writers, events, func(i int) { o.emit(reason, i) })
}

func (o *eventObserver) await(event *eventsv1.Event) {
	o.cluster.Await(o.b, o.primary, func(c *assert.CollectT) {
		delivered, err := observe.FromAnnotation(o.primary)
		require.NoError(c, err)
		assert.Equal(c, event.UID, delivered["dbReady"].UID)
	})
}

func (o *eventObserver) awaitCheckpoint(event *eventsv1.Event) {
	o.cluster.Await(o.b, o.observer, func(c *assert.CollectT) {
		assert.Contains(c, o.observer.Status.Checkpoints["app"].UIDs, event.UID)
	})
}

// eventHeap returns the live heap in KiB.
func eventHeap() float64 {
	// The second collection empties the sync.Pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1024
}
