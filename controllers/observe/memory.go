package observe

import (
	"context"
	"errors"
	"maps"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/dispatch"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// memory is the sink of a Source: it keeps a match and enqueues its primary.
type memory struct {
	mu        sync.Mutex
	byPrimary map[types.UID]v1alpha1.ObservedEvents
	requests  queue
}

func newMemory() *memory {
	return &memory{byPrimary: map[types.UID]v1alpha1.ObservedEvents{}}
}

func (m *memory) connect(requests queue) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.requests != nil {
		return errors.New("a Source serves one controller; create another")
	}
	m.requests = requests
	return nil
}

func (m *memory) Update(_ context.Context, _ match.Kind, primary *metav1.PartialObjectMetadata, news dispatch.News) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	stored := m.byPrimary[primary.UID]
	fresh := news(stored)
	if len(fresh) == 0 {
		return nil
	}
	if stored == nil {
		stored = v1alpha1.ObservedEvents{}
		m.byPrimary[primary.UID] = stored
	}
	maps.Copy(stored, fresh)
	m.requests.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(primary)})
	return nil
}

func (m *memory) events(primary types.UID) v1alpha1.ObservedEvents {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.byPrimary[primary])
}

func (m *memory) forget(primary types.UID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.byPrimary, primary)
}
