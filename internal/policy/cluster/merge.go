package cluster

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// merge lays over on top of base. Whatever has no rule of its own here is
// replaced as a whole when over sets it.
func merge(base, over core.ClusterSpec) core.ClusterSpec {
	// Only the top layer, the cluster itself, can set references, suspend and the like.
	merged := over
	merged.Version = cmp.Or(over.Version, base.Version)
	merged.IndexReplicas = cmp.Or(over.IndexReplicas, base.IndexReplicas)
	merged.Env = MergeEnv(base.Env, over.Env)
	merged.Pod = MergePod(base.Pod, over.Pod)
	merged.Auth = core.ClusterAuth{
		ClientID:        cmp.Or(over.Auth.ClientID, base.Auth.ClientID),
		Audience:        cmp.Or(over.Auth.Audience, base.Auth.Audience),
		ClientSecretRef: cmp.Or(over.Auth.ClientSecretRef, base.Auth.ClientSecretRef),
		Admin:           cmp.Or(over.Auth.Admin, base.Auth.Admin),
		Basic:           cmp.Or(over.Auth.Basic, base.Auth.Basic),
	}
	merged.Zeebe = mergeZeebe(base.Zeebe, over.Zeebe)
	merged.Gateway = mergeComponent(base.Gateway, over.Gateway)
	merged.Operate = mergeComponent(base.Operate, over.Operate)
	merged.Tasklist = mergeComponent(base.Tasklist, over.Tasklist)
	merged.Admin = mergeComponent(base.Admin, over.Admin)
	merged.Connectors = core.Connectors{
		Enabled:        cmp.Or(over.Connectors.Enabled, base.Connectors.Enabled),
		Version:        cmp.Or(over.Connectors.Version, base.Connectors.Version),
		ServiceAccount: mergeAccount(base.Connectors.ServiceAccount, over.Connectors.ServiceAccount),
		Workload:       mergeWorkload(base.Connectors.Workload, over.Connectors.Workload),
	}
	merged.Backup.PrimaryStorage = mergeBackup(base.Backup.PrimaryStorage, over.Backup.PrimaryStorage)
	return merged
}

func mergeZeebe(base, over core.Zeebe) core.Zeebe {
	return core.Zeebe{
		Workload:                             mergeWorkload(base.Workload, over.Workload),
		Partitions:                           cmp.Or(over.Partitions, base.Partitions),
		ReplicationFactor:                    cmp.Or(over.ReplicationFactor, base.ReplicationFactor),
		StorageClassName:                     cmp.Or(over.StorageClassName, base.StorageClassName),
		StorageSize:                          cmp.Or(over.StorageSize, base.StorageSize),
		PersistentVolumeClaimRetentionPolicy: cmp.Or(over.PersistentVolumeClaimRetentionPolicy, base.PersistentVolumeClaimRetentionPolicy),
	}
}

func mergeComponent(base, over core.Component) core.Component {
	return core.Component{Mode: cmp.Or(over.Mode, base.Mode), Workload: mergeWorkload(base.Workload, over.Workload)}
}

func mergeWorkload(base, over core.Workload) core.Workload {
	return core.Workload{
		Replicas:  cmp.Or(over.Replicas, base.Replicas),
		Resources: mergeResources(base.Resources, over.Resources),
		Env:       MergeEnv(base.Env, over.Env),
		Pod:       MergePod(base.Pod, over.Pod),
	}
}

func mergeResources(base, over *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	if base == nil || over == nil {
		return cmp.Or(over, base)
	}
	return &corev1.ResourceRequirements{
		Limits:   mergeMaps(base.Limits, over.Limits),
		Requests: mergeMaps(base.Requests, over.Requests),
		Claims:   mergeNamed(base.Claims, over.Claims, func(claim corev1.ResourceClaim) string { return claim.Name }),
	}
}

// mergeAccount goes by field, since a claim always names the account and would
// otherwise drop a preset's annotations.
func mergeAccount(base, over *core.ServiceAccount) *core.ServiceAccount {
	if base == nil || over == nil {
		return cmp.Or(over, base)
	}
	return &core.ServiceAccount{
		Name:        cmp.Or(over.Name, base.Name),
		Create:      cmp.Or(over.Create, base.Create),
		Annotations: mergeMaps(base.Annotations, over.Annotations),
	}
}

func mergeBackup(base, over core.PrimaryStorageBackup) core.PrimaryStorageBackup {
	return core.PrimaryStorageBackup{
		Continuous:         cmp.Or(over.Continuous, base.Continuous),
		Schedule:           cmp.Or(over.Schedule, base.Schedule),
		CheckpointInterval: cmp.Or(over.CheckpointInterval, base.CheckpointInterval),
		Retention: core.BackupRetention{
			Window:          cmp.Or(over.Retention.Window, base.Retention.Window),
			CleanupSchedule: cmp.Or(over.Retention.CleanupSchedule, base.Retention.CleanupSchedule),
		},
	}
}

// MergeEnv merges variables by name and concatenates their sources.
func MergeEnv(base, over core.Env) core.Env {
	return core.Env{
		ExtraEnv:     mergeNamed(base.ExtraEnv, over.ExtraEnv, func(v corev1.EnvVar) string { return v.Name }),
		ExtraEnvFrom: slices.Concat(base.ExtraEnvFrom, over.ExtraEnvFrom),
	}
}

// MergePod merges labels and annotations by key, and replaces scheduling as a whole.
func MergePod(base, over core.Pod) core.Pod {
	return core.Pod{
		PodLabels:      mergeMaps(base.PodLabels, over.PodLabels),
		PodAnnotations: mergeMaps(base.PodAnnotations, over.PodAnnotations),
		Scheduling:     cmp.Or(over.Scheduling, base.Scheduling),
	}
}

func mergeMaps[M ~map[K]V, K comparable, V any](base, over M) M {
	if len(base) == 0 {
		return over
	}
	merged := maps.Clone(base)
	maps.Copy(merged, over)
	return merged
}

// mergeNamed replaces items in place, so that one which refers to an earlier one still follows it.
func mergeNamed[T any](base, over []T, name func(T) string) []T {
	if len(base) == 0 {
		return over
	}
	merged := slices.Clone(base)
	position := make(map[string]int, len(base))
	for i, item := range base {
		position[name(item)] = i
	}
	for _, item := range over {
		if i, found := position[name(item)]; found {
			merged[i] = item
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}
