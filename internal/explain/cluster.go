package explain

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	reconciler "github.com/fleetgate/fleetgate/controllers/cluster"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/plan"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	policy "github.com/fleetgate/fleetgate/internal/policy/cluster"
)

func (r *Report) addCluster(in claim.Input, steps plan.Steps, stored *core.CamundaCluster) error {
	state := "to be created"
	switch {
	case stored == nil:
	case !plan.Owns(in.Claim, stored):
		r.Blockers = append(r.Blockers, foreign("CamundaCluster", stored).Error())
		state, stored = "of another owner", nil
	default:
		state = "exists"
		r.addClusterAnswer(in.Claim, stored)
	}
	cluster, err := plan.Cluster(in, steps, stored)
	if err != nil {
		r.Blockers = append(r.Blockers, err.Error())
		return nil
	}
	merged := policy.Resolve(policy.Input{Name: cluster.Name, Spec: cluster.Spec, Preset: in.Preset, Release: in.Release, Platform: in.PlatformConfig})
	if problems := merged.Problems(); len(problems) > 0 {
		r.Blockers = append(r.Blockers, "the cluster cannot run: "+policy.Summary(problems))
	}
	// Only the reconciler has heard what the API server says to this cluster.
	if last := meta.FindStatusCondition(in.Claim.Status.Conditions, fleet.ConditionClusterReady); last != nil &&
		last.Reason == status.Error && last.ObservedGeneration == in.Claim.Generation {
		r.Blockers = append(r.Blockers, last.Message)
	}

	spec, err := specWithPlaceholders(cluster, steps.Unfilled())
	if err != nil {
		return fmt.Errorf("print the cluster: %w", err)
	}
	r.Cluster = append(r.Cluster, fmt.Sprintf("CamundaCluster %s (%s)", cluster.Name, state))
	for name, value := range cluster.Annotations {
		r.Cluster = append(r.Cluster, fmt.Sprintf("  # annotation %s: %s", name, value))
	}
	for line := range strings.Lines(string(spec)) {
		r.Cluster = append(r.Cluster, "  "+strings.TrimSuffix(line, "\n"))
	}
	return nil
}

// refusals are the reasons of a cluster that waiting does not end.
var refusals = []string{policy.VersionDowngradeRefused, policy.VersionSkipRefused, reconciler.StorageAlreadyAttached, status.Blocked}

// addClusterAnswer repeats why the claim's cluster is not ready. A refusal does
// not block a claim that has changed since, because the change may be the remedy.
func (r *Report) addClusterAnswer(owner *fleet.CamundaClusterClaim, stored *core.CamundaCluster) {
	summary := plan.ClusterReady(stored)
	if summary.Status == metav1.ConditionTrue {
		return
	}
	line := "the cluster is not ready: " + summary.Message
	if summary.Reason == status.Failing && owner.Status.ObservedGeneration == owner.Generation &&
		slices.Contains(refusals, meta.FindStatusCondition(stored.Status.Conditions, status.Ready).Reason) {
		r.Blockers = append(r.Blockers, line)
	} else {
		r.Waits = append(r.Waits, line)
	}
}

// specWithPlaceholders names the output that is to fill each empty slot.
func specWithPlaceholders(cluster *core.CamundaCluster, unfilled plan.Steps) ([]byte, error) {
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&cluster.Spec)
	if err != nil {
		return nil, err
	}
	for _, step := range unfilled {
		slot, fills := plan.Slots[step.Slot]
		if _, kept, _ := unstructured.NestedFieldNoCopy(spec, slot.Path...); kept || !fills {
			continue
		}
		if err := unstructured.SetNestedField(spec, fmt.Sprintf("<%s/%s>", step.Section, slot.Output), slot.Path...); err != nil {
			return nil, err
		}
	}
	return yaml.Marshal(spec)
}
