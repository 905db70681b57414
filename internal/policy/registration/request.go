package registration

import (
	"context"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

// CheckRequest judges a request's parameters by the schema of its registration.
// On an update, old is the stored request. A nil registration has no schema.
func CheckRequest(ctx context.Context, registration *plugins.PluginRegistration, request, old *plugins.PluginRequest) []policy.Violation {
	const field = "spec.parameters"
	values, err := parameters.Parse(request.Spec.Parameters)
	if err != nil {
		return []policy.Violation{{
			Reason:  policy.InvalidParameters,
			Field:   field,
			Message: field + " " + err.Error(),
			Value:   string(request.Spec.Parameters.Raw),
		}}
	}
	if registration == nil {
		return nil
	}
	var previous parameters.Values
	if old != nil {
		previous, _ = parameters.Parse(old.Spec.Parameters)
	}
	schema, _ := parameters.SchemaOf(registration)
	return invalidParameters(field, registration, values, schema.Validate(ctx, values, previous))
}
