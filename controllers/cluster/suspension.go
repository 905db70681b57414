package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// suspension returns the Ready condition of a cluster that is asked to stop, or nil.
func suspension(cluster *core.CamundaCluster) *metav1.Condition {
	var holds []string
	for key, why := range cluster.Annotations {
		if strings.HasPrefix(key, core.SuspensionHoldPrefix) {
			holds = append(holds, fmt.Sprintf("%s (%s)", key, why))
		}
	}
	slices.Sort(holds)

	switch {
	case len(holds) > 0:
		return new(status.False(status.Ready, status.SuspensionHeld, "The cluster is held by "+strings.Join(holds, ", ")))
	case cluster.Spec.Suspend:
		return new(status.True(status.Ready, status.Suspended, "spec.suspend is true"))
	}
	return nil
}

// scaleToZero stops a cluster that cannot be rendered, and changes nothing else.
func (r *reconciler) scaleToZero(ctx context.Context, cluster *core.CamundaCluster, workloads stored) error {
	var running []client.Object
	if workloads.brokers != nil && *workloads.brokers.Spec.Replicas > 0 {
		running = append(running, workloads.brokers)
	}
	for _, deployment := range workloads.deployments {
		if *deployment.Spec.Replicas > 0 {
			running = append(running, deployment)
		}
	}
	zero := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":0}}`))
	for _, workload := range running {
		if controller := metav1.GetControllerOf(workload); controller != nil && controller.UID != cluster.UID {
			continue
		}
		if err := r.client.Patch(ctx, workload, zero); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("scale %s to zero: %w", workload.GetName(), err)
		}
	}
	return nil
}
