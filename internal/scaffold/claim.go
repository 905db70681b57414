package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/crds/builtin"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
	"github.com/fleetgate/fleetgate/internal/terminal"
)

// Claim returns the YAML of a claim with the defaults selected. The other
// options are comments, which become YAML when their "# " is removed.
func Claim(ctx context.Context, reader client.Reader, key client.ObjectKey) (string, error) {
	o, err := readOffer(ctx, reader, key)
	if err != nil {
		return "", err
	}
	spec := o.basis()
	spec = append(spec, "plugins:")
	for _, s := range o.sections {
		spec = append(spec, indent(o.section(s))...)
	}
	lines := slices.Concat([]string{
		`## Remove the "# " of a line to use it. Options are fixed once the claim exists; their parameters are not.`,
		"apiVersion: " + fleet.GroupVersion.String(),
		"kind: " + string(plugins.ClaimKindCluster),
		"metadata:",
		"  name: " + scalar(key.Name),
		"  namespace: " + scalar(key.Namespace),
		"spec:",
	}, indent(spec))

	var text strings.Builder
	for _, line := range lines {
		// A line break in a plugin's description would end its comment.
		text.WriteString(terminal.Escape(line) + "\n")
	}
	return text.String(), nil
}

func (o offer) basis() []string {
	var env fleet.EnvironmentSpec
	if o.environment != nil {
		env = o.environment.Spec
	}
	lines := []string{oneOf("presetRef", o.presets)}
	if release := env.Releases.Default; release != "" {
		lines = append(lines, "# "+noted("releaseRef: "+scalar(release), "Unset, it follows the Environment's default", others(o.releases, release)))
	} else {
		lines = append(lines, oneOf("releaseRef", o.releases))
	}
	if env.PlatformConfigRef == "" {
		lines = append(lines, oneOf("platformConfigRef", o.platformConfigs))
	}
	policy := string(cmp.Or(env.DeletionPolicy, plugins.DeletionPolicyDelete))
	return append(lines, "# "+noted("deletionPolicy: "+policy, "The default", others([]string{"Delete", "Orphan"}, policy)))
}

func oneOf(field string, names []string) string {
	if len(names) == 0 {
		return noted(field+`: ""`, "None is offered: ask an administrator")
	}
	return noted(field+": "+scalar(names[0]), others(names, names[0]))
}

func others(names []string, chosen string) string {
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == chosen })
	if len(rest) == 0 {
		return ""
	}
	return "Or: " + strings.Join(rest, ", ")
}

func (o offer) section(s section) []string {
	count := "at most one"
	switch needed, many := s.policy.Required || s.Name == builtin.SectionSecondaryStorage, s.Spec.Selection == plugins.SelectionMany; {
	case needed && many:
		count = "at least one"
	case needed:
		count = "exactly one"
	case many:
		count = "any number"
	}
	lines := []string{"## " + sentences(fmt.Sprintf("%s (%s)", s.Spec.Label, count), s.Spec.Description)}
	switch {
	case len(s.options) == 0:
		lines = append(lines, "## No option is Accepted and Ready now")
	case s.policy.Default != "" && !slices.ContainsFunc(s.options, func(r *plugins.PluginRegistration) bool { return r.Name == s.policy.Default }):
		lines = append(lines, fmt.Sprintf("## The default, %s, is not Accepted and Ready now", s.policy.Default))
	}
	for _, option := range s.options {
		selected := s.preselects(option)
		item := append([]string{"- section: " + scalar(s.Name)}, indent(o.option(option, selected))...)
		if !selected {
			item = prefix("# ", item)
		}
		lines = append(lines, item...)
	}
	return lines
}

func (o offer) option(option *plugins.PluginRegistration, selected bool) []string {
	lines := []string{noted("registration: "+scalar(option.Name), option.Spec.Label, option.Spec.Description)}
	for _, input := range option.Spec.Inputs {
		if section, _ := input.Source(); input.Required {
			lines = append(lines, "## Needs an option of "+section)
		}
	}
	if !slices.Contains(option.Spec.DeletionPolicies, plugins.DeletionPolicyOrphan) {
		lines = append(lines, "## Needs deletionPolicy: Delete")
	}
	return append(slices.Compact(lines), parameterLines(option, o.environment, selected)...)
}

// scalar quotes a name that YAML would read as something else, such as "true" or "17".
func scalar(name string) string {
	var read any
	if yaml.Unmarshal([]byte(name), &read) == nil && read == name && terminal.Escape(name) == name {
		return name
	}
	return string(parameters.Encode(name))
}

func noted(line string, notes ...string) string {
	if note := sentences(notes...); note != "" {
		return line + " # " + note
	}
	return line
}

func sentences(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSuffix(strings.Join(strings.Fields(part), " "), "."); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, ". ")
}

func indent(lines []string) []string { return prefix("  ", lines) }

func prefix(with string, lines []string) []string {
	prefixed := make([]string, len(lines))
	for i, line := range lines {
		prefixed[i] = with + line
	}
	return prefixed
}
