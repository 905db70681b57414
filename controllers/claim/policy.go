package claim

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetgate/fleetgate/controllers/status"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// A restore keeps annotations and drops the status. These two tell that a
// policy was lost, and hold the part of it that protects data.
const (
	recordedForAnnotation    = "fleetgate.io/policy-recorded-for"
	recordedPolicyAnnotation = "fleetgate.io/recorded-deletion-policy"
)

// The condition that only a claim has whose recorded policy was lost, and its reasons.
const (
	conditionPolicyKept = "PolicyKept"
	policyLost          = "PolicyLost"
	recordedAnew        = "RecordedAnew"
)

// noteLostPolicy reports a claim that had a policy in an earlier life. It does
// so before anything else is written, since those writes remove the evidence.
func (r *reconciler) noteLostPolicy(ctx context.Context, owner *fleet.CamundaClusterClaim, family children) error {
	if owner.Status.ResolvedPolicy != nil || meta.FindStatusCondition(owner.Status.Conditions, conditionPolicyKept) != nil {
		return nil
	}
	uid := owner.Annotations[recordedForAnnotation]
	if uid == string(owner.UID) || uid == "" && !family.hasOwnerless(owner) {
		return nil
	}
	const message = "The recorded policy was lost, as in a restore without status. Today's policy judges the claim"
	err := r.report(ctx, owner, func(s *fleet.ClaimStatus) {
		status.Set(&s.Conditions, owner.Generation, status.False(conditionPolicyKept, policyLost, message))
	})
	if err == nil {
		r.events.Eventf(owner, nil, corev1.EventTypeWarning, policyLost, "RecordPolicy", message)
	}
	return err
}

// recordPolicy fixes the policy of a claim that has just passed its check.
func (r *reconciler) recordPolicy(ctx context.Context, in claim.Input, policy *fleet.ResolvedPolicy, family children) error {
	owner := in.Claim
	policy = policy.DeepCopy()
	lost := lossReason(&owner.Status) == policyLost
	if lost && hadOrphan(owner, family.ownRequests(owner)) {
		policy.DeletionPolicy = plugins.DeletionPolicyOrphan
	}
	if err := r.mark(ctx, owner, policy); err != nil {
		return err
	}
	return r.report(ctx, owner, func(s *fleet.ClaimStatus) {
		s.Environment, s.ResolvedPolicy = in.EnvironmentName, policy
		forgetLoss(s, recordedAnew)
		if lost {
			status.Set(&s.Conditions, owner.Generation, status.False(conditionPolicyKept, recordedAnew,
				"The recorded policy was lost, as in a restore without status, and today's was recorded in its place. Its parameters may differ"))
		}
	})
}

// hadOrphan reports whether the default of a policy that is no longer there was Orphan.
func hadOrphan(owner *fleet.CamundaClusterClaim, requests []*plugins.PluginRequest) bool {
	return owner.Annotations[recordedPolicyAnnotation] == string(plugins.DeletionPolicyOrphan) ||
		owner.Spec.DeletionPolicy == "" && slices.ContainsFunc(requests, func(request *plugins.PluginRequest) bool {
			return request.Spec.DeletionPolicy == plugins.DeletionPolicyOrphan
		})
}

func lossReason(s *fleet.ClaimStatus) string {
	if condition := meta.FindStatusCondition(s.Conditions, conditionPolicyKept); condition != nil {
		return condition.Reason
	}
	return ""
}

// forgetLoss drops the report of a loss that an administrator has dealt with:
// by putting the policy back while it was lost, or by clearing the new one.
func forgetLoss(s *fleet.ClaimStatus, reason string) {
	if lossReason(s) == reason {
		meta.RemoveStatusCondition(&s.Conditions, conditionPolicyKept)
	}
}

// mark gives the claim its finalizer and annotations. It patches only the
// metadata: an update would re-encode the spec and take its fields from their managers.
func (r *reconciler) mark(ctx context.Context, owner *fleet.CamundaClusterClaim, policy *fleet.ResolvedPolicy) error {
	if controllerutil.ContainsFinalizer(owner, fleet.ClaimFinalizer) &&
		owner.Annotations[recordedForAnnotation] == string(owner.UID) &&
		owner.Annotations[recordedPolicyAnnotation] == string(policy.DeletionPolicy) {
		return nil
	}
	patch := client.MergeFromWithOptions(owner.DeepCopy(), client.MergeFromWithOptimisticLock{})
	controllerutil.AddFinalizer(owner, fleet.ClaimFinalizer)
	metav1.SetMetaDataAnnotation(&owner.ObjectMeta, recordedForAnnotation, string(owner.UID))
	metav1.SetMetaDataAnnotation(&owner.ObjectMeta, recordedPolicyAnnotation, string(policy.DeletionPolicy))
	if err := r.stale.Write(owner, func() error { return r.client.Patch(ctx, owner, patch) }); err != nil {
		return fmt.Errorf("add the finalizer: %w", err)
	}
	return nil
}
