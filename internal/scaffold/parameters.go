package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

var emptyValues = map[string]string{"object": "{}", "array": "[]", "integer": "0", "number": "0", "boolean": "false"}

// parameterLines lists what a claim may set. In a selected option, only what it must set is not a comment.
func parameterLines(option *plugins.PluginRegistration, env *fleet.Environment, selected bool) []string {
	policies := claim.ParameterPolicies(option, env)
	schema, _ := parameters.SchemaOf(option)
	var lines, unset []string
	for _, name := range schema.Required() {
		if policies[name].Value != nil || schema.Property(name).Default != nil || name == "releaseRef" {
			continue
		}
		unset = append(unset, name)
		if !policies[name].ClaimEditable {
			lines = append(lines, fmt.Sprintf("## Cannot be used until an Environment gives the parameter %s", name))
		}
	}

	heading := "# parameters:"
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(policies)) {
		if !policies[name].ClaimEditable {
			continue
		}
		required := slices.Contains(unset, name)
		entry := "  " + parameterLine(name, policies[name], schema.Property(name), required)
		if selected && !required {
			entry = "# " + entry
		} else {
			heading = "parameters:"
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return lines
	}
	lines = append(append(lines, heading), entries...)
	for _, choice := range option.Spec.Choices {
		facts := []string{"Offers " + choice.Name}
		for _, fact := range choice.Specs {
			facts = append(facts, fact.Label+": "+fact.Value)
		}
		lines = append(lines, "## "+sentences(facts...))
	}
	return lines
}

func parameterLine(name string, policy fleet.ParameterPolicy, schema apiextensionsv1.JSONSchemaProps, required bool) string {
	value := cmp.Or(emptyValues[schema.Type], `""`)
	if given := cmp.Or(policy.Value, schema.Default); given != nil {
		value = string(parameters.Text(*given))
	}
	var choices []string
	for i, choice := range policy.Allowed {
		choices = append(choices, fmt.Sprintf("%s (%s)", choice.Name, choice.Label))
		if i == 0 || policy.Value != nil && parameters.Equal(parameters.Text(choice.Value), parameters.Text(*policy.Value)) {
			value = scalar(choice.Name)
		}
	}
	if len(policy.Allowed) == 0 {
		for _, allowed := range schema.Enum {
			choices = append(choices, string(parameters.Text(allowed)))
		}
	}

	notes := []string{schema.Description}
	if required {
		notes = []string{"Required", schema.Description}
	}
	if len(choices) > 0 {
		notes = append(notes, "Choices: "+strings.Join(choices, ", "))
	} else if len(schema.Properties) > 0 {
		notes = append(notes, "Fields: "+strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
	}
	return noted(scalar(name)+": "+value, notes...)
}
