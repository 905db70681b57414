package secrets

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Tracker remembers which Secrets each object of one controller read in its
// last reconciliation. Pass it to the builder's WatchesRawSource.
type Tracker struct {
	live client.Reader

	mu        sync.Mutex
	queue     workqueue.TypedInterface[reconcile.Request]
	readersOf map[types.NamespacedName]sets.Set[reconcile.Request]
	readBy    map[reconcile.Request][]types.NamespacedName
}

func newTracker(live client.Reader) *Tracker {
	return &Tracker{
		live:      live,
		readersOf: map[types.NamespacedName]sets.Set[reconcile.Request]{},
		readBy:    map[reconcile.Request][]types.NamespacedName{},
	}
}

// Start implements source.Source.
func (t *Tracker) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = queue
	return nil
}

// Begin forgets what the object read before, and returns the Reader for this
// reconciliation. Call it first, so that a deleted object is forgotten too.
func (t *Tracker) Begin(request reconcile.Request) Reader {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, secret := range t.readBy[request] {
		if t.readersOf[secret].Delete(request).Len() == 0 {
			delete(t.readersOf, secret)
		}
	}
	delete(t.readBy, request)
	return Reader{tracker: t, request: request}
}

func (t *Tracker) track(request reconcile.Request, secret types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.readersOf[secret].Has(request) {
		return
	}
	if t.readersOf[secret] == nil {
		t.readersOf[secret] = sets.New[reconcile.Request]()
	}
	t.readersOf[secret].Insert(request)
	t.readBy[request] = append(t.readBy[request], secret)
}

func (t *Tracker) wake(secret types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for request := range t.readersOf[secret] {
		t.queue.Add(request)
	}
}

func (t *Tracker) wakeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for request := range t.readBy {
		t.queue.Add(request)
	}
}
