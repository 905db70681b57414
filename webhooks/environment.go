package webhooks

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/policy/environment"
)

func (*Gate) checkEnvironment(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	in, err := gather.Environment(ctx, reader, w.object.(*fleet.Environment))
	if err != nil {
		return nil, err
	}
	return environment.Check(ctx, in), nil
}

func environmentImpact(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	old := w.old.(*fleet.Environment)
	changed, _ := w.object.(*fleet.Environment)
	var impact claim.Impact
	for c, err := range gather.ClaimsOfEnvironment(ctx, reader, old.Name) {
		var before, after claim.Input
		if err == nil {
			before, err = gather.ClaimUnder(ctx, reader, c, old.Name, old)
		}
		if err == nil {
			after, err = gather.ClaimUnder(ctx, reader, c, old.Name, changed)
		}
		if err != nil {
			return impact.Warnings(), err
		}
		impact.Add(ctx, before, after)
	}
	return impact.Warnings(), nil
}
