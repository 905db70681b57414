package explain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

func policyLines(ctx context.Context, reader client.Reader, in claim.Input, checked claim.Result) ([]string, error) {
	recorded := in.Claim.Status.ResolvedPolicy
	if checked.Policy == nil {
		return nil, nil
	}
	deletion := fmt.Sprintf("deletion policy: %s, from the claim", checked.DeletionPolicy)
	if in.Claim.Spec.DeletionPolicy == "" {
		deletion = fmt.Sprintf("deletion policy: %s, by default", checked.DeletionPolicy)
	}
	if recorded == nil {
		return []string{deletion, "not recorded yet; today it comes from " + origin(in.EnvironmentName)}, nil
	}

	cleared := in.Claim.DeepCopy()
	cleared.Status.ResolvedPolicy = nil
	todayIn, err := gather.Claim(ctx, reader, cleared)
	if err != nil {
		return nil, err
	}
	todayIn.Previous = in.Previous
	today, from := claim.Check(ctx, todayIn), "recorded from "+origin(in.Claim.Status.Environment)
	if today.Policy == nil {
		return []string{deletion, from + "; the namespace has no policy today"}, nil
	}
	changes := differences(settings(recorded), settings(today.Policy))
	if len(changes) == 0 {
		return []string{deletion, from + "; the same as today's"}, nil
	}
	lines := append([]string{deletion, fmt.Sprintf("%s; today's, from %s, differs:", from, origin(todayIn.EnvironmentName))}, changes...)
	if today.Failure != nil && checked.Failure == nil {
		lines = append(lines, fmt.Sprintf("today's would refuse the claim: %s: %s", today.Failure.Reason, today.Failure.Message))
	}
	return lines, nil
}

func origin(environment string) string {
	if environment == "" {
		return "the registrations"
	}
	return "Environment " + environment
}

// settings flattens a policy into the JSON of each field that it sets, by path.
func settings(policy *fleet.ResolvedPolicy) map[string]string {
	flat := map[string]string{}
	set := func(path string, value any) {
		if text, err := json.Marshal(value); err == nil && !slices.Contains([]string{"null", "false", `""`, "[]"}, string(text)) {
			flat[path] = string(text)
		}
	}
	set("deletionPolicy", policy.DeletionPolicy)
	for name, section := range policy.Sections {
		set("sections."+name+".allowed", slices.Sorted(slices.Values(section.Allowed)))
		set("sections."+name+".default", section.Default)
		set("sections."+name+".required", section.Required)
	}
	for registration, entries := range policy.Parameters {
		for name, entry := range entries {
			path := "parameters." + registration + "." + name
			set(path+".claimEditable", entry.ClaimEditable)
			set(path+".allowed", entry.Allowed)
			if entry.Value != nil {
				flat[path+".value"] = string(parameters.Text(*entry.Value))
			}
		}
	}
	return flat
}

func differences(recorded, today map[string]string) []string {
	paths := maps.Clone(recorded)
	maps.Copy(paths, today)
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if was, is := recorded[path], today[path]; !parameters.Equal(json.RawMessage(was), json.RawMessage(is)) {
			lines = append(lines, fmt.Sprintf("  %s: recorded %s, today %s", path, cmp.Or(was, "unset"), cmp.Or(is, "unset")))
		}
	}
	return lines
}
