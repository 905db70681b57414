package claim

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// Input is a claim with all that its check reads. An object that does not exist
// is nil or absent. The check changes none of them.
type Input struct {
	Claim *fleet.CamundaClusterClaim

	// NamespaceUnknown means that the claim's namespace could not be found, which
	// happens only offline.
	NamespaceUnknown bool
	// EnvironmentName is the namespace's label.
	EnvironmentName string
	Environment     *fleet.Environment
	// AnyEnvironment tells, for a namespace without the label, whether the cluster has an Environment.
	AnyEnvironment bool

	Preset         *core.CamundaClusterPreset
	Release        *core.CamundaRelease
	PlatformConfig *core.CamundaPlatformConfig
	// Sections are those that the claim selects in and those that its policy requires.
	Sections map[string]*plugins.PluginSection
	// Registrations are the selected ones. If they give the policy, all others are here too.
	Registrations map[string]*plugins.PluginRegistration

	// Previous holds the merged parameters that each option had so far: those of
	// its live request, or those of the claim before an update. A schema's
	// transition rules compare with them, and its problems with them are excused.
	Previous map[Option]*apiextensionsv1.JSON
	// RunningVersion is the Camunda version that the claim's cluster reports, if any.
	RunningVersion string
}

// An Option identifies a selection within a claim.
type Option struct{ Section, Registration string }

// RegistrationsGivePolicy reports whether the cluster has no Environment to give one.
func (in Input) RegistrationsGivePolicy() bool {
	return in.Claim.Status.ResolvedPolicy == nil && !in.NamespaceUnknown && in.EnvironmentName == "" && !in.AnyEnvironment
}

// ReleaseName is the claim's release, or else the Environment's default. It may be empty.
func (in Input) ReleaseName() string {
	if in.Claim.Spec.ReleaseRef == "" && in.Environment != nil {
		return in.Environment.Spec.Releases.Default
	}
	return string(in.Claim.Spec.ReleaseRef)
}

// PlatformConfigName is the claim's platform config, or else the Environment's. It may be empty.
func (in Input) PlatformConfigName() string {
	if in.Claim.Spec.PlatformConfigRef == "" && in.Environment != nil {
		return in.Environment.Spec.PlatformConfigRef
	}
	return string(in.Claim.Spec.PlatformConfigRef)
}

// SectionPolicies are those that the claim recorded, or else the Environment's.
func (in Input) SectionPolicies() map[string]fleet.SectionPolicy {
	switch {
	case in.Claim.Status.ResolvedPolicy != nil:
		return in.Claim.Status.ResolvedPolicy.Sections
	case in.Environment != nil:
		return in.Environment.Spec.Sections
	default:
		return nil
	}
}
