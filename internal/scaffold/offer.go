// Package scaffold writes a claim to start from, with what its namespace offers.
package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// An offer is what a new claim in one namespace can use.
type offer struct {
	// environment is nil in a cluster that has none.
	environment                        *fleet.Environment
	presets, releases, platformConfigs []string
	sections                           []section
}

type section struct {
	*plugins.PluginSection
	policy fleet.SectionPolicy
	// options are those that are Accepted and Ready.
	options []*plugins.PluginRegistration
}

func readOffer(ctx context.Context, reader client.Reader, key client.ObjectKey) (offer, error) {
	blank := &fleet.CamundaClusterClaim{}
	blank.Namespace, blank.Name = key.Namespace, key.Name
	in, err := gather.Claim(ctx, reader, blank)
	switch {
	case err != nil:
		return offer{}, err
	case in.NamespaceUnknown:
		return offer{}, fmt.Errorf("namespace %q does not exist", key.Namespace)
	}
	if v := claim.Check(ctx, in).Failure; v != nil && (v.Reason == policy.NoEnvironment || v.Reason == policy.UnknownEnvironment) {
		return offer{}, fmt.Errorf("%s, so nothing is offered there", v.Message)
	}

	o := offer{environment: in.Environment}
	var presetsErr, releasesErr, configsErr error
	if env := in.Environment; env != nil {
		o.presets, o.releases = env.Spec.Presets.CamundaCluster, env.Spec.Releases.Allowed
	} else {
		o.presets, presetsErr = names(ctx, reader, &core.CamundaClusterPresetList{})
		o.releases, releasesErr = names(ctx, reader, &core.CamundaReleaseList{})
	}
	if in.PlatformConfigName() == "" {
		o.platformConfigs, configsErr = names(ctx, reader, &core.CamundaPlatformConfigList{})
	}
	o.sections, err = readSections(ctx, reader, in.Environment)
	return o, errors.Join(presetsErr, releasesErr, configsErr, err)
}

func names(ctx context.Context, reader client.Reader, list client.ObjectList) (found []string, err error) {
	if err := reader.List(ctx, list); err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		found = append(found, item.(client.Object).GetName())
		return nil
	})
	return found, err
}

func readSections(ctx context.Context, reader client.Reader, env *fleet.Environment) ([]section, error) {
	var all plugins.PluginSectionList
	var registrations plugins.PluginRegistrationList
	if err := errors.Join(reader.List(ctx, &all), reader.List(ctx, &registrations)); err != nil {
		return nil, err
	}
	var sections []section
	for i := range all.Items {
		s := section{PluginSection: &all.Items[i]}
		if env != nil {
			s.policy = env.Spec.Sections[s.Name]
		}
		for j := range registrations.Items {
			option := &registrations.Items[j]
			if !usableIn(s.Name, option) || env != nil && !slices.Contains(s.policy.Allowed, option.Name) {
				continue
			}
			s.options = append(s.options, option)
			if env == nil && option.Spec.Mode == plugins.ModeDefault {
				s.policy.Default = option.Name
			}
		}
		if slices.Contains(s.Spec.AppliesTo, plugins.ClaimKindCluster) && (len(s.options) > 0 || s.policy.Required || s.policy.Default != "") {
			sections = append(sections, s)
		}
	}
	slices.SortFunc(sections, func(a, b section) int {
		return cmp.Or(cmp.Compare(a.Spec.Order, b.Spec.Order), cmp.Compare(a.Name, b.Name))
	})
	return sections, nil
}

func usableIn(section string, option *plugins.PluginRegistration) bool {
	return slices.Contains(option.Spec.Sections, section) &&
		meta.IsStatusConditionTrue(option.Status.Conditions, plugins.ConditionAccepted) &&
		meta.IsStatusConditionTrue(option.Status.Conditions, status.Ready)
}

// preselects the default, or the only option of a section that must have one.
func (s section) preselects(option *plugins.PluginRegistration) bool {
	return option.Name == s.policy.Default || s.policy.Required && len(s.options) == 1
}
