package gather

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/registration"
)

// Registration reads what the acceptance of a registration depends on.
func Registration(ctx context.Context, reader client.Reader, r *plugins.PluginRegistration, operatorVersion string) (registration.Input, error) {
	in := registration.Input{Registration: r, OperatorVersion: operatorVersion}
	for _, name := range r.Spec.Sections {
		section, err := get[plugins.PluginSection](ctx, reader, name)
		if err != nil {
			return registration.Input{}, err
		}
		if section == nil && !slices.Contains(in.MissingSections, name) {
			in.MissingSections = append(in.MissingSections, name)
		}
	}
	if r.Spec.Mode != plugins.ModeDefault {
		return in, nil
	}
	var all plugins.PluginRegistrationList
	if err := list(ctx, reader, &all); err != nil {
		return registration.Input{}, err
	}
	for i := range all.Items {
		if other := &all.Items[i]; other.Name != r.Name && other.Spec.Mode == plugins.ModeDefault {
			in.Defaults = append(in.Defaults, other)
		}
	}
	return in, nil
}

// Request reads the registration of a request, or returns nil if it does not exist.
func Request(ctx context.Context, reader client.Reader, request *plugins.PluginRequest) (*plugins.PluginRegistration, error) {
	return get[plugins.PluginRegistration](ctx, reader, request.Spec.Registration)
}
