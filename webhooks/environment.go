package webhooks

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/environment"
)

func (*Gate) checkEnvironment(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	in, err := gather.Environment(ctx, reader, w.object.(*fleet.Environment))
	if err != nil {
		return nil, err
	}
	return environment.Check(ctx, in), nil
}
