package status_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/fleetgate/fleetgate/controllers/status"
)

// observation is what a reconciler sees of a workload at a minute, and what it must report.
type observation struct {
	minute      int
	sees        string
	partly      bool
	reports     string
	minutesLeft int
}

func TestGracePeriod(t *testing.T) {
	restartsAfter := func(reason string) []observation {
		return []observation{
			{minute: 0, sees: "Creating", reports: "Creating", minutesLeft: 30},
			{minute: 10, sees: reason, reports: reason},
			{minute: 100, sees: reason, reports: reason},
			{minute: 200, sees: "Creating", reports: "Creating", minutesLeft: 30},
			{minute: 229, sees: "Creating", reports: "Creating", minutesLeft: 1},
			{minute: 230, sees: "Creating", reports: "Down"},
		}
	}
	endsWhile := func(reason string) []observation {
		return []observation{
			{minute: 0, sees: reason, reports: reason, minutesLeft: 30},
			{minute: 29, sees: reason, reports: reason, minutesLeft: 1},
			{minute: 30, sees: reason, reports: "Down"},
		}
	}
	for name, tc := range map[string]struct {
		period time.Duration
		steps  []observation
	}{
		"ends while Creating":                   {steps: endsWhile("Creating")},
		"ends while Updating":                   {steps: endsWhile("Updating")},
		"ends while Scaling":                    {steps: endsWhile("Scaling")},
		"ends while Failing":                    {steps: endsWhile("Failing")},
		"ends while Blocked":                    {steps: endsWhile("Blocked")},
		"starts again after PrerequisiteNotMet": {steps: restartsAfter("PrerequisiteNotMet")},
		"starts again after Disabled":           {steps: restartsAfter("Disabled")},
		"starts again after Suspended":          {steps: restartsAfter("Suspended")},
		"starts again after Suspending":         {steps: restartsAfter("Suspending")},
		"starts again after SuspensionHeld":     {steps: restartsAfter("SuspensionHeld")},
		"starts again after ClusterTaken":       {steps: restartsAfter("ClusterTaken")},
		"starts when True turns False": {steps: []observation{
			{minute: 0, sees: "Healthy", reports: "Healthy"},
			{minute: 90, sees: "Updating", reports: "Updating", minutesLeft: 30},
			{minute: 120, sees: "Updating", partly: true, reports: "Degraded"},
		}},
		"runs on from Creating to Updating": {steps: []observation{
			{minute: 0, sees: "Creating", reports: "Creating", minutesLeft: 30},
			{minute: 20, sees: "Updating", reports: "Updating", minutesLeft: 10},
			{minute: 30, sees: "Updating", reports: "Down"},
		}},
		"stays overdue until ready again": {steps: []observation{
			{minute: 0, sees: "Creating", reports: "Creating", minutesLeft: 30},
			{minute: 31, sees: "Creating", reports: "Down"},
			{minute: 32, sees: "Scaling", partly: true, reports: "Degraded"},
			{minute: 33, sees: "Updating", reports: "Down"},
			{minute: 34, sees: "Healthy", reports: "Healthy"},
			{minute: 35, sees: "Failing", reports: "Failing", minutesLeft: 30},
		}},
		"a suspension ends being overdue": {steps: []observation{
			{minute: 0, sees: "Creating", reports: "Creating", minutesLeft: 30},
			{minute: 31, sees: "Creating", reports: "Down"},
			{minute: 32, sees: "SuspensionHeld", reports: "SuspensionHeld"},
			{minute: 33, sees: "Scaling", reports: "Scaling", minutesLeft: 30},
		}},
		"never hides a cause": {steps: []observation{
			{minute: 0, sees: "MissingSecret", reports: "MissingSecret"},
			{minute: 60, sees: "MissingSecret", reports: "MissingSecret"},
		}},
		"is configurable": {period: 5 * time.Minute, steps: []observation{
			{minute: 0, sees: "Creating", reports: "Creating", minutesLeft: 5},
			{minute: 5, sees: "Creating", reports: "Down"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
			// Only the encoded conditions pass from step to step, as across a restart of the manager.
			stored := []byte("[]")
			for _, step := range tc.steps {
				var conditions []metav1.Condition
				require.NoError(t, json.Unmarshal(stored, &conditions))
				grace := status.Grace{Period: tc.period, Clock: clocktesting.NewFakePassiveClock(start.Add(time.Duration(step.minute) * time.Minute))}

				got, remaining := grace.Judge(conditions, step.condition(), step.overdue())
				status.Set(&conditions, 1, got)

				assert.Equal(t, step.reports, conditions[0].Reason, "minute %d", step.minute)
				assert.Equal(t, time.Duration(step.minutesLeft)*time.Minute, remaining, "minute %d", step.minute)
				again, _ := grace.Judge(conditions, step.condition(), step.overdue())
				assert.False(t, status.Set(&conditions, 1, again), "minute %d: a second look changed the condition", step.minute)

				var err error
				stored, err = json.Marshal(conditions)
				require.NoError(t, err)
			}
		})
	}
}

func (o observation) condition() metav1.Condition {
	if o.sees == status.Healthy || o.sees == status.Disabled || o.sees == status.Suspended {
		return status.True("ZeebeReady", o.sees, "")
	}
	return status.False("ZeebeReady", o.sees, "")
}

func (o observation) overdue() string {
	if o.partly {
		return status.Degraded
	}
	return status.Down
}

func TestSoonest(t *testing.T) {
	assert.Equal(t, time.Second, status.Soonest(0, time.Minute, time.Second, -time.Hour))
	assert.Zero(t, status.Soonest(0, 0))
}
