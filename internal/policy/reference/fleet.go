package reference

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

var (
	section      = plugins.GroupVersion.WithKind("PluginSection")
	registration = plugins.GroupVersion.WithKind("PluginRegistration")
)

// OfEnvironment lists every object that an Environment names.
func OfEnvironment(environment *fleet.Environment) []Reference {
	spec := environment.Spec
	var found []Reference
	one := func(kind schema.GroupVersionKind, field, name string) {
		if name != "" {
			found = append(found, Reference{GroupVersionKind: kind, Field: field, Name: name})
		}
	}
	each := func(kind schema.GroupVersionKind, field string, names []string) {
		for i, name := range names {
			one(kind, fmt.Sprintf("%s[%d]", field, i), name)
		}
	}
	one(core.GroupVersion.WithKind("CamundaPlatformConfig"), "spec.platformConfigRef", spec.PlatformConfigRef)
	each(core.GroupVersion.WithKind("CamundaClusterPreset"), "spec.presets.camundaCluster", spec.Presets.CamundaCluster)
	each(core.GroupVersion.WithKind("ElasticsearchClusterPreset"), "spec.presets.elasticsearchCluster", spec.Presets.ElasticsearchCluster)
	each(core.GroupVersion.WithKind("DatabaseServerPreset"), "spec.presets.databaseServer", spec.Presets.DatabaseServer)
	each(core.GroupVersion.WithKind("CamundaRelease"), "spec.releases.allowed", spec.Releases.Allowed)
	sections := slices.Sorted(maps.Keys(spec.Sections))
	for _, name := range sections {
		one(section, fmt.Sprintf("spec.sections[%s]", name), name)
	}
	for _, name := range sections {
		each(registration, fmt.Sprintf("spec.sections[%s].allowed", name), spec.Sections[name].Allowed)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Parameters)) {
		one(registration, fmt.Sprintf("spec.parameters[%s]", name), name)
	}
	return found
}

// OfInputs lists the sections whose outputs a registration reads.
func OfInputs(registration *plugins.PluginRegistration) []Reference {
	var found []Reference
	for i, input := range registration.Spec.Inputs {
		name, _ := input.Source()
		found = append(found, Reference{GroupVersionKind: section, Field: fmt.Sprintf("spec.inputs[%d].from", i), Name: name})
	}
	return found
}

// OfRequest lists a request's section and registration.
func OfRequest(request *plugins.PluginRequest) []Reference {
	return []Reference{
		{GroupVersionKind: section, Field: "spec.section", Name: request.Spec.Section},
		{GroupVersionKind: registration, Field: "spec.registration", Name: request.Spec.Registration},
	}
}

// OfGrant lists a Grant's registration. Its cluster is left out, since that
// normally comes after its Grants.
func OfGrant(grant *plugins.Grant) []Reference {
	name := grant.Labels[plugins.LabelRegistration]
	if name == "" {
		return nil
	}
	return []Reference{{GroupVersionKind: registration, Field: fmt.Sprintf("metadata.labels[%s]", plugins.LabelRegistration), Name: name}}
}
