// Package environment judges an Environment.
package environment

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
	"github.com/fleetgate/fleetgate/internal/policy/reference"
)

// Input is an Environment with what it names.
type Input struct {
	Environment *fleet.Environment
	// Missing are the references that lead nowhere.
	Missing []reference.Missing
	// Registrations are those of spec.parameters that exist.
	Registrations map[string]*plugins.PluginRegistration
}

// Failure returns what the Environment's Ready condition reports, or nil.
func Failure(in Input) *policy.Violation {
	var names []string
	for _, missing := range in.Missing {
		if name := missing.Kind + " " + missing.Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return &policy.Violation{
		Reason:  policy.InvalidReference,
		Field:   in.Missing[0].Field,
		Message: "The spec names objects that do not exist: " + strings.Join(names, ", "),
	}
}

// Check returns every problem of an Environment.
func Check(ctx context.Context, in Input) []policy.Violation {
	violations := reference.Violations(in.Missing)
	all := in.Environment.Spec.Parameters
	for _, registration := range slices.Sorted(maps.Keys(all)) {
		var schema *parameters.Schema
		if found := in.Registrations[registration]; found != nil {
			schema, _ = parameters.SchemaOf(found)
		}
		for _, name := range slices.Sorted(maps.Keys(all[registration])) {
			p := parameter{registration: registration, name: name, schema: schema}
			violations = append(violations, p.check(ctx, all[registration][name])...)
		}
	}
	return violations
}

type parameter struct {
	registration, name string
	schema             *parameters.Schema
}

func (p parameter) check(ctx context.Context, entry fleet.ParameterPolicy) []policy.Violation {
	field := fmt.Sprintf("spec.parameters[%s][%s]", p.registration, p.name)
	if !p.schema.Accepts(p.name) {
		return []policy.Violation{{
			Reason:  policy.InvalidParameters,
			Field:   field,
			Message: fmt.Sprintf("registration %q has no parameter %q", p.registration, p.name),
			Hint:    policy.Choose(p.name, "known", p.schema.Names()),
		}}
	}
	var violations []policy.Violation
	if entry.Value != nil {
		violations = p.fits(ctx, field+".value", parameters.Text(*entry.Value))
	}
	for i, choice := range entry.Allowed {
		at, value := fmt.Sprintf("%s.allowed[%d].value", field, i), parameters.Text(choice.Value)
		violations = append(violations, p.choiceFits(ctx, at, value)...)
	}
	return violations
}

// choiceFits also takes a value that fits as one item, since a claim may pick a list of choices.
func (p parameter) choiceFits(ctx context.Context, field string, value []byte) []policy.Violation {
	violations := p.fits(ctx, field, value)
	if len(violations) > 0 && p.schema.AcceptsItem(ctx, p.name, value) {
		return nil
	}
	return violations
}

func (p parameter) fits(ctx context.Context, field string, value []byte) []policy.Violation {
	if err := policy.CheckSize(value, policy.MaxParametersBytes); err != nil {
		return []policy.Violation{{Reason: policy.InvalidParameters, Field: field, Message: "the value " + err.Error()}}
	}
	var violations []policy.Violation
	for _, problem := range p.schema.ValidatePart(ctx, parameters.Values{p.name: value}) {
		v := problem.Violation(policy.InvalidParameters, "", p.registration)
		v.Field, v.Value = field+strings.TrimPrefix(problem.Path, p.name), string(value)
		violations = append(violations, v)
	}
	return violations
}
