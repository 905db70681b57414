// Package gather reads what a policy needs to judge an object. Its reader may be
// a cache, the API server or a set of files.
//
// The objects that it returns may be the cache's own, and must not be changed.
package gather

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const pageSize = 500

// get reads a cluster-scoped object, or returns nil if there is none of that name.
func get[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, name string) (P, error) {
	object := P(new(T))
	if found, err := read(ctx, reader, client.ObjectKey{Name: name}, object); !found {
		return nil, err
	}
	return object, nil
}

func read(ctx context.Context, reader client.Reader, key client.ObjectKey, into client.Object) (found bool, err error) {
	// A name that cannot be part of a URL names nothing, but would fail the request.
	if key.Name == "" || len(content.IsPathSegmentName(key.Name)) > 0 || len(content.IsPathSegmentName(key.Namespace)) > 0 {
		return false, nil
	}
	err = reader.Get(ctx, key, into, client.UnsafeDisableDeepCopy)
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("read %T %q: %w", into, key.Name, err)
	}
	return err == nil, nil
}

// getInto reads a cluster-scoped object into a map, unless it is there already or does not exist.
func getInto[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, objects map[string]P, name string) error {
	if objects[name] != nil {
		return nil
	}
	object, err := get[T, P](ctx, reader, name)
	if object != nil {
		objects[name] = object
	}
	return err
}

func list(ctx context.Context, reader client.Reader, into client.ObjectList, options ...client.ListOption) error {
	if err := reader.List(ctx, into, append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return fmt.Errorf("read %T: %w", into, err)
	}
	return nil
}
