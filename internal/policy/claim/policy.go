package claim

import (
	"cmp"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

// resolvePolicy gives the policy that judges a claim, or nil if there is none yet.
func resolvePolicy(in Input) *fleet.ResolvedPolicy {
	if recorded := in.Claim.Status.ResolvedPolicy; recorded != nil {
		return recorded
	}
	resolved := &fleet.ResolvedPolicy{DeletionPolicy: plugins.DeletionPolicyDelete, Parameters: map[string]fleet.ParameterPolicies{}}
	switch {
	case in.Environment != nil:
		resolved.Sections = in.Environment.Spec.Sections
		resolved.DeletionPolicy = cmp.Or(in.Environment.Spec.DeletionPolicy, resolved.DeletionPolicy)
	case in.RegistrationsGivePolicy():
		resolved.Sections = map[string]fleet.SectionPolicy{}
		for _, selection := range in.Claim.Spec.Plugins {
			resolved.Sections[selection.Section] = offeredIn(selection.Section, in)
		}
	default:
		return nil
	}
	for _, selection := range in.Claim.Spec.Plugins {
		if registration := in.Registrations[selection.Registration]; registration != nil {
			resolved.Parameters[registration.Name] = ParameterPolicies(registration, in.Environment)
		}
	}
	return resolved
}

func offeredIn(section string, in Input) fleet.SectionPolicy {
	var offered fleet.SectionPolicy
	var defaults []string
	for _, name := range slices.Sorted(maps.Keys(in.Registrations)) {
		spec := in.Registrations[name].Spec
		if !slices.Contains(spec.Sections, section) {
			continue
		}
		offered.Allowed = append(offered.Allowed, name)
		if spec.Mode == plugins.ModeDefault {
			defaults = append(defaults, name)
		}
	}
	if len(defaults) == 1 {
		offered.Default = defaults[0]
	}
	if len(offered.Allowed) > fleet.MaxPolicyEntries {
		// The status cannot hold them all, and the selections can never change anyway.
		offered.Allowed = slices.DeleteFunc(offered.Allowed, func(name string) bool {
			return name != offered.Default && !slices.ContainsFunc(in.Claim.Spec.Plugins, func(s fleet.Selection) bool { return s.Registration == name })
		})
	}
	return offered
}

// ParameterPolicies gives the policy for the parameters of one option. The
// Environment may be nil. If it is not, it alone says what a claim may set.
func ParameterPolicies(registration *plugins.PluginRegistration, environment *fleet.Environment) fleet.ParameterPolicies {
	policies := fleet.ParameterPolicies{}
	// Admission refuses parameterValues that do not parse.
	values, _ := parameters.Parse(registration.Spec.ParameterValues)
	for name, value := range values {
		if string(value) != "null" {
			policies[name] = fleet.ParameterPolicy{Value: &apiextensionsv1.JSON{Raw: value}}
		}
	}
	if environment == nil {
		for _, name := range registration.Spec.ClaimEditable {
			policies[name] = fleet.ParameterPolicy{Value: policies[name].Value, ClaimEditable: true}
		}
		return policies
	}
	for name, entry := range environment.Spec.Parameters[registration.Name] {
		entry.Value = cmp.Or(entry.Value, policies[name].Value)
		policies[name] = entry
	}
	return policies
}

// DeletionPolicy is the claim's own, or else the recorded default, or else Delete.
func DeletionPolicy(claim *fleet.CamundaClusterClaim) plugins.DeletionPolicy {
	return deletionPolicy(claim, claim.Status.ResolvedPolicy)
}

func deletionPolicy(claim *fleet.CamundaClusterClaim, resolved *fleet.ResolvedPolicy) plugins.DeletionPolicy {
	if resolved == nil {
		return cmp.Or(claim.Spec.DeletionPolicy, plugins.DeletionPolicyDelete)
	}
	return cmp.Or(claim.Spec.DeletionPolicy, resolved.DeletionPolicy, plugins.DeletionPolicyDelete)
}
