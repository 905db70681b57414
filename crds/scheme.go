package crds

import (
	"k8s.io/apimachinery/pkg/runtime"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	fleetgate "github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// AddToScheme registers every kind of fleetgate.
func AddToScheme(scheme *runtime.Scheme) error {
	groups := runtime.NewSchemeBuilder(
		celld.AddToScheme,
		core.AddToScheme,
		fleet.AddToScheme,
		fleetgate.AddToScheme,
		plugins.AddToScheme,
	)
	return groups.AddToScheme(scheme)
}
