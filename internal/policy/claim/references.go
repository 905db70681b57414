package claim

import (
	"fmt"
	"slices"
	"strings"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

func (c *check) environmentKnown() []policy.Violation {
	v := policy.Violation{Field: "metadata.namespace"}
	switch namespace := c.Claim.Namespace; {
	case c.NamespaceUnknown:
		v.Reason, v.Hint = policy.UnknownNamespace, "give its Namespace object too"
		v.Message = fmt.Sprintf("namespace %q is not known, so its Environment's policy is not checked", namespace)
	case c.EnvironmentName == "" && c.AnyEnvironment:
		v.Reason, v.Hint = policy.NoEnvironment, "the claim waits until an administrator labels it"
		v.Message = fmt.Sprintf("namespace %q has no label %s, and an Environment exists", namespace, fleet.LabelEnvironment)
	case c.EnvironmentName != "" && c.Environment == nil:
		v.Reason, v.Hint = policy.UnknownEnvironment, "create it, or fix the label"
		v.Message = fmt.Sprintf("namespace %q has the label %s=%s, and no Environment %q exists", namespace, fleet.LabelEnvironment, c.EnvironmentName, c.EnvironmentName)
	default:
		return nil
	}
	return []policy.Violation{v}
}

type missingObject struct{ field, kind, name string }

type missingObjects []missingObject

func (c *check) missingObjects() missingObjects {
	var missing missingObjects
	note := func(absent bool, field, kind, name string) {
		if absent && name != "" && !slices.ContainsFunc(missing, func(m missingObject) bool { return m.kind == kind && m.name == name }) {
			missing = append(missing, missingObject{field, kind, name})
		}
	}
	note(c.Preset == nil, "spec.presetRef", "CamundaClusterPreset", string(c.Claim.Spec.PresetRef))
	note(c.Release == nil, "spec.releaseRef", "CamundaRelease", c.ReleaseName())
	note(c.PlatformConfig == nil, "spec.platformConfigRef", "CamundaPlatformConfig", c.PlatformConfigName())
	for _, r := range c.Requests {
		if r.section == nil {
			note(true, r.field("section"), "PluginSection", r.Section)
		}
	}
	for _, r := range c.Requests {
		if r.registration == nil {
			note(true, r.field("registration"), "PluginRegistration", r.Registration)
		}
	}
	return missing
}

func (m missingObjects) violations() []policy.Violation {
	var violations []policy.Violation
	for i, object := range m {
		violations = append(violations, policy.Violation{
			Reason:  policy.InvalidReference,
			Field:   object.field,
			Message: m[i : i+1].message(),
			Hint:    "create it, or fix the name",
		})
	}
	return violations
}

func (m missingObjects) message() string {
	names := make([]string, len(m))
	for i, object := range m {
		names[i] = fmt.Sprintf("%s %q", object.kind, object.name)
	}
	return "the claim names objects that do not exist: " + strings.Join(names, ", ")
}

func (c *check) presetAllowed() []policy.Violation {
	if c.Environment == nil {
		return nil
	}
	return c.listed("spec.presetRef", "CamundaClusterPreset", string(c.Claim.Spec.PresetRef), "spec.presets.camundaCluster", c.Environment.Spec.Presets.CamundaCluster)
}

func (c *check) releaseAllowed() []policy.Violation {
	if c.Environment == nil || c.Claim.Spec.ReleaseRef == "" {
		return nil
	}
	return c.listed("spec.releaseRef", "CamundaRelease", string(c.Claim.Spec.ReleaseRef), "spec.releases.allowed", c.Environment.Spec.Releases.Allowed)
}

func (c *check) listed(field, kind, name, list string, allowed []string) []policy.Violation {
	if slices.Contains(allowed, name) {
		return nil
	}
	return []policy.Violation{notAllowed(field, policy.Choose(name, "allowed", allowed),
		"%s %q is not in %s of Environment %q", kind, name, list, c.Environment.Name)}
}
