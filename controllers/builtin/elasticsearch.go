package builtin

import (
	"context"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/plugin"
	"github.com/fleetgate/fleetgate/crds/builtin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

type elasticsearchOverrides struct {
	overrides

	Replicas *int32 `json:"replicas"`
}

func elasticsearchName(request *plugin.Request) string { return request.Spec.ClaimRef.Name + "-es" }

func (s server) elasticsearch() plugin.Plugin {
	return plugin.Plugin{
		Registration: builtin.Elasticsearch,
		Provision:    s.provisionElasticsearch,
		Release: func(ctx context.Context, request *plugin.Request) ([]string, error) {
			return request.Release(ctx, &core.ElasticsearchCluster{ObjectMeta: named(elasticsearchName(request))})
		},
		Watches: []plugin.Watch{
			{Kind: &core.ElasticsearchCluster{}, Names: one(elasticsearchName)},
			{Kind: &core.SecondaryStorageConfig{}, Names: one(elasticsearchName)},
			{Kind: &core.ElasticsearchClusterPreset{}, Names: one(presetOf)},
		},
	}
}

func (s server) provisionElasticsearch(ctx context.Context, request *plugin.Request) (plugin.Result, error) {
	cluster, err := s.renderElasticsearch(ctx, request)
	if err != nil {
		return plugin.Result{}, err
	}
	if err := request.Apply(ctx, cluster); err != nil {
		return plugin.Result{}, err
	}
	result := plugin.Result{
		Outputs:   map[string]string{keySecondaryStorage: cluster.Name},
		PodLabels: map[string]string{owned.ElasticsearchClusterLabel: owned.LabelValue(cluster.Name)},
	}
	addResource(&result, "ElasticsearchCluster", "secondary storage", cluster, cluster.Status.Conditions)
	if request.Spec.Inputs[keyObjectStorage] != "" {
		result.Summary = notBackedUp("fleetgate registers no snapshot repository in Elasticsearch")
	}
	return result, withCause(s.await(ctx, request, cluster.Name, &core.SecondaryStorageConfig{}), result)
}

func (s server) renderElasticsearch(ctx context.Context, request *plugin.Request) (*core.ElasticsearchCluster, error) {
	parameters, err := readStorageParameters[elasticsearchOverrides](request)
	if err != nil {
		return nil, err
	}
	annotations, err := annotationsOf(request)
	if err != nil {
		return nil, err
	}
	var preset core.ElasticsearchClusterPreset
	if _, err := s.find(ctx, "", parameters.Preset, &preset); err != nil {
		return nil, err
	}
	name := elasticsearchName(request)
	var stored core.ElasticsearchCluster
	exists, err := s.find(ctx, request.Namespace, name, &stored)
	if err != nil {
		return nil, err
	}

	spec := core.ElasticsearchClusterSpec{
		PresetRef:              parameters.Preset,
		ReleaseRef:             parameters.ReleaseRef,
		Replicas:               parameters.Overrides.Replicas,
		Resources:              parameters.Overrides.Resources.requirements(),
		Pod:                    parameters.Overrides.pod(),
		StorageSize:            parameters.Overrides.storageSize(exists, stored.Spec.StorageSize, preset.Spec.Cluster.StorageSize),
		StorageClassName:       storageClassOf(request),
		SecondaryStorageConfig: core.Ref(name),
		SnapshotStorageRef:     core.Ref(request.Spec.Inputs[keyObjectStorage]),
	}
	// The cloud identity trusts this name, so the preset must not choose another.
	if annotations != nil || spec.SnapshotStorageRef != "" {
		spec.ServiceAccount = &core.ServiceAccount{Name: core.Ref(name + "-es"), Annotations: annotations}
	}
	return &core.ElasticsearchCluster{ObjectMeta: created(request, name), Spec: spec}, nil
}
