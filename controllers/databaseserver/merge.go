package databaseserver

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/fleetgate/fleetgate/controllers/internal/operator"
	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

const oldestMajor = 14

// merge returns the effective spec. Each field that own sets replaces the preset's whole.
func merge(own, preset core.DatabaseServerSpec, release core.CamundaReleaseSpec) core.DatabaseServerSpec {
	own.Version = cmp.Or(own.Version, release.DatabaseServer.Version)
	own.PlatformConfigRef = cmp.Or(own.PlatformConfigRef, preset.PlatformConfigRef)
	own.Instances = cmp.Or(own.Instances, preset.Instances, new(int32(1)))
	own.Resources = cmp.Or(own.Resources, preset.Resources)
	own.StorageSize = cmp.Or(own.StorageSize, preset.StorageSize)
	own.WALStorageSize = cmp.Or(own.WALStorageSize, preset.WALStorageSize)
	own.StorageClassName = cmp.Or(own.StorageClassName, preset.StorageClassName)
	own.ServiceAccount = cmp.Or(own.ServiceAccount, preset.ServiceAccount, &core.DatabaseServerAccount{})
	own.Pod = operator.MergePod(own.Pod, preset.Pod)
	own.Monitoring = cmp.Or(own.Monitoring, preset.Monitoring)
	own.Archive = cmp.Or(own.Archive, preset.Archive)
	return own
}

// validate checks an effective spec.
func validate(spec core.DatabaseServerSpec) error {
	var problems []string
	if spec.Version == "" {
		problems = append(problems, "version is required: set it, or databaseServer.version in the release")
	} else if major, err := strconv.Atoi(string(spec.Version)); err != nil || major < oldestMajor {
		problems = append(problems, fmt.Sprintf("version %s is not supported: use PostgreSQL %d or later", spec.Version, oldestMajor))
	}
	if spec.StorageSize == nil {
		problems = append(problems, "storageSize is required: set it here or in the preset")
	}
	if len(problems) > 0 {
		return outcome.Invalid("invalid effective spec: %s", strings.Join(problems, "; "))
	}
	return nil
}

// keepData holds spec to what the data on disk allows: its major version, and
// volumes no smaller. The error says that the version was asked to change.
func keepData(spec *core.DatabaseServerSpec, running cnpgSpec) error {
	spec.StorageSize = operator.NoSmaller(spec.StorageSize, running.Storage.Size)
	spec.WALStorageSize = operator.NoSmaller(spec.WALStorageSize, running.WALStorage.Size)
	wanted := spec.Version
	spec.Version = cmp.Or(running.major(), wanted)
	if spec.Version == wanted {
		return nil
	}
	return &outcome.WaitError{Reason: operator.VersionChangeRefused, Message: fmt.Sprintf(
		"the server runs PostgreSQL %s and cannot change to %s; set version to %q, or create another server", spec.Version, wanted, spec.Version)}
}
