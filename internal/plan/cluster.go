package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
	"github.com/fleetgate/fleetgate/internal/spelling"
)

// Unfilled returns the steps that have a slot and report no outputs. The cluster is created when there are none.
func (steps Steps) Unfilled() Steps {
	return slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool {
		_, reported := s.Outputs()
		return reported || s.Slot == ""
	})
}

// Cluster returns the fields that the claim sets on its cluster. stored is the
// cluster that it has, or nil. The error names an output that cannot be used.
func Cluster(in claim.Input, steps Steps, stored *core.CamundaCluster) (*core.CamundaCluster, error) {
	owner := in.Claim
	want := &core.CamundaCluster{ObjectMeta: metav1.ObjectMeta{
		Name: owner.Name, Namespace: owner.Namespace, Labels: owned.Labels(fleet.LabelClaim, owner.Name, "cluster"),
	}}
	spec := &want.Spec
	if owner.Spec.Cluster != nil {
		owner.Spec.Cluster.DeepCopyInto(spec)
	}
	if class := spec.Zeebe.StorageClassName; class != nil && *class == "" {
		spec.Zeebe.StorageClassName = nil
	}
	spec.PresetRef = string(owner.Spec.PresetRef)
	spec.ReleaseRef = in.ReleaseName()
	spec.PlatformConfigRef = core.Ref(in.PlatformConfigName())
	spec.Suspend = owner.Spec.Suspend
	made(&spec.ServiceAccount).Name = core.Ref(clusterAccount(owner))
	made(&spec.Connectors.ServiceAccount).Name = core.Ref(connectorsAccount(owner))
	if permitsDowngrade(in, stored) {
		want.Annotations = map[string]string{core.AllowVersionDowngradeAnnotation: owner.Spec.AllowVersionDowngrade}
	}

	// Two sections may share a slot, and the order of spec.plugins must not decide between them.
	for _, step := range slices.SortedFunc(slices.Values(steps), func(a, b *Step) int { return cmp.Compare(a.Section, b.Section) }) {
		slot, fills := Slots[step.Slot]
		outputs, _ := step.Outputs()
		switch value := outputs[slot.Output]; {
		case fills && value != "":
			if err := slot.fill(spec, value); err != nil {
				return nil, fmt.Errorf("the output %s of %s %w", slot.Output, step.Section, err)
			}
		case fills && stored != nil:
			slot.keep(spec, stored)
		case fills:
			// An output may be left out, but some, such as the storage class, cannot be added later.
			if near := spelling.Closest(slot.Output, slices.Sorted(maps.Keys(outputs))); near != "" && near != slot.Output {
				return nil, fmt.Errorf("the plugin of %s publishes the output %q; did it mean %q?", step.Section, near, slot.Output)
			}
		}
	}
	return want, nil
}

// RunningVersion returns the version that stored reports, if it is the claim's cluster.
func RunningVersion(owner *fleet.CamundaClusterClaim, stored *core.CamundaCluster) string {
	if stored == nil || !Owns(owner, stored) || stored.Status.Management == nil {
		return ""
	}
	return stored.Status.Management.Version
}

// permitsDowngrade passes the claim's permission on until the cluster runs that
// version. The cluster's reconciler removes the annotation once it has used it,
// and may report no version then. So the claim only puts it back for a cause.
func permitsDowngrade(in claim.Input, stored *core.CamundaCluster) bool {
	version := in.Claim.Spec.AllowVersionDowngrade
	switch {
	case in.Release == nil || version != string(in.Release.Spec.Version):
		return false
	case stored == nil:
		return true
	case stored.Status.Management != nil && stored.Status.Management.Version == version:
		return false
	}
	ready := meta.FindStatusCondition(stored.Status.Conditions, status.Ready)
	return stored.Annotations[core.AllowVersionDowngradeAnnotation] == version ||
		in.Claim.Status.ObservedGeneration != in.Claim.Generation ||
		ready != nil && ready.Reason == cluster.VersionDowngradeRefused
}
