package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
	policy "github.com/fleetgate/fleetgate/internal/policy/cluster"
)

const (
	operationPending = "OperationPending"
	waitingFor       = "waiting for the outputs of "
)

// RequestsReady reports the first request that cannot be written, or else the slots that are not filled.
func (steps Steps) RequestsReady() metav1.Condition {
	for _, step := range steps {
		if step.Err != nil {
			return NotWritten(fleet.ConditionRequestsReady, step.Err)
		}
		if len(step.WaitsFor) > 0 {
			return status.False(fleet.ConditionRequestsReady, status.Blocked, waitingFor+strings.Join(step.WaitsFor, ", "))
		}
	}
	var pending []string
	for _, step := range steps.Unfilled() {
		section := step.Section
		switch answer := step.condition(plugins.ConditionOutputsReady); {
		case answer == nil:
		case answer.Status == metav1.ConditionFalse && answer.Message != "":
			section += fmt.Sprintf(" (%s: %s)", answer.Reason, answer.Message)
		case answer.Status == metav1.ConditionTrue && answer.ObservedGeneration == 0:
			section += " (its plugin sets no observedGeneration in OutputsReady)"
		}
		pending = append(pending, section)
	}
	if len(pending) > 0 {
		slices.Sort(pending)
		return status.False(fleet.ConditionRequestsReady, operationPending, waitingFor+strings.Join(pending, ", "))
	}
	return status.True(fleet.ConditionRequestsReady, status.Healthy, "Every request with a slot reports its outputs")
}

// NotWritten reports a request or cluster that another owner controls, or that the API server did not take.
func NotWritten(conditionType string, err error) metav1.Condition {
	if _, foreign := errors.AsType[*owned.ForeignError](err); foreign {
		return status.False(conditionType, status.Blocked, err.Error())
	}
	return status.False(conditionType, status.Error, err.Error())
}

// ClusterWaits reports a cluster that is not created yet.
func ClusterWaits(requests metav1.Condition) metav1.Condition {
	return status.False(fleet.ConditionClusterReady, status.PrerequisiteNotMet,
		fmt.Sprintf("Prerequisite not met: waiting for condition %q to become True (currently False: %s)", requests.Type, requests.Message))
}

// ClusterReady sums up the Ready condition of the claim's cluster.
func ClusterReady(cluster *core.CamundaCluster) metav1.Condition {
	const condition = fleet.ConditionClusterReady
	ready := meta.FindStatusCondition(cluster.Status.Conditions, status.Ready)
	switch {
	case cluster.DeletionTimestamp != nil:
		return status.False(condition, status.Creating, "Deleting: the cluster was deleted, and is created again once it is gone")
	case cluster.Spec.Pause:
		return status.False(condition, status.Updating, "Paused: while spec.pause is true, the cluster acts on no change and reports nothing")
	case ready == nil:
		return status.False(condition, status.Creating, "Creating: the cluster has not reported yet")
	case ready.ObservedGeneration != cluster.Generation:
		return status.False(condition, status.Updating, "Updating: the cluster has not reported on its last change yet")
	}
	message := ready.Reason + ": " + ready.Message
	if ready.Status == metav1.ConditionTrue {
		if ready.Reason == status.Suspended {
			return status.True(condition, status.Suspended, message)
		}
		return status.True(condition, status.Healthy, message)
	}
	switch ready.Reason {
	case policy.VersionDowngradeRefused:
		return status.False(condition, status.Failing, message+"; the claim's spec.allowVersionDowngrade does that")
	case status.Creating, status.Updating, status.Degraded, status.Down:
		return status.False(condition, ready.Reason, message)
	case status.Scaling, status.Suspending, status.SuspensionHeld, status.PrerequisiteNotMet:
		return status.False(condition, status.Updating, message)
	default:
		return status.False(condition, status.Failing, message)
	}
}

// Ready follows the two conditions. When both hold, it repeats what the cluster says and the plugins warn of.
func (steps Steps) Ready(requests, cluster metav1.Condition) metav1.Condition {
	switch {
	case cluster.Status != metav1.ConditionTrue:
		return status.False(status.Ready, cluster.Reason, "cluster: "+cluster.Message)
	case requests.Status != metav1.ConditionTrue:
		return status.False(status.Ready, requests.Reason, "requests: "+requests.Message)
	}
	sentences := []string{"cluster: " + cluster.Message}
	for _, step := range steps {
		for _, item := range step.Stored.Status.Summary {
			if item.Severity == plugins.SeverityWarning || item.Severity == plugins.SeverityError {
				sentences = append(sentences, fmt.Sprintf("%s from %s: %s: %s", item.Severity, step.Section, item.Label, item.Value))
			}
		}
	}
	return status.True(status.Ready, cluster.Reason, strings.Join(sentences, ". "))
}

// States sums up each request, in the order of spec.plugins.
func (steps Steps) States(checked claim.Result) []fleet.RequestState {
	var states []fleet.RequestState
	for _, request := range checked.Requests {
		step := steps.of(request)
		state := fleet.RequestState{Name: request.Name, Section: request.Section, Registration: request.Registration}
		if condition := step.condition(plugins.ConditionOutputsReady); condition != nil {
			state.OutputsReady = condition.Status
		}
		if condition := step.condition(status.Ready); condition != nil {
			state.Ready = condition.Status
		}
		states = append(states, state)
	}
	return states
}
