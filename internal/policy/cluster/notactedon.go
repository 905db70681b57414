package cluster

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// Why a field has no effect.
const (
	noMonitors   = "no ServiceMonitor, PodMonitor or exporter is created"
	noBackups    = "logical backups and restores are not run"
	noManagement = "Optimize and the management plane are not run"
)

// NotActedOn returns the fields that obj sets and that no reconciler of
// fleetgate acts on, each with a message for an admission warning.
func NotActedOn(obj runtime.Object) []Problem {
	var found idleFields
	switch obj := obj.(type) {
	case *core.CamundaCluster:
		found.inCluster("spec", obj.Spec)
	case *core.CamundaClusterPreset:
		found.inCluster("spec.cluster", obj.Spec.Cluster)
	case *core.CamundaPlatformConfig:
		found.inPlatform(obj.Spec)
	case *core.ElasticsearchCluster:
		found.inElasticsearch("spec", obj.Spec)
	case *core.ElasticsearchClusterPreset:
		found.inElasticsearch("spec.cluster", obj.Spec.Cluster)
	case *core.DatabaseServer:
		found.inDatabaseServer("spec", obj.Spec)
	case *core.DatabaseServerPreset:
		found.inDatabaseServer("spec.server", obj.Spec.Server)
	case *core.DatabaseServerConfig:
		found.add(obj.Spec.PITR != nil, "spec.pitr", "point-in-time restores are not run")
		found.add(obj.Spec.Recovery != nil, "spec.recovery", "no server is recovered")
	case *core.ManagementAuthConfig:
		found.add(true, "spec", "only its Secret is checked, since "+noManagement)
	case *core.ObjectStorageConfig:
		azure := obj.Spec.AzureBlob
		found.add(azure != nil && azure.BasePath != "", "spec.azureBlob.basePath", "the brokers write to the root of the container")
	}
	return found
}

// NotActedOnInSpec is NotActedOn for a ClusterSpec that another kind holds at path.
func NotActedOnInSpec(path string, spec core.ClusterSpec) []Problem {
	var found idleFields
	found.inCluster(path, spec)
	return found
}

// NotActedOnWithPreset is NotActedOn for a cluster together with its preset, so
// it also knows the components that are embedded without saying so.
func NotActedOnWithPreset(in Input) []Problem {
	spec := in.Spec
	if spec.PresetRef == "" || in.Preset != nil {
		effective := Resolve(in)
		spec.Gateway.Mode, spec.Operate.Mode = effective.Gateway.Mode, effective.Operate.Mode
		spec.Tasklist.Mode, spec.Admin.Mode = effective.Tasklist.Mode, effective.Admin.Mode
	}
	return NotActedOnInSpec("spec", spec)
}

type idleFields []Problem

func (f *idleFields) add(set bool, field, why string) {
	if set {
		*f = append(*f, Problem{Field: field, Message: "the field is not acted on: " + why})
	}
}

func (f *idleFields) inCluster(path string, spec core.ClusterSpec) {
	basic := spec.Auth.Basic
	f.add(spec.DocumentStorageRef != "", path+".documentStorageRef", "no document store is configured")
	f.add(spec.Monitoring != nil, path+".monitoring", noMonitors)
	f.add(basic != nil && basic.PasswordRotation != "", path+".auth.basic.passwordRotation", "the admin password is generated once")
	f.add(spec.Backup.Dump != nil, path+".backup.dump", noBackups)
	f.inComponent(path+".gateway", spec.Gateway)
	f.inComponent(path+".operate", spec.Operate)
	f.inComponent(path+".tasklist", spec.Tasklist)
	f.inComponent(path+".admin", spec.Admin)
}

// inComponent needs the mode spelled out, since an unset one may come from another layer.
func (f *idleFields) inComponent(path string, component core.Component) {
	if component.Mode != core.ModeEmbedded {
		return
	}
	const why = "an embedded component has no pods of its own"
	f.add(component.Replicas != nil, path+".replicas", why)
	f.add(component.Resources != nil, path+".resources", why)
	f.add(len(component.PodLabels) > 0, path+".podLabels", why)
	f.add(len(component.PodAnnotations) > 0, path+".podAnnotations", why)
	f.add(component.Scheduling != nil, path+".scheduling", why)
}

func (f *idleFields) inPlatform(spec core.CamundaPlatformConfigSpec) {
	images := map[string]core.ImageRepository{
		"console":              spec.Images.Console,
		"identity":             spec.Images.Identity,
		"keycloak":             spec.Images.Keycloak,
		"optimize":             spec.Images.Optimize,
		"webModelerRestapi":    spec.Images.WebModelerRestapi,
		"webModelerWebsockets": spec.Images.WebModelerWebsockets,
	}
	for _, name := range slices.Sorted(maps.Keys(images)) {
		f.add(images[name] != "", "spec.images."+name, noManagement)
	}
	if oidc := spec.Auth.OIDC; oidc != nil {
		f.add(oidc.ProviderType != "", "spec.auth.oidc.providerType", noManagement)
		f.add(oidc.Management != nil, "spec.auth.oidc.management", noManagement)
	}
}

func (f *idleFields) inElasticsearch(path string, spec core.ElasticsearchClusterSpec) {
	f.add(spec.SnapshotStorageRef != "", path+".snapshotStorageRef", "no snapshot repository is registered, so Elasticsearch is not backed up")
	f.add(spec.Monitoring != nil, path+".monitoring", noMonitors)
}

func (f *idleFields) inDatabaseServer(path string, spec core.DatabaseServerSpec) {
	f.add(spec.Archive != nil, path+".archive", "nothing is archived, so PostgreSQL is not backed up")
	f.add(spec.Monitoring != nil, path+".monitoring", noMonitors)
}
