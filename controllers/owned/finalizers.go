package owned

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// AddFinalizer adds the finalizer to obj if it lacks it. It patches only the
// metadata: an update would re-encode the spec and take its fields from their managers.
func AddFinalizer(ctx context.Context, c client.Writer, obj client.Object, finalizer string) error {
	return patchFinalizers(ctx, c, obj, finalizer, controllerutil.AddFinalizer)
}

// RemoveFinalizer removes the finalizer from obj if it has it. An object that is gone is no error.
func RemoveFinalizer(ctx context.Context, c client.Writer, obj client.Object, finalizer string) error {
	return client.IgnoreNotFound(patchFinalizers(ctx, c, obj, finalizer, controllerutil.RemoveFinalizer))
}

func patchFinalizers(ctx context.Context, c client.Writer, obj client.Object, finalizer string, edit func(client.Object, string) bool) error {
	before := copyOf(obj)
	if !edit(obj, finalizer) {
		return nil
	}
	// A merge patch replaces the whole list, so it must not rest on a stale one.
	if err := c.Patch(ctx, obj, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("patch finalizer %s: %w", finalizer, err)
	}
	return nil
}

func copyOf(obj client.Object) client.Object {
	return obj.DeepCopyObject().(client.Object) //nolint:forcetypeassert // A copy has the type of its original.
}
