package owned

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Prune deletes the objects of list's kind that carry the owner's label and
// that it controls, but for those named in keep. It clears up after a rename.
func (w Writer) Prune(ctx context.Context, owner client.Object, ownerLabel string, list client.ObjectList, keep ...string) error {
	err := w.Client.List(ctx, list, client.InNamespace(owner.GetNamespace()), client.MatchingLabels{ownerLabel: LabelValue(owner.GetName())})
	if err != nil {
		return fmt.Errorf("list the objects of %s: %w", owner.GetName(), err)
	}
	return meta.EachListItem(list, func(item runtime.Object) error {
		obj, ok := item.(client.Object)
		if !ok || slices.Contains(keep, obj.GetName()) {
			return nil
		}
		_, err := w.Delete(ctx, owner, obj)
		return err
	})
}
