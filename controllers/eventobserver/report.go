package eventobserver

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

// report sets the observer's status, and returns its Ready condition. That
// takes the reason of the first problem and lists them all.
func report(observer *v1alpha1.EventObserver, entries []entry) metav1.Condition {
	var reason string
	var problems []string
	observer.Status.Checkpoints = map[string]v1alpha1.Checkpoint{}
	for _, e := range entries {
		observer.Status.Checkpoints[e.name] = e.checkpoint
		if e.problem != nil {
			reason = cmp.Or(reason, reasonFor(e.problem))
			problems = append(problems, fmt.Sprintf("spec.crds.%s: %v", e.name, e.problem))
		}
	}

	ready := status.True(status.Ready, v1alpha1.ReasonObserving, "Matching Events are delivered")
	if len(problems) > 0 {
		ready = status.False(status.Ready, reason, strings.Join(problems, ". "))
	}
	observer.Status.ObservedGeneration = observer.Generation
	status.Set(&observer.Status.Conditions, observer.Generation, ready)
	return ready
}

func reasonFor(problem error) string {
	if unusable, ok := errors.AsType[*unusableKindError](problem); ok {
		return unusable.reason
	}
	if apierrors.IsForbidden(problem) {
		return v1alpha1.ReasonForbidden
	}
	return v1alpha1.ReasonUnavailable
}
