package builtin

import (
	"context"
	"slices"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	"github.com/fleetgate/fleetgate/crds/builtin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// component is an application of the management plane that needs a database.
type component struct {
	key, suffix, database string
}

var components = []component{
	{key: "keycloak", suffix: "-keycloak", database: "keycloak"},
	{key: "identity", suffix: "-identity", database: "identity"},
	{key: "webModeler", suffix: "-web-modeler", database: "web_modeler"},
}

func (c component) output() string { return c.key + "DatabaseConfig" }

func managementServerName(request *plugin.Request) string { return request.Spec.ClaimRef.Name + "-db" }

// managementDatabaseNames returns the name of each component's Database, listed or not.
func managementDatabaseNames(request *plugin.Request) []string {
	names := make([]string, len(components))
	for i, c := range components {
		names[i] = request.Spec.ClaimRef.Name + c.suffix
	}
	return names
}

func (s server) managementDatabaseServer() plugin.Plugin {
	return plugin.Plugin{
		Registration: builtin.ManagementDatabaseServer,
		Provision:    s.provisionManagementDatabases,
		Release: func(ctx context.Context, request *plugin.Request) ([]string, error) {
			return releaseServer(ctx, request, managementServerName(request), managementDatabaseNames(request)...)
		},
		Watches: []plugin.Watch{
			{Kind: &core.DatabaseServer{}, Names: one(managementServerName)},
			{Kind: &core.Database{}, Names: managementDatabaseNames},
			{Kind: &core.DatabaseConfig{}, Names: managementDatabaseNames},
		},
	}
}

type managementParameters struct {
	Preset    string            `json:"preset"`
	Version   core.MajorVersion `json:"version"`
	Databases []string          `json:"databases"`
}

func readManagementParameters(request *plugin.Request) (managementParameters, error) {
	parameters := managementParameters{Version: "17"}
	if err := request.Parameters(&parameters); err != nil {
		return parameters, err
	}
	for _, key := range parameters.Databases {
		if !slices.ContainsFunc(components, func(c component) bool { return c.key == key }) {
			return parameters, plugin.InvalidParameters("the parameter databases lists %.80q, which is not one of keycloak, identity, webModeler", key)
		}
	}
	return parameters, required("preset", parameters.Preset)
}

func (s server) provisionManagementDatabases(ctx context.Context, request *plugin.Request) (plugin.Result, error) {
	parameters, err := readManagementParameters(request)
	if err != nil {
		return plugin.Result{}, err
	}
	server := &core.DatabaseServer{ObjectMeta: created(request, managementServerName(request)), Spec: core.DatabaseServerSpec{
		PresetRef:            parameters.Preset,
		Version:              parameters.Version,
		StorageClassName:     storageClassOf(request),
		DatabaseServerConfig: core.Ref(managementServerName(request)),
	}}
	if err := request.Apply(ctx, server); err != nil {
		return plugin.Result{}, err
	}

	result := serverResult(server)
	var listed []string
	for i, name := range managementDatabaseNames(request) {
		c := components[i]
		database := &core.Database{ObjectMeta: created(request, name), Spec: core.DatabaseSpec{
			ServerRef: server.Name, DatabaseName: c.database, DatabaseConfig: core.Ref(name),
		}}
		if !slices.Contains(parameters.Databases, c.key) {
			if _, err := request.Delete(ctx, database); err != nil {
				return result, err
			}
			continue
		}
		if err := request.Apply(ctx, database); err != nil {
			return result, err
		}
		addResource(&result, "Database", c.key, database, database.Status.Conditions)
		result.Outputs[c.output()] = name
		listed = append(listed, name)
	}
	for _, name := range listed {
		if err := s.await(ctx, request, name, &core.DatabaseConfig{}); err != nil {
			return result, withCause(err, result)
		}
	}
	return result, nil
}
