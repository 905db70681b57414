package webhooks

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
	"github.com/fleetgate/fleetgate/internal/policy/schedule"
)

func (g *Gate) checkClaim(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	c := w.object.(*fleet.CamundaClusterClaim)
	in, err := gather.Claim(ctx, reader, c)
	if err != nil {
		return nil, err
	}
	var unsafe []policy.Violation
	if old, ok := w.old.(*fleet.CamundaClusterClaim); ok {
		before, err := gather.Claim(ctx, reader, old)
		if err != nil {
			return nil, err
		}
		in.Previous = claim.Check(ctx, before).MergedParameters()
		unsafe = claimChange(before, in)
	}

	result := claim.Check(ctx, in)
	violations := result.Violations
	if attachments := c.Spec.Attachments; attachments != nil && attachments.BackupSchedule != nil {
		violations = append(violations, schedule.Backups("spec.attachments.backupSchedule.schedule", attachments.BackupSchedule.Schedule)...)
	}
	if result.Failure == nil {
		violations = slices.Concat(violations, claimedClusterRuns(in), unsafe)
	}
	if g.options.Controllers {
		violations = append(violations, claimActedOn(c)...)
	}
	return violations, nil
}

func claimedCluster(in claim.Input) cluster.Effective {
	merge := cluster.Input{Name: in.Claim.Name, Preset: in.Preset, Release: in.Release, Platform: in.PlatformConfig}
	if in.Claim.Spec.Cluster != nil {
		merge.Spec = *in.Claim.Spec.Cluster
	}
	return cluster.Resolve(merge)
}

func claimedClusterRuns(in claim.Input) []policy.Violation {
	problems := claimedCluster(in).Problems()
	if len(problems) == 0 {
		return nil
	}
	v := policy.Violation{Reason: policy.CannotRun, Field: "spec", Message: cluster.Summary(problems)}
	if in.Release == nil {
		v.Hint = "a claim gets its versions from spec.releaseRef"
	}
	return []policy.Violation{v}
}

func claimActedOn(c *fleet.CamundaClusterClaim) []policy.Violation {
	var violations []policy.Violation
	if c.Spec.Cluster != nil {
		violations = advice(policy.NotActedOn, cluster.NotActedOnInSpec("spec.cluster", *c.Spec.Cluster))
	}
	if a := c.Spec.Attachments; a != nil && *a != (fleet.Attachments{}) {
		violations = append(violations, policy.Violation{
			Reason:  policy.NotActedOn,
			Field:   "spec.attachments",
			Message: "attachments are validated but not acted on: fleetgate creates no CamundaOptimize and no BackupSchedule",
		})
	}
	return violations
}
