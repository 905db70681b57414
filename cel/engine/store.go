package engine

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
)

// Objects is a view of what a cluster holds. Callers must not change what it returns.
type Objects interface {
	// Get returns nil if there is no such object.
	Get(kind runtimeschema.GroupKind, namespace, name string) *unstructured.Unstructured
	// List sorts by namespace and name. The namespace "" means all.
	List(kind runtimeschema.GroupKind, namespace string) []*unstructured.Unstructured
}

type clusterKey struct{}

// ClusterFrom gives a webhook's handler the [Request.Cluster] of the write that it is judging.
func ClusterFrom(ctx context.Context) Objects {
	if cluster, ok := ctx.Value(clusterKey{}).(Objects); ok {
		return cluster
	}
	return NewStore()
}

// A Store holds objects in memory. It may be read concurrently while nobody writes to it.
type Store struct {
	shelves map[runtimeschema.GroupKind]map[string]shelf
}

// A shelf holds one kind in one namespace, by name.
type shelf = map[string]*unstructured.Unstructured

// NewStore returns a store of the objects.
func NewStore(objects ...*unstructured.Unstructured) *Store {
	s := &Store{shelves: map[runtimeschema.GroupKind]map[string]shelf{}}
	for _, object := range objects {
		s.Put(object)
	}
	return s
}

// Put adds object, without copying it, in place of any of its kind, namespace and name.
func (s *Store) Put(object *unstructured.Unstructured) {
	kind, namespace := object.GroupVersionKind().GroupKind(), object.GetNamespace()
	if s.shelves[kind] == nil {
		s.shelves[kind] = map[string]shelf{}
	}
	if s.shelves[kind][namespace] == nil {
		s.shelves[kind][namespace] = shelf{}
	}
	s.shelves[kind][namespace][object.GetName()] = object
}

// Delete removes what has the kind, namespace and name of object.
func (s *Store) Delete(object *unstructured.Unstructured) {
	delete(s.shelves[object.GroupVersionKind().GroupKind()][object.GetNamespace()], object.GetName())
}

// Clone returns a store that shares the objects, but not later puts and deletes.
func (s *Store) Clone() *Store {
	clone := NewStore()
	for kind, shelves := range s.shelves {
		clone.shelves[kind] = make(map[string]shelf, len(shelves))
		for namespace, objects := range shelves {
			clone.shelves[kind][namespace] = maps.Clone(objects)
		}
	}
	return clone
}

// Get implements [Objects].
func (s *Store) Get(kind runtimeschema.GroupKind, namespace, name string) *unstructured.Unstructured {
	return s.shelves[kind][namespace][name]
}

// List implements [Objects].
func (s *Store) List(kind runtimeschema.GroupKind, namespace string) []*unstructured.Unstructured {
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = slices.Sorted(maps.Keys(s.shelves[kind]))
	}
	var list []*unstructured.Unstructured
	for _, namespace := range namespaces {
		objects := s.shelves[kind][namespace]
		for _, name := range slices.Sorted(maps.Keys(objects)) {
			list = append(list, objects[name])
		}
	}
	return list
}
