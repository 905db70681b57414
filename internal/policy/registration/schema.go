package registration

import (
	"context"
	"fmt"
	"slices"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

// Check returns every problem of a registration.
func Check(ctx context.Context, in Input) []policy.Violation {
	registration := in.Registration
	schema, errs := parameters.SchemaOf(registration)
	var violations []policy.Violation
	for _, err := range errs {
		violations = append(violations, policy.Violation{
			Reason:  policy.InvalidSchema,
			Field:   err.Field,
			Message: parameters.Describe(err),
			Value:   string(registration.Spec.Parameters.Raw),
		})
	}
	return slices.Concat(violations,
		valuesFit(ctx, registration, schema),
		// A required name that the schema lacks would be refused both present and absent.
		namesDeclared(policy.InvalidSchema, "spec.parameters.required", schema.Required(), schema),
		namesDeclared(policy.InvalidParameters, "spec.claimEditable", registration.Spec.ClaimEditable, schema),
		templatesParse(registration, schema),
		Acceptance(in))
}

func valuesFit(ctx context.Context, registration *plugins.PluginRegistration, schema *parameters.Schema) []policy.Violation {
	const field = "spec.parameterValues"
	values, err := parameters.Parse(registration.Spec.ParameterValues)
	if err != nil {
		return []policy.Violation{{
			Reason:  policy.InvalidParameters,
			Field:   field,
			Message: "parameterValues " + err.Error(),
			Value:   string(registration.Spec.ParameterValues.Raw),
		}}
	}
	return invalidParameters(field, registration, values, schema.ValidatePart(ctx, values))
}

func invalidParameters(field string, registration *plugins.PluginRegistration, values parameters.Values, problems []parameters.Problem) []policy.Violation {
	var violations []policy.Violation
	for _, problem := range problems {
		v := problem.Violation(policy.InvalidParameters, field, registration.Name)
		v.Value = string(values[problem.Parameter()])
		violations = append(violations, v)
	}
	return violations
}

func namesDeclared(reason policy.Reason, field string, names []string, schema *parameters.Schema) []policy.Violation {
	var violations []policy.Violation
	for i, name := range names {
		if !schema.Accepts(name) {
			violations = append(violations, policy.Violation{
				Reason:  reason,
				Field:   fmt.Sprintf("%s[%d]", field, i),
				Message: fmt.Sprintf("spec.parameters has no parameter %q", name),
				Hint:    policy.Choose(name, "known", schema.Names()),
			})
		}
	}
	return violations
}
