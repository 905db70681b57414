package cluster

import (
	"fmt"

	"k8s.io/utils/ptr"
)

// CheckPartitions says why brokers that have run with some partitions cannot take the wanted count, or returns "".
func CheckPartitions(running, wanted int32) string {
	if wanted >= running {
		return ""
	}
	return fmt.Sprintf("zeebe.partitions cannot go from %d down to %d", running, wanted)
}

// Regressions lists what a cluster that has run as before cannot follow. The
// CRD's rules see only the spec's own values, not a preset's or a release's.
func Regressions(before, after Effective, permittedDowngrade string) []Problem {
	var problems []Problem
	add := func(field, format string, args ...any) {
		problems = append(problems, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
	}
	switch reason, _ := CheckVersionChange([]string{string(before.Version)}, after.Version, permittedDowngrade); reason {
	case VersionDowngradeRefused:
		add("spec.version", "the version goes from %s down to %s, which needs a permission", before.Version, after.Version)
	case VersionSkipRefused:
		add("spec.version", "the version cannot skip from %s to %s; upgrade one minor at a time", before.Version, after.Version)
	}
	was, is := before.Zeebe, after.Zeebe
	if message := CheckPartitions(*was.Partitions, *is.Partitions); message != "" {
		add("spec.zeebe.partitions", "%s", message)
	}
	if *is.Replicas < *was.Replicas {
		add("spec.zeebe.replicas", "zeebe.replicas goes from %d down to %d; move the partitions off those brokers first", *was.Replicas, *is.Replicas)
	}
	if from, to := ptr.Deref(was.StorageClassName, ""), ptr.Deref(is.StorageClassName, ""); from != to {
		add("spec.zeebe.storageClassName", "the volumes cannot move from storage class %q to %q", from, to)
	}
	if is.StorageSize.Cmp(*was.StorageSize) < 0 {
		add("spec.zeebe.storageSize", "the volumes cannot shrink from %s to %s", was.StorageSize, is.StorageSize)
	}
	return problems
}
