package owned

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Writer applies and deletes owned objects.
type Writer struct {
	// Client writes, and may read from a cache.
	Client client.Client
	// Live confirms what the cache says before a write, since a cache may be
	// behind or hold only labelled objects. If nil, Client is trusted.
	Live client.Reader
	// FieldManager is Manager if empty.
	FieldManager string
}

// Apply makes the fields that obj sets true of the stored object, by
// server-side apply, and leaves the stored object, status included, in obj.
// It writes nothing if they are true already.
//
// The object gets owner as its controller. One that has another controller, or
// has none and lacks obj's owner labels, is left alone: the error is a *ForeignError.
// With a nil owner there is no reference and no such check.
//
// A Secret must use Data, not StringData.
func (w Writer) Apply(ctx context.Context, owner, obj client.Object) error {
	gvk, err := w.Client.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	if err := w.apply(ctx, gvk, owner, obj); err != nil {
		if foreign, ok := err.(*ForeignError); ok { //nolint:errorlint // Returned bare by apply.
			return foreign
		}
		return fmt.Errorf("apply %s %s: %w", gvk.Kind, obj.GetName(), err)
	}
	return nil
}

func (w Writer) apply(ctx context.Context, gvk schema.GroupVersionKind, owner, obj client.Object) error {
	if owner != nil {
		if err := controllerutil.SetControllerReference(owner, obj, w.Client.Scheme()); err != nil {
			return err
		}
	}
	want, err := newIntent(gvk, obj)
	if err != nil {
		return err
	}
	manager := cmp.Or(w.FieldManager, Manager)

	var stored client.Object
	for _, reader := range w.readers() {
		if stored, err = get(ctx, reader, gvk, obj); err != nil {
			return err
		}
		if stored != nil && want.metBy(stored, manager) {
			overwrite(obj, stored)
			return nil
		}
	}
	if stored != nil {
		if owner != nil && !belongsTo(owner, stored, obj.GetLabels()) {
			return &ForeignError{Kind: gvk.Kind, Name: obj.GetName(), Controller: metav1.GetControllerOf(stored)}
		}
		// The check above says nothing about an object that has replaced this one.
		want.SetUID(stored.GetUID())
	}

	body, err := want.MarshalJSON()
	if err != nil {
		return err
	}
	applied := blank(gvk, obj)
	err = w.Client.Patch(ctx, applied, client.RawPatch(types.ApplyPatchType, body), client.FieldOwner(manager), client.ForceOwnership)
	if err != nil {
		return err
	}
	overwrite(obj, applied)
	return nil
}

// Delete deletes the object of obj's kind and name if owner controls it, and
// reports whether such an object was still there. It reads through Client.
func (w Writer) Delete(ctx context.Context, owner, obj client.Object) (existed bool, err error) {
	gvk, err := w.Client.GroupVersionKindFor(obj)
	if err != nil {
		return false, err
	}
	stored, err := get(ctx, w.Client, gvk, obj)
	if err != nil {
		return false, fmt.Errorf("read %s %s: %w", gvk.Kind, obj.GetName(), err)
	}
	if stored == nil || !metav1.IsControlledBy(stored, owner) {
		return false, nil
	}
	if stored.GetDeletionTimestamp() != nil {
		return true, nil
	}
	uid := stored.GetUID()
	err = w.Client.Delete(ctx, stored, client.Preconditions{UID: &uid}, client.PropagationPolicy(metav1.DeletePropagationBackground))
	if client.IgnoreNotFound(err) != nil {
		return true, fmt.Errorf("delete %s %s: %w", gvk.Kind, obj.GetName(), err)
	}
	return true, nil
}

func (w Writer) readers() []client.Reader {
	if w.Live == nil {
		return []client.Reader{w.Client}
	}
	return []client.Reader{w.Client, w.Live}
}

// get returns the stored object of like's kind and name, or nil.
func get(ctx context.Context, reader client.Reader, gvk schema.GroupVersionKind, like client.Object) (client.Object, error) {
	stored := blank(gvk, like)
	err := reader.Get(ctx, client.ObjectKeyFromObject(like), stored)
	if apierrors.IsNotFound(err) {
		return nil, nil //nolint:nilnil // Absence is an answer here.
	}
	return stored, err
}

// blank returns an object with only the type and name of like. Decoding into a
// filled one would keep the fields that the response lacks.
func blank(gvk schema.GroupVersionKind, like client.Object) client.Object {
	obj, _ := reflect.TypeAssert[client.Object](reflect.New(reflect.TypeOf(like).Elem()))
	obj.GetObjectKind().SetGroupVersionKind(gvk)
	obj.SetNamespace(like.GetNamespace())
	obj.SetName(like.GetName())
	return obj
}

func overwrite(obj, with client.Object) {
	reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(with).Elem())
}
