package elasticsearch

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fleetgate/fleetgate/controllers/internal/operator"
	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// merge returns the effective spec. Each field that own sets replaces the preset's whole.
func merge(own, preset core.ElasticsearchClusterSpec, release core.CamundaReleaseSpec) core.ElasticsearchClusterSpec {
	own.Version = cmp.Or(own.Version, release.Elasticsearch.Version)
	own.Replicas = cmp.Or(own.Replicas, preset.Replicas)
	own.Resources = cmp.Or(own.Resources, preset.Resources)
	own.Pod = operator.MergePod(own.Pod, preset.Pod)
	own.StorageSize = cmp.Or(own.StorageSize, preset.StorageSize)
	own.StorageClassName = cmp.Or(own.StorageClassName, preset.StorageClassName)
	own.PersistentVolumeClaimRetentionPolicy = cmp.Or(own.PersistentVolumeClaimRetentionPolicy, preset.PersistentVolumeClaimRetentionPolicy)
	own.ExtraEnv = listOr(own.ExtraEnv, preset.ExtraEnv)
	own.ExtraEnvFrom = listOr(own.ExtraEnvFrom, preset.ExtraEnvFrom)
	own.ServiceAccount = cmp.Or(own.ServiceAccount, preset.ServiceAccount)
	own.SnapshotStorageRef = cmp.Or(own.SnapshotStorageRef, preset.SnapshotStorageRef)
	own.SecureSettings = listOr(own.SecureSettings, preset.SecureSettings)
	own.Monitoring = cmp.Or(own.Monitoring, preset.Monitoring)
	return own
}

func listOr[T any](own, preset []T) []T {
	if len(own) > 0 {
		return own
	}
	return preset
}

// validate checks a cluster that has its effective spec.
func validate(c *core.ElasticsearchCluster) error {
	var problems []string
	if len(validation.IsDNS1035Label(eckName(c))) > 0 {
		problems = append(problems, "metadata.name must start with a letter and hold no dot, because ECK names Services after it")
	}
	if c.Spec.Version == "" {
		problems = append(problems, "version is required: set it, or elasticsearch.version in the release")
	} else if !supported(string(c.Spec.Version)) {
		problems = append(problems, "version "+string(c.Spec.Version)+" is not supported: use 8.19 or later in 8, or 9.2 or later")
	}
	if c.Spec.Replicas == nil {
		problems = append(problems, "replicas is required: set it here or in the preset")
	}
	if c.Spec.StorageSize == nil {
		problems = append(problems, "storageSize is required: set it here or in the preset")
	}
	if len(problems) > 0 {
		return outcome.Invalid("invalid effective spec: %s", strings.Join(problems, "; "))
	}
	return nil
}

func supported(version string) bool {
	v, err := semver.NewVersion(version)
	return err == nil && (v.Major() == 8 && v.Minor() >= 19 || !v.LessThan(semver.New(9, 2, 0, "", "")))
}

// keepData holds spec to what the data on disk allows. ECK would too, but its
// object is gone during a suspension. The error says that the version was too low.
func keepData(spec *core.ElasticsearchClusterSpec, running eckSpec, claims []corev1.PersistentVolumeClaim, ranVersion string) error {
	size := running.storageSize()
	if size == nil {
		for _, claim := range claims {
			size = operator.NoSmaller(claim.Spec.Resources.Requests.Storage(), size)
		}
	}
	spec.StorageSize = operator.NoSmaller(spec.StorageSize, size)

	ran, err := semver.NewVersion(ranVersion)
	wanted := semver.MustParse(string(spec.Version)) // validate has parsed it.
	if err != nil || !wanted.LessThan(ran) {
		return nil
	}
	spec.Version = core.Version(ranVersion)
	return &outcome.WaitError{Reason: operator.VersionChangeRefused, Message: fmt.Sprintf(
		"Elasticsearch has run %s and cannot go back to %s; set version to %q or later", ran, wanted, ranVersion)}
}

func retains(spec core.ElasticsearchClusterSpec) bool {
	policy := spec.PersistentVolumeClaimRetentionPolicy
	return policy != nil && policy.WhenDeleted == core.VolumeRetain
}
