package claim

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

// releaseParameter gets the claim's release, in an option whose schema declares it.
const releaseParameter = "releaseRef"

// A Source says who gave a parameter its value.
type Source string

// The sources, from the weakest to the strongest.
const (
	FromRegistration   Source = "registration"
	FromEnvironment    Source = "Environment"
	FromRecordedPolicy Source = "recorded policy"
	FromClaim          Source = "claim"
	FromRelease        Source = "release"
	FromLastRelease    Source = "last release that the cluster took"
)

// A Parameter is one key of a request's merged parameters.
type Parameter struct {
	Name   string
	Value  json.RawMessage
	Source Source
}

// Values returns the merged parameters by name.
func (r *Request) Values() parameters.Values {
	values := make(parameters.Values, len(r.Parameters))
	for _, p := range r.Parameters {
		values[p.Name] = p.Value
	}
	return values
}

func (c *check) parametersAreObjects() []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		var err error
		if r.own, err = parameters.Parse(r.Selection.Parameters); err == nil {
			continue
		}
		v := notAllowed(r.field("parameters"), "", "the parameters object of the selection of section %q %v", r.Section, err)
		if errors.Is(err, parameters.ErrNotObject) {
			v = notAllowed(v.Field, "write them as name: value pairs", "the parameters of the selection of section %q are not a JSON object", r.Section)
		}
		v.Value = string(r.Selection.Parameters.Raw)
		violations = append(violations, v)
	}
	return violations
}

// mergeParameters fills each request's Parameters, and refuses what the claim may not set.
func (c *check) mergeParameters() []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		if r.own != nil && r.registration != nil && c.allowed(r) {
			violations = append(violations, c.merge(r)...)
		}
	}
	return violations
}

func (c *check) merge(r *Request) []policy.Violation {
	policies := c.Policy.Parameters[r.Registration]
	if len(policies) > fleet.MaxPolicyEntries {
		return []policy.Violation{notAllowed(r.field("registration"), "ask an administrator to remove some",
			"the policy of registration %q has %d parameters, and a claim can record %d", r.Registration, len(policies), fleet.MaxPolicyEntries)}
	}
	merged := map[string]Parameter{}
	for name, entry := range policies {
		if entry.Value != nil {
			merged[name] = Parameter{name, parameters.Text(*entry.Value), c.policySource(r.Registration, name)}
		}
	}

	var violations []policy.Violation
	for _, name := range slices.Sorted(maps.Keys(r.own)) {
		value, violation := r.edit(policies, name)
		switch {
		case violation != nil:
			violation.Value = string(r.own[name])
			violations = append(violations, *violation)
			r.refused = append(r.refused, name)
		case policies[name].ClaimEditable:
			merged[name] = Parameter{name, value, FromClaim}
		}
	}

	r.schema, _ = parameters.SchemaOf(r.registration)
	if release := c.ReleaseName(); release != "" && r.schema.DeclaresString(releaseParameter) {
		merged[releaseParameter] = c.release(r, release)
	}
	r.Parameters = slices.SortedFunc(maps.Values(merged), func(a, b Parameter) int { return strings.Compare(a.Name, b.Name) })
	r.merged = true
	return violations
}

// release keeps a request on its last release while the cluster refuses the new
// one, since a plugin may not be able to take its own upgrade back.
func (c *check) release(r *Request, name string) Parameter {
	if c.clusterRefusesRelease() {
		if previous, _ := parameters.Parse(c.Previous[r.Option()]); previous[releaseParameter] != nil {
			return Parameter{releaseParameter, previous[releaseParameter], FromLastRelease}
		}
	}
	return Parameter{releaseParameter, parameters.Encode(name), FromRelease}
}

func (c *check) clusterRefusesRelease() bool {
	if c.Release == nil || c.RunningVersion == "" {
		return false
	}
	refusal, _ := cluster.CheckVersionChange([]string{c.RunningVersion}, c.Release.Spec.Version, c.Claim.Spec.AllowVersionDowngrade)
	return refusal != ""
}

func (c *check) policySource(registration, name string) Source {
	switch {
	case c.Claim.Status.ResolvedPolicy != nil:
		return FromRecordedPolicy
	case c.Environment != nil && c.Environment.Spec.Parameters[registration][name].Value != nil:
		return FromEnvironment
	default:
		return FromRegistration
	}
}

// edit gives the value that the request gets for one of the claim's own parameters.
func (r *Request) edit(policies fleet.ParameterPolicies, name string) (json.RawMessage, *policy.Violation) {
	entry, value := policies[name], r.own[name]
	switch {
	case entry.ClaimEditable && len(entry.Allowed) > 0:
		return r.choose(entry.Allowed, name)
	case entry.ClaimEditable, entry.Value != nil && parameters.Equal(value, parameters.Text(*entry.Value)):
		return value, nil
	}
	editable := slices.DeleteFunc(slices.Sorted(maps.Keys(policies)), func(name string) bool { return !policies[name].ClaimEditable })
	v := notAllowed(r.field("parameters."+name), "remove it, or have the Environment make it editable; "+policy.Choose(name, "editable", editable),
		"parameter %q of registration %q is not claim-editable", name, r.Registration)
	return nil, &v
}
