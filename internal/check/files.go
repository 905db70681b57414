package check

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A fileLayer holds the objects of some files. It reads a kind when that is first asked for.
type fileLayer struct {
	*index
	place func(*unstructured.Unstructured) key
	// store turns a manifest into what the cluster holds.
	store func(key, *unstructured.Unstructured) *unstructured.Unstructured
	// differs is set for the inputs.
	differs func(*entry) bool
	kinds   memo[schema.GroupKind, map[key]*entry]
}

func (f *fileLayer) get(ctx context.Context, k key) (*entry, error) {
	entries, err := f.all(ctx, k.kind)
	return entries[k], err
}

func (f *fileLayer) all(_ context.Context, kind schema.GroupKind) (map[key]*entry, error) {
	return f.kinds.get(kind, func() (map[key]*entry, error) {
		entries := map[key]*entry{}
		for d, err := range f.documents(kind) {
			if err != nil {
				return nil, err
			}
			object := d.Object
			e := &entry{key: f.place(object), file: d.File, line: d.Line}
			if e.name == "" {
				continue
			}
			e.stored = sync.OnceValue(func() *unstructured.Unstructured { return f.store(e.key, object) })
			if f.differs != nil {
				e.changes = sync.OnceValue(func() bool { return f.differs(e) })
			}
			if e.first = e; entries[e.key] != nil {
				e.first = entries[e.key].first
			}
			entries[e.key] = e
		}
		return entries, nil
	})
}

// A difference is what is in one layer and not in another.
type difference struct{ in, notIn layer }

func (d difference) get(ctx context.Context, k key) (*entry, error) {
	found, err := d.in.get(ctx, k)
	if found == nil {
		return nil, err
	}
	if other, err := d.notIn.get(ctx, k); other != nil || err != nil {
		return nil, err
	}
	return found, nil
}

func (d difference) all(ctx context.Context, kind schema.GroupKind) (map[key]*entry, error) {
	entries, err := d.in.all(ctx, kind)
	if err != nil {
		return nil, err
	}
	others, err := d.notIn.all(ctx, kind)
	only := map[key]*entry{}
	for k, e := range entries {
		if others[k] == nil {
			only[k] = e
		}
	}
	return only, err
}

// removed says that the objects of a layer do not exist.
type removed struct{ layer }

func (r removed) get(ctx context.Context, k key) (*entry, error) {
	found, err := r.layer.get(ctx, k)
	if found == nil {
		return nil, err
	}
	return tombstone(found), nil
}

func (r removed) all(ctx context.Context, kind schema.GroupKind) (map[key]*entry, error) {
	entries, err := r.layer.all(ctx, kind)
	gone := make(map[key]*entry, len(entries))
	for k, e := range entries {
		gone[k] = tombstone(e)
	}
	return gone, err
}

func tombstone(e *entry) *entry {
	return &entry{key: e.key, file: e.file, line: e.line, changes: func() bool { return true }}
}
