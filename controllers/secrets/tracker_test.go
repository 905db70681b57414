package secrets

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestTrackerWakesOnlyCurrentReaders(t *testing.T) {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	defer queue.ShutDown()
	woken := func() (names []string) {
		for queue.Len() > 0 {
			request, _ := queue.Get()
			queue.Done(request)
			names = append(names, request.Name)
		}
		return names
	}
	named := func(name string) types.NamespacedName { return types.NamespacedName{Namespace: "ns", Name: name} }
	a, b := reconcile.Request{NamespacedName: named("a")}, reconcile.Request{NamespacedName: named("b")}
	tracker := newTracker(nil)
	require.NoError(t, tracker.Start(t.Context(), queue))

	tracker.Begin(a).Watch("ns", "shared")
	tracker.Begin(b).Watch("ns", "shared")
	tracker.wake(named("unrelated"))
	assert.Empty(t, woken())
	tracker.wake(named("shared"))
	assert.ElementsMatch(t, []string{"a", "b"}, woken())

	tracker.Begin(a).Watch("ns", "own")
	tracker.wake(named("shared"))
	assert.Equal(t, []string{"b"}, woken())
	tracker.wakeAll()
	assert.ElementsMatch(t, []string{"a", "b"}, woken())

	tracker.Begin(a)
	tracker.Begin(b)
	assert.Empty(t, tracker.readersOf, "objects that are gone still take memory")
	assert.Empty(t, tracker.readBy)
}
