package status

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// byUrgency lists reasons from the most to the least urgent. Any other reason
// names a cause that somebody has to fix, and so comes before them all.
var byUrgency = []string{
	Down, Degraded, Failing, Blocked, Creating, Updating, Scaling, Suspending, SuspensionHeld, PrerequisiteNotMet,
}

// Aggregate returns the Ready condition of the components. It takes the reason
// and message of the one that most needs attention, or of the first of equals.
// When all are True, it is Suspended if one of them is, and otherwise Healthy.
func Aggregate(components ...metav1.Condition) metav1.Condition {
	ready := True(Ready, Healthy, "All components are healthy")
	for _, component := range components {
		switch {
		case component.Status != metav1.ConditionTrue:
			if ready.Status == metav1.ConditionTrue || moreUrgent(component.Reason, ready.Reason) {
				ready = False(Ready, component.Reason, component.Message)
			}
		case component.Reason == Suspended && ready.Reason == Healthy:
			ready = True(Ready, Suspended, component.Message)
		}
	}
	return ready
}

func moreUrgent(reason, than string) bool {
	return slices.Index(byUrgency, reason) < slices.Index(byUrgency, than)
}
