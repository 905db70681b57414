package builtin

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	"github.com/fleetgate/fleetgate/crds/builtin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

func (s server) existingSecondaryStorage() plugin.Plugin {
	return s.existing(builtin.ExistingSecondaryStorage, keySecondaryStorage, func() client.Object { return &core.SecondaryStorageConfig{} })
}

func (s server) existingObjectStorage() plugin.Plugin {
	return s.existing(builtin.ExistingObjectStorage, keyObjectStorage, func() client.Object { return &core.ObjectStorageConfig{} })
}

// existing publishes the parameter name once the contract of that name exists.
func (s server) existing(registration, output string, contract func() client.Object) plugin.Plugin {
	nameOf := func(request *plugin.Request) (string, error) {
		var parameters struct {
			Name string `json:"name"`
		}
		if err := request.Parameters(&parameters); err != nil {
			return "", err
		}
		return parameters.Name, required("name", parameters.Name)
	}
	return plugin.Plugin{
		Registration: registration,
		Provision: func(ctx context.Context, request *plugin.Request) (plugin.Result, error) {
			name, err := nameOf(request)
			if err != nil {
				return plugin.Result{}, err
			}
			return plugin.Result{Outputs: map[string]string{output: name}}, s.await(ctx, request, name, contract())
		},
		Watches: []plugin.Watch{{Kind: contract(), Names: one(func(request *plugin.Request) string {
			name, _ := nameOf(request)
			return name
		})}},
	}
}

func (s server) existingDatabaseConfigs() plugin.Plugin {
	return plugin.Plugin{
		Registration: builtin.ExistingDatabaseConfigs,
		Provision: func(ctx context.Context, request *plugin.Request) (plugin.Result, error) {
			names, err := databaseConfigNames(request)
			if err != nil {
				return plugin.Result{}, err
			}
			result := plugin.Result{Outputs: map[string]string{}}
			for i, name := range names {
				if name == "" {
					continue
				}
				if err := s.await(ctx, request, name, &core.DatabaseConfig{}); err != nil {
					return plugin.Result{}, err
				}
				result.Outputs[components[i].output()] = name
			}
			return result, nil
		},
		Watches: []plugin.Watch{{Kind: &core.DatabaseConfig{}, Names: func(request *plugin.Request) []string {
			names, _ := databaseConfigNames(request)
			return names
		}}},
	}
}

// databaseConfigNames returns a name, or an empty one, for each of the components.
func databaseConfigNames(request *plugin.Request) ([]string, error) {
	var parameters struct {
		Keycloak   *string `json:"keycloak"`
		Identity   *string `json:"identity"`
		WebModeler *string `json:"webModeler"`
	}
	if err := request.Parameters(&parameters); err != nil {
		return nil, err
	}
	names := make([]string, len(components))
	usedBy := map[string]string{}
	for i, name := range []*string{parameters.Keycloak, parameters.Identity, parameters.WebModeler} {
		key := components[i].key
		switch {
		case name == nil:
			continue
		case *name == "":
			return nil, plugin.InvalidParameters("the parameter %s must not be empty", key)
		case usedBy[*name] != "":
			return nil, plugin.InvalidParameters("%s and %s both name DatabaseConfig %q, and each needs a database of its own", usedBy[*name], key, *name)
		}
		names[i], usedBy[*name] = *name, key
	}
	return names, nil
}
