package registration

import (
	"fmt"
	"slices"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
	"github.com/fleetgate/fleetgate/internal/policy/placeholder"
)

func templatesParse(registration *plugins.PluginRegistration, schema *parameters.Schema) []policy.Violation {
	var violations []policy.Violation
	judge := func(field string, found []placeholder.Placeholder, err error) {
		if err != nil {
			violations = append(violations, policy.Violation{Reason: policy.InvalidTemplate, Field: field, Message: err.Error()})
			return
		}
		for i, p := range found {
			if slices.Index(found, p) == i {
				violations = append(violations, declared(registration, schema, field, p)...)
			}
		}
	}
	for i, template := range registration.Spec.GrantTemplates {
		found, err := placeholder.InGrant(template.Template.Raw)
		judge(fmt.Sprintf("spec.grantTemplates[%d].template", i), found, err)
	}
	for i, metric := range registration.Spec.MetricQueries {
		found, err := placeholder.InQuery(metric.Query)
		judge(fmt.Sprintf("spec.metricQueries[%d].query", i), found, err)
	}
	return violations
}

func declared(registration *plugins.PluginRegistration, schema *parameters.Schema, field string, p placeholder.Placeholder) []policy.Violation {
	isOutput := func(o plugins.Output) bool { return o.Key == p.Key }
	switch {
	case p.Name == placeholder.Parameters && !schema.Accepts(p.Key):
		return []policy.Violation{{
			Reason:  policy.InvalidTemplate,
			Field:   field,
			Message: fmt.Sprintf("%s names no parameter of spec.parameters", p),
			Hint:    policy.Choose(p.Key, "known", schema.Names()),
		}}
	case p.Name == placeholder.Outputs && !slices.ContainsFunc(registration.Spec.Outputs, isOutput):
		// Only a warning: nothing stops a plugin from publishing more than it declares.
		return []policy.Violation{{
			Reason:  policy.UndeclaredOutput,
			Field:   field,
			Message: fmt.Sprintf("%s names no output of spec.outputs", p),
			Hint:    "declare it there, or fix the key",
		}}
	default:
		return nil
	}
}
