package status_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
)

func TestSetKeepsForeignConditionsAndSorts(t *testing.T) {
	foreign := metav1.Condition{Type: "Verified", Status: metav1.ConditionTrue, Reason: "Plugin", ObservedGeneration: 1}
	conditions := []metav1.Condition{foreign}

	assert.True(t, status.Set(&conditions, 7, status.True(status.Ready, status.Healthy, ""), status.True("AdminReady", status.Healthy, "")))

	assert.Equal(t, "AdminReady", conditions[0].Type)
	assert.Equal(t, foreign, conditions[1])
	assert.Equal(t, status.Ready, conditions[2].Type)
	assert.EqualValues(t, 7, conditions[2].ObservedGeneration)
}

func TestSetChangesOnlyWhatDiffers(t *testing.T) {
	since := metav1.NewTime(time.Unix(1000, 0))
	conditions := []metav1.Condition{
		{Type: status.Ready, Status: metav1.ConditionFalse, Reason: status.Creating, ObservedGeneration: 1, LastTransitionTime: since},
		{Type: "Appended"},
	}

	assert.False(t, status.Set(&conditions, 1, status.False(status.Ready, status.Creating, "")))
	assert.Equal(t, status.Ready, conditions[0].Type, "another writer's order is no reason to write")

	assert.True(t, status.Set(&conditions, 2, status.False(status.Ready, status.Updating, "")))
	assert.Equal(t, since, conditions[1].LastTransitionTime)

	assert.True(t, status.Set(&conditions, 2, status.True(status.Ready, status.Healthy, "")))
	assert.True(t, conditions[1].LastTransitionTime.After(since.Time))
}

func TestSetCapsMessagesOnARuneBoundary(t *testing.T) {
	for _, prefix := range []string{"", "a", "aa", "aaa", "\xff"} {
		var conditions []metav1.Condition
		status.Set(&conditions, 1, status.False(status.Ready, status.Error, prefix+strings.Repeat("😀", 10000)))

		message := conditions[0].Message
		assert.True(t, utf8.ValidString(message))
		assert.LessOrEqual(t, len(message), 32768)
		assert.Greater(t, len(message), 32760)
	}
}

func TestAggregate(t *testing.T) {
	yes := func(reason string) metav1.Condition { return status.True("AReady", reason, reason) }
	no := func(reason, message string) metav1.Condition { return status.False("BReady", reason, message) }
	for name, tc := range map[string]struct {
		components []metav1.Condition
		want       metav1.Condition
	}{
		"disabled is no error": {
			[]metav1.Condition{yes("Healthy"), yes("Disabled")}, status.True("Ready", "Healthy", "All components are healthy"),
		},
		"suspended is ready": {
			[]metav1.Condition{yes("Healthy"), yes("Suspended")}, status.True("Ready", "Suspended", "Suspended"),
		},
		"not ready beats suspended": {
			[]metav1.Condition{no("Suspending", "b"), yes("Suspended")}, status.False("Ready", "Suspending", "b"),
		},
		"the worst wins": {
			[]metav1.Condition{no("Creating", "a"), no("Down", "b"), no("Degraded", "c")}, status.False("Ready", "Down", "b"),
		},
		"a cause beats its symptoms": {
			[]metav1.Condition{no("Down", "a"), no("MissingSecret", "b")}, status.False("Ready", "MissingSecret", "b"),
		},
		"the first of equals": {
			[]metav1.Condition{no("Creating", "a"), no("Creating", "b")}, status.False("Ready", "Creating", "a"),
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, status.Aggregate(tc.components...)) })
	}
}
