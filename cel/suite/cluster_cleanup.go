package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// removeUnless deletes the created objects that are not to be kept, newest first.
func (c *Cluster) removeUnless(ctx context.Context, keep func(*createdObject) bool) error {
	var errs []error
	for _, o := range slices.Backward(c.created) {
		if keep(o) {
			continue
		}
		var err error
		poll(ctx, c.Patience, func() bool {
			err = o.remove(ctx)
			return err == nil
		})
		if err != nil {
			errs = append(errs, fmt.Errorf("%s is left behind: %w", o.id, err))
		}
	}
	c.created = slices.DeleteFunc(c.created, func(o *createdObject) bool { return !keep(o) })
	return errors.Join(errs...)
}

// remove returns nil once the object is gone.
func (o *createdObject) remove(ctx context.Context) error {
	var patchErr error
	if o.fixture.Cleanup != nil && o.id.kind == o.fixture.CleanupKind {
		patchErr = o.patch(ctx, o.fixture.Cleanup)
	}
	err := o.delete(ctx)
	if (apierrors.IsForbidden(err) || apierrors.IsInvalid(err)) && o.fixture.Cleanup != nil && o.id.kind != o.fixture.CleanupKind {
		patchErr = o.patch(ctx, o.fixture.Cleanup)
		err = o.delete(ctx)
	}
	stored, getErr := o.get(ctx)
	if stored == nil {
		return getErr
	}
	if err != nil {
		return errors.Join(patchErr, err)
	}
	// A CRD's finalizer is the server's own, and deletes the CRD's objects.
	if o.id.kind != crdKind {
		if err := o.patch(ctx, map[string]any{"metadata": map[string]any{"finalizers": nil}}); err != nil {
			return err
		}
	}
	if stored, err = o.get(ctx); stored != nil {
		return errors.New("it is still being deleted")
	}
	return err
}

func (o *createdObject) get(ctx context.Context) (*unstructured.Unstructured, error) {
	stored, err := o.resource.Get(ctx, o.id.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || err == nil && stored.GetUID() != o.uid {
		return nil, nil
	}
	return stored, err
}

func (o *createdObject) delete(ctx context.Context) error {
	return o.resource.Delete(ctx, o.id.name, metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(o.uid))})
}

// patch names the UID, so that it fails on another object of the same name.
func (o *createdObject) patch(ctx context.Context, patch map[string]any) error {
	guarded := (&unstructured.Unstructured{Object: patch}).DeepCopy()
	guarded.SetUID(o.uid)
	_, err := o.resource.Patch(ctx, o.id.name, types.MergePatchType, []byte(compact(guarded.Object)), metav1.PatchOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
