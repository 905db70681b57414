package check

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A view is a world as the admission of one write finds it: with that write not yet made.
type view struct {
	ctx   context.Context
	world *world
	// subject is the object that is written, and old what is stored of it.
	subject, old *unstructured.Unstructured
	self         key

	// changes are the other inputs that were read and make a difference.
	changes []*entry
	// err is the first failure to read. It voids the verdict.
	err error
}

func (v *view) Get(kind schema.GroupKind, namespace, name string) *unstructured.Unstructured {
	k := key{kind, namespace, name}
	if k == v.self {
		return v.old
	}
	found, err := v.world.get(v.ctx, k)
	v.note(found, err)
	return found.object()
}

func (v *view) List(kind schema.GroupKind, namespace string) []*unstructured.Unstructured {
	listed, err := v.world.list(v.ctx, kind)
	if err != nil {
		v.note(nil, err)
		return nil
	}
	v.note(listed.change, nil)
	entries := listed.entries
	switch {
	case kind == reservationKind && v.self.kind == kind:
		// A reservation's rivals share its bucket. Listing all for each would take quadratic time.
		entries = listed.byBucket[bucketOf(v.subject)]
	case namespace != "":
		entries = listed.byNamespace[namespace]
	}
	var objects []*unstructured.Unstructured
	for _, e := range entries {
		object := v.old
		if e.key != v.self {
			object = e.object()
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

func (v *view) forbidden(k key) bool {
	found, _ := v.world.get(v.ctx, k)
	return found != nil && found.forbidden
}

func (v *view) note(read *entry, err error) {
	if v.err == nil {
		v.err = err
	}
	if read.isChange() && read.key != v.self && !slices.ContainsFunc(v.changes, func(e *entry) bool { return e.key == read.key }) {
		v.changes = append(v.changes, read)
	}
}
