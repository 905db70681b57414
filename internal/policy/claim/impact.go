package claim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// WithRegistration returns the input as it would be with that registration, or with nil for none.
func (in Input) WithRegistration(name string, registration *plugins.PluginRegistration) Input {
	in.Registrations = maps.Clone(in.Registrations)
	delete(in.Registrations, name)
	if registration != nil {
		in.Registrations[name] = registration
	}
	return in
}

// WithAndWithout returns the input before and after the deletion of a preset, a
// release or a platform config, and whether the claim names that object at all.
func (in Input) WithAndWithout(deleted metav1.Object) (with, without Input, named bool) {
	with, without = in, in
	switch deleted := deleted.(type) {
	case *core.CamundaClusterPreset:
		with.Preset, without.Preset, named = deleted, nil, deleted.Name == string(in.Claim.Spec.PresetRef)
	case *core.CamundaRelease:
		with.Release, without.Release, named = deleted, nil, deleted.Name == in.ReleaseName()
	case *core.CamundaPlatformConfig:
		with.PlatformConfig, without.PlatformConfig, named = deleted, nil, deleted.Name == in.PlatformConfigName()
	}
	return with, without, named
}

// Impact collects the claims that a change of policy would harm.
type Impact struct {
	// failing stop following their spec. spared go on, under the policy that they
	// recorded or the parameters that they have, but would not be admitted again.
	failing, spared []harm
}

type harm struct {
	claim string
	cause policy.Violation
}

// Add compares one stored claim before and after the change.
func (i *Impact) Add(ctx context.Context, before, after Input) {
	name := before.Claim.Namespace + "/" + before.Claim.Name
	was := Check(ctx, before)
	if was.Failure == nil {
		after.Previous = was.MergedParameters()
	}
	if cause, ok := firstNew(was, Check(ctx, after)); ok {
		i.failing = append(i.failing, harm{name, cause})
	} else if cause, ok := firstNew(Check(ctx, asNew(before)), Check(ctx, asNew(after))); ok {
		i.spared = append(i.spared, harm{name, cause})
	}
}

func asNew(in Input) Input {
	in.Claim = &fleet.CamundaClusterClaim{ObjectMeta: in.Claim.ObjectMeta, Spec: in.Claim.Spec}
	in.Previous = nil
	return in
}

func firstNew(before, after Result) (policy.Violation, bool) {
	at := slices.IndexFunc(after.Violations, func(v policy.Violation) bool { return !v.In(before.Violations) })
	if at < 0 {
		return policy.Violation{}, false
	}
	return after.Violations[at], true
}

// Warnings names the claims, and then says what is wrong with the first few.
func (i *Impact) Warnings() []policy.Violation {
	return slices.Concat(
		describe(i.failing, "would fail their check"),
		describe(i.spared, "keep running, but could not be created again"))
}

// explained is how many claims get a warning of their own.
const explained = 3

func describe(harms []harm, effect string) []policy.Violation {
	if len(harms) == 0 {
		return nil
	}
	slices.SortFunc(harms, func(a, b harm) int { return strings.Compare(a.claim, b.claim) })
	names := make([]string, len(harms))
	for i, h := range harms {
		names[i] = h.claim
	}
	warnings := []policy.Violation{{Reason: policy.InUse, Message: fmt.Sprintf("these claims (%d) %s: %s", len(harms), effect, policy.List(names))}}
	for _, h := range harms[:min(len(harms), explained)] {
		warnings = append(warnings, policy.Violation{Reason: policy.InUse, Message: fmt.Sprintf("claim %s: %s", h.claim, h.cause.Message)})
	}
	return warnings
}
