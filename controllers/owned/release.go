package owned

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Disown takes the controller reference off stored. It fails with a conflict
// if the object has changed since it was read. One that is gone is no error.
func Disown(ctx context.Context, c client.Writer, stored client.Object) error {
	patch := client.MergeFromWithOptions(copyOf(stored), client.MergeFromWithOptimisticLock{})
	stored.SetOwnerReferences(slices.DeleteFunc(stored.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return ref.Controller != nil && *ref.Controller
	}))
	return client.IgnoreNotFound(c.Patch(ctx, stored, patch))
}

// DeleteUnchanged deletes stored in the background, unless that has begun. It
// fails with a conflict if the object has changed since it was read, and so
// may have lost its owner. One that is gone is no error.
func DeleteUnchanged(ctx context.Context, c client.Writer, stored client.Object) error {
	if stored.GetDeletionTimestamp() != nil {
		return nil
	}
	unchanged := client.Preconditions{UID: new(stored.GetUID()), ResourceVersion: new(stored.GetResourceVersion())}
	return client.IgnoreNotFound(c.Delete(ctx, stored, unchanged, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}
