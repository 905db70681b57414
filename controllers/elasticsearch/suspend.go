package elasticsearch

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// suspend stops Elasticsearch and keeps its data. ECK deletes the volumes of
// nodes that are scaled away, so the object is deleted instead, once ECK has
// seen that its volumes must outlive it.
func (r *reconciler) suspend(ctx context.Context, c *core.ElasticsearchCluster, current *eckCluster) (metav1.Condition, error) {
	if current.UID == "" {
		return status.True(elasticsearchReady, status.Suspended, "Elasticsearch is stopped, and its volumes are kept"), nil
	}
	stopping := status.False(elasticsearchReady, status.Suspending, "waiting for Elasticsearch to stop")
	if current.DeletionTimestamp != nil {
		return stopping, nil
	}

	retaining := renderCluster(c)
	retaining.Spec.VolumeClaimDeletePolicy = retainVolumes
	// An edit that comes with the suspension waits for the resumption.
	retaining.Spec.Version, retaining.Spec.NodeSets = current.Spec.Version, current.Spec.NodeSets
	stored, err := r.eck.Apply(ctx, r.writer, c, retaining)
	if err != nil {
		return metav1.Condition{}, err
	}
	if stored.Status.ObservedGeneration < stored.Generation {
		return status.False(elasticsearchReady, status.Suspending, "waiting for ECK to see that the volumes are to be kept"), nil
	}
	// ECK records a generation as observed even if it then fails to act on it.
	claims, err := r.claims(ctx, c)
	if err != nil {
		return metav1.Condition{}, err
	}
	for _, claim := range claims {
		for _, owner := range claim.OwnerReferences {
			if owner.UID == stored.UID {
				return status.False(elasticsearchReady, status.Suspending, "waiting for ECK to release the volume "+claim.Name), nil
			}
		}
	}

	unchanged := client.Preconditions{UID: &stored.UID, ResourceVersion: &stored.ResourceVersion}
	if err := r.client.Delete(ctx, r.eck.Named(c.Namespace, stored.Name), unchanged); client.IgnoreNotFound(err) != nil {
		return metav1.Condition{}, fmt.Errorf("delete Elasticsearch %s: %w", stored.Name, err)
	}
	return stopping, nil
}

// keepRetention makes the cluster an owner of the volumes that must go with it.
// While it is suspended, ECK has no object left to delete them with.
func (r *reconciler) keepRetention(ctx context.Context, c *core.ElasticsearchCluster, claims []corev1.PersistentVolumeClaim) error {
	scheme := r.client.Scheme()
	wanted := c.Spec.Suspend && !retains(c.Spec)
	for i := range claims {
		claim, before := &claims[i], claims[i].DeepCopy()
		has, err := controllerutil.HasOwnerReference(claim.OwnerReferences, c, scheme)
		switch {
		case err != nil:
		case has == wanted:
			continue
		case wanted:
			err = controllerutil.SetOwnerReference(c, claim, scheme)
		default:
			err = controllerutil.RemoveOwnerReference(c, claim, scheme)
		}
		if err == nil {
			err = r.client.Patch(ctx, claim, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
		}
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("set the retention of volume %s: %w", claim.Name, err)
		}
	}
	return nil
}
