package claim

import (
	"fmt"
	"slices"
	"strings"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

func (r *Request) inputs() []plugins.Input {
	if r.registration == nil {
		return nil
	}
	return r.registration.Spec.Inputs
}

func (r *Request) reads(other *Request) bool {
	return slices.ContainsFunc(r.inputs(), func(input plugins.Input) bool {
		section, _ := input.Source()
		return section == other.Section
	})
}

func (c *check) inputsAvailable() []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		for _, input := range r.inputs() {
			if lack, hint := c.lack(input); lack != "" {
				violations = append(violations, policy.Violation{
					Reason:  policy.MissingInput,
					Field:   r.field("registration"),
					Message: fmt.Sprintf("registration %q of section %q needs the input %q from %s, and %s", r.Registration, r.Section, input.Name, input.From, lack),
					Hint:    hint,
				})
			}
		}
	}
	return violations
}

// lack says why an input cannot get a value that it can read.
func (c *check) lack(input plugins.Input) (lack, hint string) {
	section, key := input.Source()
	source := c.firstIn(section)
	if source == nil && input.Required {
		return fmt.Sprintf("the claim selects nothing in section %q", section), "select an option there"
	}
	if source == nil || source.registration == nil || len(input.Formats) == 0 {
		return "", ""
	}
	for _, output := range source.registration.Spec.Outputs {
		if output.Key == key && output.Format != "" && !slices.Contains(input.Formats, output.Format) {
			return fmt.Sprintf("registration %q gives it in the format %q", source.Registration, output.Format),
				"select an option that gives one of: " + policy.List(input.Formats)
		}
	}
	return "", ""
}

func (c *check) wiringAcyclic() []policy.Violation {
	if len(c.cycle) == 0 {
		return nil
	}
	return []policy.Violation{{
		Reason:  policy.WiringCycle,
		Field:   "spec.plugins",
		Message: "the inputs of these sections form a cycle: " + strings.Join(c.cycle, ", "),
		Hint:    "select another option in one of them",
	}}
}

// order puts each request after all that it reads, and otherwise keeps the
// claim's order. If that is impossible, it names the sections on a cycle.
func order(requests []*Request) (ordered []*Request, cycle []string) {
	waiting := slices.Clone(requests)
	for {
		next := slices.IndexFunc(waiting, func(r *Request) bool { return !slices.ContainsFunc(waiting, r.reads) })
		if next < 0 {
			break
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	for _, r := range waiting {
		if readsItself(r, waiting) {
			cycle = append(cycle, r.Section)
		}
	}
	slices.Sort(cycle)
	return ordered, slices.Compact(cycle)
}

func readsItself(start *Request, requests []*Request) bool {
	seen := map[*Request]bool{}
	for queue := []*Request{start}; len(queue) > 0; queue = queue[1:] {
		for _, source := range requests {
			if !seen[source] && queue[0].reads(source) {
				seen[source] = true
				queue = append(queue, source)
			}
		}
	}
	return seen[start]
}
