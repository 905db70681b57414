package webhooks

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
)

// These only warn: a change is harmless before there is data, or if it takes a mistake back.

func checkCoreChange(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	switch old := w.old.(type) {
	case *core.CamundaCluster:
		return clusterChange(ctx, reader, old, w.object.(*core.CamundaCluster))
	case *core.Database:
		return databaseChange(old.Spec, w.object.(*core.Database).Spec), nil
	}
	return nil, nil
}

func clusterChange(ctx context.Context, reader client.Reader, old, changed *core.CamundaCluster) ([]policy.Violation, error) {
	before, err := gather.Cluster(ctx, reader, old)
	if err != nil || before.Incomplete() {
		return nil, err
	}
	after, err := gather.Cluster(ctx, reader, changed)
	if err != nil || after.Incomplete() {
		return nil, err
	}
	permitted := changed.Annotations[core.AllowVersionDowngradeAnnotation]
	return advice(policy.UnsafeChange, cluster.Regressions(cluster.Resolve(before), cluster.Resolve(after), permitted)), nil
}

func claimChange(before, after claim.Input) []policy.Violation {
	if before.Preset == nil || after.Preset == nil {
		return nil
	}
	violations := advice(policy.UnsafeChange, cluster.Regressions(claimedCluster(before), claimedCluster(after), after.Claim.Spec.AllowVersionDowngrade))
	for i := range violations {
		violations[i].Field = "spec"
	}
	return violations
}

func databaseChange(old, changed core.DatabaseSpec) []policy.Violation {
	var violations []policy.Violation
	for _, f := range []struct{ field, from, to string }{
		{"spec.serverRef", old.ServerRef, changed.ServerRef},
		{"spec.databaseName", old.DatabaseName, changed.DatabaseName},
	} {
		if f.from != f.to {
			violations = append(violations, policy.Violation{
				Reason:  policy.UnsafeChange,
				Field:   f.field,
				Message: fmt.Sprintf("no data moves from %q to %q, and whoever reads the contracts follows", f.from, f.to),
				Hint:    "change it back to return to the old data",
			})
		}
	}
	return violations
}
