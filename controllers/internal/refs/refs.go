// Package refs follows references by name, and wakes the holder of a reference
// when its target changes.
package refs

import (
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
)

// Get reads the target of a reference into obj. A missing one is an
// InvalidReference. An empty name refers to nothing, and leaves obj as it is.
func Get(ctx context.Context, reader client.Reader, namespace, name string, obj client.Object) error {
	if name == "" {
		return nil
	}
	kind := reflect.TypeOf(obj).Elem().Name()
	err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj)
	if apierrors.IsNotFound(err) {
		return outcome.Invalid("%s %q does not exist", kind, name)
	}
	if err != nil {
		return fmt.Errorf("read %s %q: %w", kind, name, err)
	}
	return nil
}

// Field is a reference that objects of type T hold.
type Field[T client.Object] struct {
	// Name names the index.
	Name string
	// Of returns the name that an object refers to, or "".
	Of func(T) string
}

// Index makes the manager's cache look up holders by the field.
func (f Field[T]) Index(ctx context.Context, mgr manager.Manager) error {
	holder, _ := reflect.TypeAssert[T](reflect.New(reflect.TypeFor[T]().Elem()))
	return mgr.GetFieldIndexer().IndexField(ctx, holder, f.Name, func(obj client.Object) []string {
		if holder, ok := obj.(T); ok && f.Of(holder) != "" {
			return []string{f.Of(holder)}
		}
		return nil
	})
}

// Handler wakes the holders that name a changed object: those of its namespace,
// or all of them if it is cluster-scoped.
func (f Field[T]) Handler(reader client.Reader, emptyList client.ObjectList) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, target client.Object) []reconcile.Request {
		return f.Requests(ctx, reader, emptyList, target.GetNamespace(), target.GetName())
	})
}

// LabelHandler wakes the holder whose field equals a label of a changed object in its namespace.
func (f Field[T]) LabelHandler(reader client.Reader, emptyList client.ObjectList, label string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		return f.Requests(ctx, reader, emptyList, obj.GetNamespace(), obj.GetLabels()[label])
	})
}

// Requests returns a request for each holder whose field has the value.
func (f Field[T]) Requests(ctx context.Context, reader client.Reader, emptyList client.ObjectList, namespace, value string) []reconcile.Request {
	var requests []reconcile.Request
	list, _ := emptyList.DeepCopyObject().(client.ObjectList)
	err := reader.List(ctx, list, client.InNamespace(namespace), client.MatchingFields{f.Name: value}, client.UnsafeDisableDeepCopy)
	if err == nil {
		err = meta.EachListItem(list, func(item runtime.Object) error {
			if holder, ok := item.(T); ok {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(holder)})
			}
			return nil
		})
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot find the holders of a reference", "field", f.Name, "value", value)
	}
	return requests
}
