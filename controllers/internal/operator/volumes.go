package operator

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// VersionChangeRefused is the reason for a version that the data on the volumes does not allow.
const VersionChangeRefused = "VersionChangeRefused"

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch

// Claims returns the volume claims that carry the owner's label, by name.
func Claims(ctx context.Context, reader client.Reader, owner client.Object, ownerLabel string) ([]corev1.PersistentVolumeClaim, error) {
	var claims corev1.PersistentVolumeClaimList
	err := reader.List(ctx, &claims, client.InNamespace(owner.GetNamespace()), client.MatchingLabels{ownerLabel: owned.LabelValue(owner.GetName())})
	if err != nil {
		return nil, fmt.Errorf("list volume claims: %w", err)
	}
	slices.SortFunc(claims.Items, func(a, b corev1.PersistentVolumeClaim) int { return cmp.Compare(a.Name, b.Name) })
	return claims.Items, nil
}

// Volumes returns the capacity of each claim that is bound.
func Volumes(claims []corev1.PersistentVolumeClaim) []core.Volume {
	var volumes []core.Volume
	for _, claim := range claims {
		if capacity, bound := claim.Status.Capacity[corev1.ResourceStorage]; bound {
			volumes = append(volumes, core.Volume{Name: claim.Name, Capacity: capacity})
		}
	}
	return volumes
}

// NoSmaller returns wanted, or current if that is larger. Admission refuses a
// smaller size on the object, but cannot see one that comes from a preset.
func NoSmaller(wanted, current *resource.Quantity) *resource.Quantity {
	if wanted == nil || (current != nil && current.Cmp(*wanted) > 0) {
		return current
	}
	return wanted
}
