package status

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
)

// DefaultGracePeriod is how long a workload may take to become ready.
const DefaultGracePeriod = 30 * time.Minute

var (
	// progressReasons are reported only while the grace period lasts.
	progressReasons = []string{Creating, Updating, Scaling, Failing, Blocked}
	// idleReasons mean that the workload is not asked to run. Leaving one starts the period again.
	idleReasons = []string{PrerequisiteNotMet, Disabled, Suspending, Suspended, SuspensionHeld, ClusterTaken}
)

// Grace times how long a workload has not been ready. The start of a period is
// the condition's lastTransitionTime, so it outlives the process. The zero
// value uses DefaultGracePeriod and the real clock.
type Grace struct {
	Period time.Duration
	Clock  clock.PassiveClock
}

// Judge returns the condition to Set for a workload's observed state, given the
// conditions stored so far. A progress reason (Creating, Updating, Scaling,
// Failing, Blocked) becomes overdue, which is Degraded or Down, once the period
// has ended. While it lasts, remaining says when to look again; else it is 0.
func (g Grace) Judge(stored []metav1.Condition, observed metav1.Condition, overdue string) (_ metav1.Condition, remaining time.Duration) {
	now := g.now()
	previous := meta.FindStatusCondition(stored, observed.Type)
	if previous == nil || previous.Status != observed.Status || leavesIdle(previous.Reason, observed.Reason) {
		// The API stores whole seconds.
		observed.LastTransitionTime = metav1.NewTime(now.Truncate(time.Second))
	} else {
		observed.LastTransitionTime = previous.LastTransitionTime
	}
	if observed.Status == metav1.ConditionTrue || !slices.Contains(progressReasons, observed.Reason) {
		return observed, 0
	}

	remaining = observed.LastTransitionTime.Add(cmp.Or(g.Period, DefaultGracePeriod)).Sub(now)
	alreadyOverdue := previous != nil && (previous.Reason == Degraded || previous.Reason == Down)
	if remaining > 0 && !alreadyOverdue {
		return observed, remaining
	}
	observed.Reason = overdue
	return observed, 0
}

func leavesIdle(from, to string) bool {
	return slices.Contains(idleReasons, from) && !slices.Contains(idleReasons, to)
}

func (g Grace) now() time.Time {
	if g.Clock == nil {
		return time.Now()
	}
	return g.Clock.Now()
}

// Soonest returns the shortest of the positive durations, or 0 if there is none.
func Soonest(durations ...time.Duration) time.Duration {
	var soonest time.Duration
	for _, d := range durations {
		if d > 0 && (soonest == 0 || d < soonest) {
			soonest = d
		}
	}
	return soonest
}
