package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// keepClaimTemplate gives brokers the size and class that stored was created
// with, since the API server refuses any change of a claim template.
func keepClaimTemplate(brokers, stored *appsv1.StatefulSet) {
	if stored == nil || len(stored.Spec.VolumeClaimTemplates) == 0 {
		return
	}
	template, fixed := &brokers.Spec.VolumeClaimTemplates[0].Spec, stored.Spec.VolumeClaimTemplates[0].Spec
	template.Resources, template.StorageClassName = fixed.Resources, fixed.StorageClassName
}

// updateVolumes records the brokers' version on their volumes, and grows those that are too small.
func (r *reconciler) updateVolumes(ctx context.Context, in inputs, version string, claims []corev1.PersistentVolumeClaim) error {
	var errs []error
	for _, claim := range claims {
		// Two writes, so that a refused resize does not lose the version.
		stamped := claim.DeepCopy()
		metav1.SetMetaDataAnnotation(&stamped.ObjectMeta, brokerVersionAnnotation, version)
		errs = append(errs, r.patchVolume(ctx, &claim, stamped))

		// Only a bound claim can be resized.
		if claim.Status.Phase == corev1.ClaimBound && claim.Spec.Resources.Requests.Storage().Cmp(*in.Zeebe.StorageSize) < 0 {
			grown := claim.DeepCopy()
			grown.Spec.Resources.Requests[corev1.ResourceStorage] = *in.Zeebe.StorageSize
			errs = append(errs, r.patchVolume(ctx, &claim, grown))
		}
	}
	return errors.Join(errs...)
}

func (r *reconciler) patchVolume(ctx context.Context, before, after *corev1.PersistentVolumeClaim) error {
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	if err := r.client.Patch(ctx, after, client.MergeFrom(before)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("update PersistentVolumeClaim %s: %w", before.Name, err)
	}
	return nil
}

// warnOfShrink sends one Event for each new size that is below what the volumes have.
func (r *reconciler) warnOfShrink(cluster *core.CamundaCluster, in inputs, before stored) {
	size := in.Zeebe.StorageSize
	claims := before.claims
	if before.brokers != nil {
		if before.brokers.Annotations[requestedSizeAnnotation] == size.String() {
			return
		}
		claims = slices.Concat(claims, before.brokers.Spec.VolumeClaimTemplates)
	}
	for _, claim := range claims {
		if kept := claim.Spec.Resources.Requests.Storage(); kept.Cmp(*size) > 0 {
			r.events.Eventf(cluster, nil, corev1.EventTypeWarning, "StorageShrinkIgnored", "Resize",
				"zeebe.storageSize is %s, but the volumes keep %s: a volume cannot shrink", size, kept)
			return
		}
	}
}

func boundVolumes(claims []corev1.PersistentVolumeClaim) []core.Volume {
	var volumes []core.Volume
	for _, claim := range claims {
		if capacity, known := claim.Status.Capacity[corev1.ResourceStorage]; known {
			volumes = append(volumes, core.Volume{Name: claim.Name, Capacity: capacity})
		}
	}
	slices.SortFunc(volumes, func(a, b core.Volume) int { return cmp.Compare(a.Name, b.Name) })
	return volumes
}
