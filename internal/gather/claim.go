package gather

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// Claim reads what the check of a claim needs, all but Previous.
func Claim(ctx context.Context, reader client.Reader, c *fleet.CamundaClusterClaim) (claim.Input, error) {
	in := claim.Input{Claim: c}
	if err := claimEnvironment(ctx, reader, &in); err != nil {
		return claim.Input{}, err
	}
	return complete(ctx, reader, in)
}

// ClaimUnder is Claim as if the Environment of that name were the given one, or gone if that is nil.
func ClaimUnder(ctx context.Context, reader client.Reader, c *fleet.CamundaClusterClaim, name string, environment *fleet.Environment) (claim.Input, error) {
	return complete(ctx, reader, claim.Input{Claim: c, EnvironmentName: name, Environment: environment})
}

func complete(ctx context.Context, reader client.Reader, in claim.Input) (claim.Input, error) {
	in.Sections = map[string]*plugins.PluginSection{}
	in.Registrations = map[string]*plugins.PluginRegistration{}
	for _, step := range []func(context.Context, client.Reader, *claim.Input) error{claimBasis, claimSections, claimRegistrations} {
		if err := step(ctx, reader, &in); err != nil {
			return claim.Input{}, err
		}
	}
	return in, nil
}

// Namespace reads a namespace, or returns nil if it does not exist.
func Namespace(ctx context.Context, reader client.Reader, name string) (*corev1.Namespace, error) {
	return get[corev1.Namespace](ctx, reader, name)
}

func claimEnvironment(ctx context.Context, reader client.Reader, in *claim.Input) error {
	namespace, err := Namespace(ctx, reader, in.Claim.Namespace)
	if namespace == nil {
		in.NamespaceUnknown = true
		return err
	}
	if in.EnvironmentName = namespace.Labels[fleet.LabelEnvironment]; in.EnvironmentName != "" {
		in.Environment, err = get[fleet.Environment](ctx, reader, in.EnvironmentName)
		return err
	}
	var environments fleet.EnvironmentList
	err = list(ctx, reader, &environments, client.Limit(1))
	in.AnyEnvironment = len(environments.Items) > 0
	return err
}

func claimBasis(ctx context.Context, reader client.Reader, in *claim.Input) (err error) {
	if in.Preset, err = get[core.CamundaClusterPreset](ctx, reader, string(in.Claim.Spec.PresetRef)); err != nil {
		return err
	}
	if in.Release, err = get[core.CamundaRelease](ctx, reader, in.ReleaseName()); err != nil {
		return err
	}
	in.PlatformConfig, err = get[core.CamundaPlatformConfig](ctx, reader, in.PlatformConfigName())
	return err
}

func claimSections(ctx context.Context, reader client.Reader, in *claim.Input) error {
	for _, selection := range in.Claim.Spec.Plugins {
		if err := getInto(ctx, reader, in.Sections, selection.Section); err != nil {
			return err
		}
	}
	for name, section := range in.SectionPolicies() {
		if !section.Required {
			continue
		}
		if err := getInto(ctx, reader, in.Sections, name); err != nil {
			return err
		}
	}
	return nil
}

func claimRegistrations(ctx context.Context, reader client.Reader, in *claim.Input) error {
	if in.RegistrationsGivePolicy() {
		var all plugins.PluginRegistrationList
		err := list(ctx, reader, &all)
		for i := range all.Items {
			in.Registrations[all.Items[i].Name] = &all.Items[i]
		}
		return err
	}
	for _, selection := range in.Claim.Spec.Plugins {
		if err := getInto(ctx, reader, in.Registrations, selection.Registration); err != nil {
			return err
		}
	}
	return nil
}
