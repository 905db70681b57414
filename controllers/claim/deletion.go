package claim

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// finalize deletes what a deleted claim controls, and then lets it go. An
// admission policy keeps Kubernetes' collectors off the requests and the
// cluster, so this runs even if somebody has removed the finalizer.
func (r *reconciler) finalize(ctx context.Context, owner *fleet.CamundaClusterClaim) error {
	// With --cascade=orphan the garbage collector is taking the owner references off.
	if controllerutil.ContainsFinalizer(owner, metav1.FinalizerOrphanDependents) {
		return r.letGo(ctx, owner)
	}
	workloads, requests, err := r.liveChildren(ctx, owner)
	if err != nil {
		return err
	}
	remaining := workloads
	for _, request := range requests {
		remaining = append(remaining, request)
	}
	if len(remaining) == 0 {
		return r.letGo(ctx, owner)
	}

	judged := owner
	if owner.Spec.DeletionPolicy == "" && owner.Status.ResolvedPolicy == nil && hadOrphan(owner, requests) {
		judged = owner.DeepCopy()
		judged.Spec.DeletionPolicy = plugins.DeletionPolicyOrphan
	}
	in, err := gather.Claim(ctx, r.client, judged)
	if err != nil {
		return fmt.Errorf("read what the claim names: %w", err)
	}
	if stop := claim.CheckDeletion(in); stop != nil {
		if !controllerutil.ContainsFinalizer(owner, fleet.ClaimFinalizer) {
			return r.collect(ctx, remaining)
		}
		return r.reportDeletion(ctx, owner, string(stop.Reason), stop.Message+"; "+stop.Hint)
	}

	for _, request := range requests {
		if err := r.setDeletionPolicy(ctx, request, claim.DeletionPolicy(judged)); err != nil {
			return err
		}
	}
	names := make([]string, len(remaining))
	for i, child := range remaining {
		names[i] = r.describe(child)
		if err := owned.DeleteUnchanged(ctx, r.client, child); err != nil {
			return fmt.Errorf("delete %s: %w", names[i], err)
		}
	}
	return r.reportDeletion(ctx, owner, status.Deleting, "The claim is deleted after these objects are gone: "+strings.Join(names, ", "))
}

// liveChildren reads past the cache, which may lack a child that was just
// created, or show an owner reference that was just removed.
func (r *reconciler) liveChildren(ctx context.Context, owner *fleet.CamundaClusterClaim) (workloads []client.Object, requests []*plugins.PluginRequest, err error) {
	for _, child := range []client.Object{
		&core.BackupSchedule{ObjectMeta: metav1.ObjectMeta{Name: owner.Name + "-backups"}},
		&core.CamundaOptimize{ObjectMeta: metav1.ObjectMeta{Name: owner.Name + "-optimize"}},
		&core.CamundaCluster{ObjectMeta: metav1.ObjectMeta{Name: owner.Name}},
	} {
		err := r.live.Get(ctx, client.ObjectKey{Namespace: owner.Namespace, Name: child.GetName()}, child)
		if client.IgnoreNotFound(err) != nil {
			return nil, nil, fmt.Errorf("read %s: %w", r.describe(child), err)
		}
		if metav1.IsControlledBy(child, owner) {
			workloads = append(workloads, child)
		}
	}
	var list plugins.PluginRequestList
	if err := r.live.List(ctx, &list, client.InNamespace(owner.Namespace), client.MatchingLabels{fleet.LabelClaim: owner.Name}); err != nil {
		return nil, nil, fmt.Errorf("list the requests: %w", err)
	}
	for i := range list.Items {
		if metav1.IsControlledBy(&list.Items[i], owner) {
			requests = append(requests, &list.Items[i])
		}
	}
	return workloads, requests, nil
}

// setDeletionPolicy passes on a change that came too shortly before the deletion.
func (r *reconciler) setDeletionPolicy(ctx context.Context, request *plugins.PluginRequest, policy plugins.DeletionPolicy) error {
	if request.Spec.DeletionPolicy == policy {
		return nil
	}
	patch := client.MergeFromWithOptions(request.DeepCopy(), client.MergeFromWithOptimisticLock{})
	request.Spec.DeletionPolicy = policy
	if err := r.client.Patch(ctx, request, patch); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("set the deletion policy of PluginRequest %s: %w", request.Name, err)
	}
	return nil
}

func (r *reconciler) reportDeletion(ctx context.Context, owner *fleet.CamundaClusterClaim, reason, message string) error {
	return r.report(ctx, owner, func(s *fleet.ClaimStatus) {
		s.ObservedGeneration = owner.Generation
		status.Set(&s.Conditions, owner.Generation, status.False(status.Ready, reason, message))
	})
}

func (r *reconciler) letGo(ctx context.Context, owner *fleet.CamundaClusterClaim) error {
	return owned.RemoveFinalizer(ctx, r.client, owner, fleet.ClaimFinalizer)
}

func (r *reconciler) describe(child client.Object) string {
	kind, _ := r.client.GroupVersionKindFor(child) // Setup has watched every kind, so the scheme knows it.
	return kind.Kind + " " + child.GetName()
}
