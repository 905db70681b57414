package builtin

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/plugin"
	"github.com/fleetgate/fleetgate/crds/builtin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

type serverOverrides struct {
	overrides

	Instances *int32 `json:"instances"`
}

func serverName(request *plugin.Request) string   { return request.Spec.ClaimRef.Name + "-pg" }
func databaseName(request *plugin.Request) string { return request.Spec.ClaimRef.Name }

func (s server) databaseServer() plugin.Plugin {
	return plugin.Plugin{
		Registration: builtin.DatabaseServer,
		Provision:    s.provisionDatabaseServer,
		Release: func(ctx context.Context, request *plugin.Request) ([]string, error) {
			return releaseServer(ctx, request, serverName(request), databaseName(request))
		},
		Watches: []plugin.Watch{
			{Kind: &core.DatabaseServer{}, Names: one(serverName)},
			{Kind: &core.Database{}, Names: one(databaseName)},
			{Kind: &core.SecondaryStorageConfig{}, Names: one(serverName)},
			{Kind: &core.DatabaseServerPreset{}, Names: one(presetOf)},
		},
	}
}

func (s server) provisionDatabaseServer(ctx context.Context, request *plugin.Request) (plugin.Result, error) {
	server, err := s.renderDatabaseServer(ctx, request)
	if err != nil {
		return plugin.Result{}, err
	}
	archived := server.Spec.Archive != nil
	if err := request.Apply(ctx, server); err != nil {
		return plugin.Result{}, err
	}
	result := serverResult(server)
	result.Outputs[keySecondaryStorage] = server.Name
	switch {
	case archived:
		result.Summary = notBackedUp("fleetgate does not run the archive of a DatabaseServer")
	case request.Spec.Inputs[keyObjectStorage] != "":
		result.Summary = notBackedUp("DatabaseServerPreset %q has no archive, so the bucket is not used", server.Spec.PresetRef)
	}

	database := &core.Database{ObjectMeta: created(request, databaseName(request)), Spec: core.DatabaseSpec{
		ServerRef:              server.Name,
		DatabaseName:           "camunda",
		DatabaseConfig:         core.Ref(databaseName(request)),
		SecondaryStorageConfig: core.Ref(server.Name),
	}}
	if err := request.Apply(ctx, database); err != nil {
		return result, err
	}
	addResource(&result, "Database", "secondary storage", database, database.Status.Conditions)
	return result, withCause(s.await(ctx, request, server.Name, &core.SecondaryStorageConfig{}), result)
}

func (s server) renderDatabaseServer(ctx context.Context, request *plugin.Request) (*core.DatabaseServer, error) {
	parameters, err := readStorageParameters[serverOverrides](request)
	if err != nil {
		return nil, err
	}
	annotations, err := annotationsOf(request)
	if err != nil {
		return nil, err
	}
	var preset core.DatabaseServerPreset
	if _, err := s.find(ctx, "", parameters.Preset, &preset); err != nil {
		return nil, err
	}
	name := serverName(request)
	var stored core.DatabaseServer
	exists, err := s.find(ctx, request.Namespace, name, &stored)
	if err != nil {
		return nil, err
	}

	spec := core.DatabaseServerSpec{
		PresetRef:            parameters.Preset,
		ReleaseRef:           parameters.ReleaseRef,
		Instances:            parameters.Overrides.Instances,
		Resources:            parameters.Overrides.Resources.requirements(),
		Pod:                  parameters.Overrides.pod(),
		StorageSize:          parameters.Overrides.storageSize(exists, stored.Spec.StorageSize, preset.Spec.Server.StorageSize),
		StorageClassName:     storageClassOf(request),
		DatabaseServerConfig: core.Ref(name),
	}
	if len(annotations) > 0 {
		spec.ServiceAccount = &core.DatabaseServerAccount{Annotations: annotations}
	}
	if bucket := request.Spec.Inputs[keyObjectStorage]; bucket != "" && preset.Spec.Server.Archive != nil {
		spec.Archive = preset.Spec.Server.Archive
		spec.Archive.ObjectStorageRef = core.Ref(bucket)
	}
	return &core.DatabaseServer{ObjectMeta: created(request, name), Spec: spec}, nil
}

func serverResult(server *core.DatabaseServer) plugin.Result {
	result := plugin.Result{
		Outputs:   map[string]string{},
		PodLabels: map[string]string{owned.DatabaseServerLabel: owned.LabelValue(server.Name)},
	}
	addResource(&result, "DatabaseServer", "PostgreSQL server", server, server.Status.Conditions)
	return result
}

// releaseServer releases a server after its Databases, which may need it to clean up.
func releaseServer(ctx context.Context, request *plugin.Request, server string, databases ...string) ([]string, error) {
	objects := make([]client.Object, len(databases))
	for i, name := range databases {
		objects[i] = &core.Database{ObjectMeta: named(name)}
	}
	if waiting, err := request.Release(ctx, objects...); err != nil || len(waiting) > 0 {
		return waiting, err
	}
	return request.Release(ctx, &core.DatabaseServer{ObjectMeta: named(server)})
}
