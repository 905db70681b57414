package cluster

import (
	"testing"

	"github.com/fleetgate/fleetgate/test/effects"
)

func TestNoFieldIsSilentlyIgnored(t *testing.T) {
	walk := effects.Walk{Render: func(objects effects.Objects) any {
		in, err := inputsOf(objects)
		if err != nil {
			return err.Error()
		}
		return []any{render(in, false), in.neededKeys(), in.adminData(nil)}
	}}
	for _, name := range scenarioNames {
		walk.Scenarios = append(walk.Scenarios, scenario(t, name))
	}

	// The reconciler acts on these itself, and the tests on a server show it.
	lifecycle := []string{"spec.suspend", "spec.pause"}
	// Admission ties each of these to the presence of a block, which is what the renderer reads.
	bucketTypes := []string{"spec.type", "spec.s3.auth.type", "spec.gcs.auth.type", "spec.azureBlob.auth.type"}
	refusedInPresets := []string{
		"spec.cluster.platformConfigRef", "spec.cluster.presetRef", "spec.cluster.releaseRef", "spec.cluster.version",
		"spec.cluster.externalUrl", "spec.cluster.serviceAccount", "spec.cluster.storageRef", "spec.cluster.backupStorageRef",
		"spec.cluster.connectors.version", "spec.cluster.suspend", "spec.cluster.pause",
	}

	for kind, elsewhere := range map[string][]string{
		"CamundaCluster":         lifecycle,
		"CamundaClusterPreset":   refusedInPresets,
		"ObjectStorageConfig":    bucketTypes,
		"SecondaryStorageConfig": {"spec.type"},
		// The reconcilers of the storage kinds and of the contracts read these.
		"CamundaRelease":        {"spec.elasticsearch", "spec.databaseServer"},
		"CamundaPlatformConfig": {"spec.images.postgres", "spec.auth.method"},
		"DatabaseConfig":        {"spec.backupCredentialsSecretRef"},
		"DatabaseServerConfig":  {"spec.adminCredentialsSecretRef"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			walk.Check(t, kind, elsewhere...)
		})
	}
}
