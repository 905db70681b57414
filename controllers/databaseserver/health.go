package databaseserver

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
)

const healthyPhase = "Cluster in healthy state"

// failingPhases are those that CloudNativePG does not leave without help.
var failingPhases = []string{
	"Cluster is unrecoverable and needs manual intervention",
	"Waiting for user action",
	"Invalid cluster definition",
	"Unable to create required cluster objects",
	"Cluster has incomplete or invalid image catalog",
	"Cluster cannot proceed to reconciliation due to an unknown plugin being required",
	"Cluster cannot proceed to reconciliation due to an error while interacting with plugins",
	"Cluster cannot execute instance online upgrade due to missing architecture binary",
}

// health returns ClusterReady during the grace period, and the reason that follows it.
func health(cluster *cnpgCluster, suspend bool) (_ metav1.Condition, overdue string) {
	s, instances := cluster.Status, cluster.Spec.Instances
	switch {
	case suspend && meta.IsStatusConditionTrue(s.Conditions, hibernation):
		return status.True(clusterReady, status.Suspended, "PostgreSQL is stopped, and its volumes are kept"), ""
	case suspend:
		return status.False(clusterReady, status.Suspending, "waiting for CloudNativePG to hibernate the cluster"), ""
	case s.Phase == healthyPhase && s.ReadyInstances == instances:
		return status.True(clusterReady, status.Healthy, "All PostgreSQL instances are ready"), ""
	}

	message := fmt.Sprintf("%d of %d PostgreSQL instances are ready: %s", s.ReadyInstances, instances, cmp.Or(s.Phase, "CloudNativePG reports no phase yet"))
	if s.PhaseReason != "" {
		message += " (" + s.PhaseReason + ")"
	}
	overdue = status.Down
	if s.ReadyInstances > 0 {
		overdue = status.Degraded
	}
	return status.False(clusterReady, progress(s.Phase), message), overdue
}

func progress(phase string) string {
	switch {
	case slices.Contains(failingPhases, phase):
		return status.Failing
	case phase == "" || phase == "Setting up primary":
		return status.Creating
	case phase == healthyPhase || phase == "Creating a new replica":
		return status.Scaling
	}
	return status.Updating
}
