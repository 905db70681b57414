// Package stale tells a reconciler that its cache has not seen its last write yet.
package stale

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Versions remembers the resource versions that a reconciler has written over.
// Working from one of them could only end in a conflict, and the write's own
// watch event brings the next turn. The zero value is ready to use.
type Versions struct {
	mu       sync.Mutex
	replaced map[types.NamespacedName][]string
}

// Write runs a write that leaves its result in obj, and remembers the version it replaced.
func (v *Versions) Write(obj client.Object, write func() error) error {
	before := obj.GetResourceVersion()
	if err := write(); err != nil || obj.GetResourceVersion() == before {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.replaced == nil {
		v.replaced = map[types.NamespacedName][]string{}
	}
	key := client.ObjectKeyFromObject(obj)
	v.replaced[key] = append(v.replaced[key], before)
	return nil
}

// Has reports whether obj was written over. If not, the cache has caught up, and obj is forgotten.
func (v *Versions) Has(obj client.Object) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	key := client.ObjectKeyFromObject(obj)
	if slices.Contains(v.replaced[key], obj.GetResourceVersion()) {
		return true
	}
	delete(v.replaced, key)
	return false
}

// Forget drops what is known of an object that is gone.
func (v *Versions) Forget(key types.NamespacedName) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.replaced, key)
}
