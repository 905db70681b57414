package cluster

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
)

// rollout is how far a StatefulSet or a Deployment has come.
type rollout struct {
	// workload is its kind and name.
	workload                        string
	generation, observedGeneration  int64
	wanted, present, updated, ready int32
	// failure is what its controller reports, if it gave up or cannot create pods.
	failure string
}

func statefulSetRollout(set *appsv1.StatefulSet) rollout {
	return rollout{
		workload:   "StatefulSet " + set.Name,
		generation: set.Generation, observedGeneration: set.Status.ObservedGeneration,
		wanted: *set.Spec.Replicas, present: set.Status.Replicas, updated: set.Status.UpdatedReplicas, ready: set.Status.ReadyReplicas,
	}
}

func deploymentRollout(deployment *appsv1.Deployment) rollout {
	state := deployment.Status
	r := rollout{
		workload:   "Deployment " + deployment.Name,
		generation: deployment.Generation, observedGeneration: state.ObservedGeneration,
		wanted: *deployment.Spec.Replicas, present: state.Replicas, updated: state.UpdatedReplicas, ready: state.ReadyReplicas,
	}
	for _, condition := range state.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue ||
			condition.Type == appsv1.DeploymentProgressing && condition.Status == corev1.ConditionFalse && r.failure == "" {
			r.failure = condition.Message
		}
	}
	return r
}

// condition judges a workload that is meant to run. previous is the reason that
// it had before: pods that are not ready are progress after a change, and a
// failure without one.
func (r rollout) condition(conditionType, previous string) metav1.Condition {
	message := fmt.Sprintf("%s has %d of %d replicas ready", r.workload, r.ready, r.wanted)
	observed := r.observedGeneration >= r.generation
	complete := observed && r.present == r.wanted && r.updated == r.wanted

	var reason string
	switch {
	case complete && r.ready == r.wanted:
		return status.True(conditionType, status.Healthy, message)
	case observed && r.failure != "":
		reason, message = status.Failing, message+": "+r.failure
	case complete && (previous == status.Healthy || previous == status.Failing):
		reason = status.Failing
	case r.generation == 1 && previous != status.Healthy && previous != status.Failing:
		reason = status.Creating
	case r.present != r.wanted && r.updated == r.present, complete && previous == status.Scaling:
		reason = status.Scaling
	default:
		reason = status.Updating
	}
	return status.False(conditionType, reason, message)
}

// stopping judges a workload of a stopped cluster.
func (r rollout) stopping(conditionType string) metav1.Condition {
	if r.present > 0 {
		return status.False(conditionType, status.Suspending, fmt.Sprintf("%s still has %d replicas", r.workload, r.present))
	}
	return status.True(conditionType, status.Suspended, r.workload+" has no replicas")
}

// overdue is the reason once the grace period has ended.
func (r rollout) overdue() string {
	if r.ready == 0 {
		return status.Down
	}
	return status.Degraded
}
