// Package registration judges a PluginRegistration.
package registration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// Input is a registration with all that its acceptance depends on.
type Input struct {
	Registration *plugins.PluginRegistration
	// MissingSections are those of its sections that do not exist.
	MissingSections []string
	// Defaults are the other registrations that have mode Default, if this one has.
	Defaults        []*plugins.PluginRegistration
	OperatorVersion string
}

// Acceptance returns what keeps a registration from being accepted. The
// condition Accepted reports the first.
func Acceptance(in Input) []policy.Violation {
	return slices.Concat(sectionsExist(in), versionSupported(in), onlyDefault(in))
}

func sectionsExist(in Input) []policy.Violation {
	if len(in.MissingSections) == 0 {
		return nil
	}
	return []policy.Violation{{
		Reason:  policy.SectionMissing,
		Field:   "spec.sections",
		Message: "These sections do not exist: " + strings.Join(in.MissingSections, ", "),
		Hint:    "install the plugin that brings them, or fix the name",
	}}
}

func versionSupported(in Input) []policy.Violation {
	text := in.Registration.Spec.OperatorVersions
	if text == "" {
		return nil
	}
	unsupported := func(hint, format string, args ...any) []policy.Violation {
		return []policy.Violation{{
			Reason:  policy.OperatorVersionUnsupported,
			Field:   "spec.operatorVersions",
			Message: fmt.Sprintf(format, args...),
			Hint:    hint,
		}}
	}
	versions, err := semver.NewConstraint(text)
	if err != nil {
		return unsupported(`write a range such as ">=0.3.0 <1.0.0"`, "operatorVersions is not valid: %v", err)
	}
	version, err := semver.NewVersion(in.OperatorVersion)
	if err == nil && versions.Check(version) {
		return nil
	}
	hint := "install a plugin version that supports this operator"
	if err == nil && version.Prerelease() != "" {
		hint = `a range includes prereleases only if it names one, as in ">=0.3.0-0 <1.0.0"`
	}
	return unsupported(hint, "Operator version %s is outside operatorVersions %q", in.OperatorVersion, text)
}

func onlyDefault(in Input) []policy.Violation {
	var sentences []string
	for _, section := range in.Registration.Spec.Sections {
		var rivals []string
		for _, other := range in.Defaults {
			if slices.Contains(other.Spec.Sections, section) {
				rivals = append(rivals, other.Name)
			}
		}
		slices.Sort(rivals)
		sentence := fmt.Sprintf("In section %s, these registrations also have mode Default: %s", section, strings.Join(rivals, ", "))
		if len(rivals) > 0 && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	if len(sentences) == 0 {
		return nil
	}
	return []policy.Violation{{
		Reason:  policy.DefaultConflict,
		Field:   "spec.mode",
		Message: strings.Join(sentences, ". "),
		Hint:    "set mode: Optional on all but one",
	}}
}
