package claim

import (
	"context"
	"fmt"
	"slices"

	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

func (c *check) parametersFitSchemas(ctx context.Context) []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		if r.schema == nil {
			continue
		}
		var previous parameters.Values
		if text, ok := c.Previous[r.Option()]; ok {
			previous, _ = parameters.Parse(text)
		}
		values := r.Values()
		for _, problem := range r.schema.Validate(ctx, values, previous) {
			name := problem.Parameter()
			if slices.Contains(r.refused, name) {
				continue
			}
			if problem.Hint == "" {
				problem.Hint = c.whoCanFix(r, problem)
			}
			v := problem.Violation(policy.NotAllowed, r.field("parameters"), r.Registration)
			v.Value = string(values[name])
			violations = append(violations, v)
		}
	}
	return violations
}

// whoCanFix is the hint for a value that the claim did not give itself.
func (c *check) whoCanFix(r *Request, problem parameters.Problem) string {
	name := problem.Parameter()
	if i := slices.IndexFunc(r.Parameters, func(p Parameter) bool { return p.Name == name }); i >= 0 {
		if source := r.Parameters[i].Source; source != FromClaim {
			return fmt.Sprintf("the value comes from the %s", source)
		}
		return ""
	}
	switch {
	case !problem.Missing:
		return ""
	case name == releaseParameter:
		return "set spec.releaseRef"
	case c.Policy.Parameters[r.Registration][name].ClaimEditable:
		return "set it here"
	default:
		return "have an Environment give it a value, or make it claim-editable"
	}
}
