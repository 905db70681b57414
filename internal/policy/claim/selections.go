package claim

import (
	"maps"
	"slices"

	"github.com/fleetgate/fleetgate/crds/builtin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

func (c *check) registrationsServeSections() []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		if r.registration != nil && !slices.Contains(r.registration.Spec.Sections, r.Section) {
			violations = append(violations, notAllowed(r.field("section"), policy.Choose(r.Section, "it serves", r.registration.Spec.Sections),
				"PluginRegistration %q does not serve section %q", r.Registration, r.Section))
		}
	}
	return violations
}

func (c *check) selectionsAreDistinct() []policy.Violation {
	var violations []policy.Violation
	for i, r := range c.Requests {
		at := slices.IndexFunc(c.Requests[:i], func(earlier *Request) bool { return earlier.section != nil && earlier.Name == r.Name })
		if r.section == nil || at < 0 {
			continue
		}
		earlier := c.Requests[at]
		v := notAllowed(r.field("registration"), "select only one of them",
			"the selections %s/%s and %s/%s get the same request name %q", earlier.Section, earlier.Registration, r.Section, r.Registration, r.Name)
		if earlier.Section == r.Section && r.section.Spec.Selection == plugins.SelectionOne {
			v = notAllowed(v.Field, v.Hint, "section %q takes one option, and the claim selects %q and %q", r.Section, earlier.Registration, r.Registration)
		}
		violations = append(violations, v)
	}
	return violations
}

func appliesToClusters(section *plugins.PluginSection) bool {
	return slices.Contains(section.Spec.AppliesTo, plugins.ClaimKindCluster)
}

func (c *check) sectionsApply() []policy.Violation {
	var violations []policy.Violation
	for _, r := range c.Requests {
		if r.section != nil && !appliesToClusters(r.section) {
			violations = append(violations, notAllowed(r.field("section"), "remove the selection",
				"section %q does not apply to a %s", r.Section, plugins.ClaimKindCluster))
		}
	}
	return violations
}

func (c *check) allowed(r *Request) bool {
	return c.Policy != nil && slices.Contains(c.Policy.Sections[r.Section].Allowed, r.Registration)
}

func (c *check) registrationsAllowed() []policy.Violation {
	// Registrations allow whatever exists and serves its section, and other rules report those.
	if c.Policy == nil || c.RegistrationsGivePolicy() {
		return nil
	}
	var violations []policy.Violation
	for _, r := range c.Requests {
		if !c.allowed(r) {
			violations = append(violations, notAllowed(r.field("registration"), policy.Choose(r.Registration, "allowed", c.Policy.Sections[r.Section].Allowed),
				"registration %q is not allowed in section %q", r.Registration, r.Section))
		}
	}
	return violations
}

func (c *check) requiredSectionsSelected() []policy.Violation {
	if c.Policy == nil {
		return nil
	}
	var violations []policy.Violation
	for _, name := range slices.Sorted(maps.Keys(c.Sections)) {
		if entry := c.Policy.Sections[name]; entry.Required && appliesToClusters(c.Sections[name]) && c.firstIn(name) == nil {
			violations = append(violations, notAllowed("spec.plugins", "select one of: "+policy.List(entry.Allowed),
				"section %q is required, and the claim selects nothing in it", name))
		}
	}
	return violations
}

func (c *check) secondaryStorageSelected() []policy.Violation {
	if c.firstIn(builtin.SectionSecondaryStorage) != nil {
		return nil
	}
	return []policy.Violation{{
		Reason:  policy.NoSecondaryStorage,
		Field:   "spec.plugins",
		Message: `the claim selects nothing in section "secondary-storage", so it can never get a cluster`,
		Hint:    "selections are fixed, so create it anew with one",
	}}
}

// firstIn returns the selection that inputs from that section read, or nil.
func (c *check) firstIn(section string) *Request {
	if i := slices.IndexFunc(c.Requests, func(r *Request) bool { return r.Section == section }); i >= 0 {
		return c.Requests[i]
	}
	return nil
}
