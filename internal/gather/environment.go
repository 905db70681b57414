package gather

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/environment"
	"github.com/fleetgate/fleetgate/internal/policy/reference"
)

// Environment reads what an Environment names.
func Environment(ctx context.Context, reader client.Reader, e *fleet.Environment) (environment.Input, error) {
	missing, err := Missing(ctx, reader, reference.OfEnvironment(e))
	if err != nil {
		return environment.Input{}, err
	}
	in := environment.Input{Environment: e, Missing: missing, Registrations: map[string]*plugins.PluginRegistration{}}
	for name := range e.Spec.Parameters {
		if err := getInto(ctx, reader, in.Registrations, name); err != nil {
			return environment.Input{}, err
		}
	}
	return in, nil
}
