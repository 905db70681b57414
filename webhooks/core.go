package webhooks

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
	"github.com/fleetgate/fleetgate/internal/policy/reference"
	"github.com/fleetgate/fleetgate/internal/policy/schedule"
)

// checkCore judges any core.camunda.io object. run says that fleetgate has a use for its kind.
func (g *Gate) checkCore(ctx context.Context, reader client.Reader, w write, run bool) ([]policy.Violation, error) {
	violations, err := checkOwnFields(ctx, reader, w.object)
	if err != nil {
		return nil, err
	}
	unsafe, err := checkCoreChange(ctx, reader, w)
	if err != nil {
		return nil, err
	}
	missing, err := gather.Missing(ctx, reader, reference.OfCore(w.object))
	violations = slices.Concat(violations, unsafe, reference.Violations(missing))
	if err != nil || !g.options.Controllers {
		return violations, err
	}
	idle, err := notActedOn(ctx, reader, w.object, run)
	return append(violations, advice(policy.NotActedOn, idle)...), err
}

func notActedOn(ctx context.Context, reader client.Reader, object client.Object, run bool) ([]cluster.Problem, error) {
	if !run {
		return []cluster.Problem{{Message: fmt.Sprintf("a %s is validated but not acted on: fleetgate has no reconciler for it", kindName(object))}}, nil
	}
	if c, ok := object.(*core.CamundaCluster); ok {
		in, err := gather.Cluster(ctx, reader, c)
		return cluster.NotActedOnWithPreset(in), err
	}
	return cluster.NotActedOn(object), nil
}

func checkOwnFields(ctx context.Context, reader client.Reader, object client.Object) ([]policy.Violation, error) {
	switch object := object.(type) {
	case *core.CamundaCluster:
		return clusterRuns(ctx, reader, object)
	case *core.CamundaRelease:
		return versionRuns(object.Spec.Version), nil
	case *core.BackupSchedule:
		return schedule.Backups("spec.schedule", object.Spec.Schedule), nil
	case *core.DatabaseServer:
		return schedule.Archive("spec.archive", object.Spec.Archive), nil
	case *core.DatabaseServerPreset:
		return schedule.Archive("spec.server.archive", object.Spec.Server.Archive), nil
	}
	return nil, nil
}

func clusterRuns(ctx context.Context, reader client.Reader, c *core.CamundaCluster) ([]policy.Violation, error) {
	in, err := gather.Cluster(ctx, reader, c)
	if err != nil || in.Incomplete() {
		// The cluster's own version wins over whatever is missing.
		return versionRuns(c.Spec.Version), err
	}
	return advice(policy.CannotRun, cluster.Resolve(in).Problems()), nil
}

func versionRuns(version core.Version) []policy.Violation {
	message := cluster.CheckVersion(version)
	if version == "" || message == "" {
		return nil
	}
	return []policy.Violation{{Reason: policy.CannotRun, Field: "spec.version", Message: message}}
}

func advice(reason policy.Reason, problems []cluster.Problem) []policy.Violation {
	var violations []policy.Violation
	for _, p := range problems {
		violations = append(violations, policy.Violation{Reason: reason, Field: p.Field, Message: p.Message})
	}
	return violations
}
