package claim

import (
	"fmt"
	"slices"
	"strings"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// CheckDeletion returns what stops the deletion of a claim, or nil. Under
// Orphan every selected plugin must be known to keep its resources.
func CheckDeletion(in Input) *policy.Violation {
	if DeletionPolicy(in.Claim) != plugins.DeletionPolicyOrphan {
		return nil
	}
	if violations := orphanUnsupported(in); len(violations) > 0 {
		// The selections are fixed, so only one way out is left.
		violations[0].Hint = "set spec.deletionPolicy: Delete"
		return &violations[0]
	}
	gone := selectionsWhere(in.Claim, func(s fleet.Selection) bool { return in.Registrations[s.Registration] == nil })
	if gone == "" {
		return nil
	}
	v := notAllowed("spec.deletionPolicy", "install them again, or set spec.deletionPolicy: Delete",
		"the deletion policy is Orphan, and the claim cannot tell that these registrations support it, because they do not exist: %s", gone)
	return &v
}

func (c *check) orphanSupported() []policy.Violation {
	if c.DeletionPolicy != plugins.DeletionPolicyOrphan {
		return nil
	}
	return orphanUnsupported(c.Input)
}

func orphanUnsupported(in Input) []policy.Violation {
	unsupported := selectionsWhere(in.Claim, func(s fleet.Selection) bool {
		registration := in.Registrations[s.Registration]
		return registration != nil && !slices.Contains(registration.Spec.DeletionPolicies, plugins.DeletionPolicyOrphan)
	})
	if unsupported == "" {
		return nil
	}
	return []policy.Violation{notAllowed("spec.deletionPolicy", "set spec.deletionPolicy: Delete, or select options that support Orphan",
		"the deletion policy is Orphan, and these registrations do not support it: %s", unsupported)}
}

func selectionsWhere(claim *fleet.CamundaClusterClaim, matches func(fleet.Selection) bool) string {
	var names []string
	for _, s := range claim.Spec.Plugins {
		if matches(s) {
			names = append(names, fmt.Sprintf("PluginRegistration %q of section %q", s.Registration, s.Section))
		}
	}
	return strings.Join(names, ", ")
}
