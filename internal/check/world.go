package check

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
)

var reservationKind = celld.GroupVersion.WithKind("CelldStorageReservation").GroupKind()

// An entry is what one layer says of an object.
type entry struct {
	key
	// stored is nil, or returns nil, for an object that does not exist.
	stored func() *unstructured.Unstructured
	// forbidden marks one that may exist, and cannot be read.
	forbidden bool

	file string
	line int
	// first is the first manifest of this object in its layer, which may be this one.
	first *entry
	// changes is set for an input, and reports whether applying it makes a difference.
	changes func() bool
}

func (e *entry) object() *unstructured.Unstructured {
	if e == nil || e.stored == nil {
		return nil
	}
	return e.stored()
}

func (e *entry) isChange() bool { return e != nil && e.changes != nil && e.changes() }

// A layer is one account of what exists: the inputs, their earlier versions, the context.
type layer interface {
	// get returns nil if the layer says nothing of the object.
	get(ctx context.Context, k key) (*entry, error)
	all(ctx context.Context, kind schema.GroupKind) (map[key]*entry, error)
}

// A world is the state of a cluster. The first layer that speaks of an object decides.
type world struct {
	layers   []layer
	listings memo[schema.GroupKind, *listing]
}

// A listing holds the objects of one kind, sorted as a server lists them.
type listing struct {
	entries     []*entry
	byNamespace map[string][]*entry
	byBucket    map[string][]*entry
	// change is one of the inputs that made a difference to it.
	change *entry
}

func (w *world) get(ctx context.Context, k key) (*entry, error) {
	for _, l := range w.layers {
		if found, err := l.get(ctx, k); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

func (w *world) list(ctx context.Context, kind schema.GroupKind) (*listing, error) {
	return w.listings.get(kind, func() (*listing, error) {
		merged := map[key]*entry{}
		for _, l := range slices.Backward(w.layers) {
			entries, err := l.all(ctx, kind)
			if err != nil {
				return nil, err
			}
			maps.Copy(merged, entries)
		}
		return newListing(kind, merged), nil
	})
}

func newListing(kind schema.GroupKind, entries map[key]*entry) *listing {
	l := &listing{byNamespace: map[string][]*entry{}, byBucket: map[string][]*entry{}}
	l.entries = slices.SortedFunc(maps.Values(entries), func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	for _, e := range l.entries {
		if l.change == nil && e.isChange() {
			l.change = e
		}
		l.byNamespace[e.namespace] = append(l.byNamespace[e.namespace], e)
		if kind == reservationKind && e.object() != nil {
			bucket := bucketOf(e.object())
			l.byBucket[bucket] = append(l.byBucket[bucket], e)
		}
	}
	return l
}

func bucketOf(reservation *unstructured.Unstructured) string {
	return stringFields(reservation.Object).Get("spec.bucket")
}

// A memo computes the value of each key once, however many ask at a time.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(k K, compute func() (V, error)) (V, error) {
	once, ok := m.values.Load(k)
	if !ok {
		once, _ = m.values.LoadOrStore(k, sync.OnceValues(compute))
	}
	return once.(func() (V, error))()
}
