// Package cluster decides what a CamundaCluster amounts to once its preset, its
// release and its platform config are merged in, whether that can run, and
// which fields of the core kinds have no effect.
package cluster

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// Input is a cluster's name and spec, and the objects that the spec names.
// An object that it does not name is nil.
type Input struct {
	Name     string
	Spec     core.ClusterSpec
	Preset   *core.CamundaClusterPreset
	Release  *core.CamundaRelease
	Platform *core.CamundaPlatformConfig
}

// Incomplete reports whether a preset or a release that the spec names is missing.
func (in Input) Incomplete() bool {
	return in.Spec.PresetRef != "" && in.Preset == nil || in.Spec.ReleaseRef != "" && in.Release == nil
}

// Effective is the configuration that a cluster runs with. Its replica counts,
// modes, broker settings and backup settings are all set. It shares memory with
// the Input, so it is for reading.
type Effective struct {
	core.ClusterSpec

	Name string
	// CamundaImage and ConnectorsImage are whole references.
	CamundaImage, ConnectorsImage string
	License                       *core.SecretKeyRef
	// OIDC is the platform's provider with this cluster's client id and audience.
	// It is nil under basic authentication. Auth.ClientSecretRef, if set,
	// overrides its client secret.
	OIDC *core.OIDC
}

// Resolve merges the defaults, the preset, the release and the spec. The later wins.
func Resolve(in Input) Effective {
	spec := defaults()
	if in.Preset != nil {
		spec = merge(spec, in.Preset.Spec.Cluster)
	}
	var release core.CamundaReleaseSpec
	if in.Release != nil {
		release = in.Release.Spec
	}
	spec = merge(merge(spec, releaseLayer(release)), in.Spec)

	var platform core.CamundaPlatformConfigSpec
	if in.Platform != nil {
		platform = in.Platform.Spec
	}
	effective := Effective{
		ClusterSpec:     spec,
		Name:            in.Name,
		CamundaImage:    image(cmp.Or(platform.Images.Camunda, "camunda/camunda"), spec.Version),
		ConnectorsImage: image(cmp.Or(platform.Images.Connectors, "camunda/connectors-bundle"), spec.Connectors.Version),
		License:         platform.LicenseSecretRef,
		OIDC:            withClient(platform.Auth.OIDC, spec.Auth),
	}
	// A pin is an image of the release's version, and of no other.
	if spec.Version == release.Version {
		effective.CamundaImage = cmp.Or(release.Images.Camunda, effective.CamundaImage)
	}
	if spec.Connectors.Version == release.Connectors.Version {
		effective.ConnectorsImage = cmp.Or(release.Images.Connectors, effective.ConnectorsImage)
	}
	return effective
}

func defaults() core.ClusterSpec {
	one := new(int32(1))
	single := core.Workload{Replicas: one}
	embedded := core.Component{Mode: core.ModeEmbedded, Workload: single}
	return core.ClusterSpec{
		Zeebe: core.Zeebe{
			Workload:                             single,
			Partitions:                           one,
			ReplicationFactor:                    one,
			StorageSize:                          new(resource.MustParse("10Gi")),
			PersistentVolumeClaimRetentionPolicy: &core.VolumeRetention{WhenDeleted: core.VolumeDelete},
		},
		Gateway:    core.Component{Mode: core.ModeStandalone, Workload: single},
		Operate:    embedded,
		Tasklist:   embedded,
		Admin:      embedded,
		Connectors: core.Connectors{Enabled: new(false), Workload: single},
		Backup: core.ClusterBackup{PrimaryStorage: core.PrimaryStorageBackup{
			Continuous:         new(true),
			Schedule:           "PT1H",
			CheckpointInterval: "PT15M",
			Retention:          core.BackupRetention{Window: "P7D", CleanupSchedule: "PT1H"},
		}},
	}
}

// releaseLayer returns what a release contributes to a cluster's spec.
func releaseLayer(release core.CamundaReleaseSpec) core.ClusterSpec {
	return core.ClusterSpec{
		Version:    release.Version,
		Env:        release.Env,
		Zeebe:      core.Zeebe{Workload: core.Workload{Env: release.Zeebe}},
		Gateway:    core.Component{Workload: core.Workload{Env: release.Gateway}},
		Operate:    core.Component{Workload: core.Workload{Env: release.Operate}},
		Tasklist:   core.Component{Workload: core.Workload{Env: release.Tasklist}},
		Admin:      core.Component{Workload: core.Workload{Env: release.Admin}},
		Connectors: core.Connectors{Version: release.Connectors.Version, Workload: core.Workload{Env: release.Connectors.Env}},
	}
}

func image(repository core.ImageRepository, version core.Version) string {
	return strings.TrimSuffix(string(repository), "/") + ":" + string(version)
}

func withClient(provider *core.OIDC, auth core.ClusterAuth) *core.OIDC {
	if provider == nil {
		return nil
	}
	oidc := *provider
	oidc.ClientID = cmp.Or(auth.ClientID, provider.ClientID)
	oidc.Audience = cmp.Or(auth.Audience, provider.Audience, oidc.ClientID)
	return &oidc
}
