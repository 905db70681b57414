// Package status is the one way in which reconcilers report: it builds
// conditions, times grace periods, and writes a status only when it changed.
package status

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Ready is the type of the aggregate condition that every kind reports.
const Ready = "Ready"

// maxMessageBytes is the schema's limit. One longer message would make the
// API server refuse the whole status.
const maxMessageBytes = 32768

// True returns a condition that holds.
func True(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: reason, Message: message}
}

// False returns a condition that does not hold.
func False(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message}
}

// Set records each update as observed at generation, and reports whether
// anything changed. Conditions of other types stay. The transition time moves
// with the status, unless the update brings its own. A changed list is sorted
// by type, with Ready last.
func Set(conditions *[]metav1.Condition, generation int64, updates ...metav1.Condition) (changed bool) {
	for _, update := range updates {
		update.ObservedGeneration = generation
		update.Message = capMessage(update.Message)
		changed = meta.SetStatusCondition(conditions, update) || changed

		stored := meta.FindStatusCondition(*conditions, update.Type)
		if !update.LastTransitionTime.IsZero() && !stored.LastTransitionTime.Equal(&update.LastTransitionTime) {
			stored.LastTransitionTime = update.LastTransitionTime
			changed = true
		}
	}
	if changed {
		slices.SortFunc(*conditions, readyLast)
	}
	return changed
}

func readyLast(a, b metav1.Condition) int {
	switch {
	case a.Type == b.Type:
		return 0
	case a.Type == Ready:
		return 1
	case b.Type == Ready:
		return -1
	}
	return cmp.Compare(a.Type, b.Type)
}

func capMessage(message string) string {
	// JSON would replace invalid bytes, and the stored message would never equal ours.
	message = strings.ToValidUTF8(message, string(utf8.RuneError))
	if len(message) <= maxMessageBytes {
		return message
	}
	const ellipsis = "..."
	end := maxMessageBytes - len(ellipsis)
	for !utf8.RuneStart(message[end]) {
		end--
	}
	return message[:end] + ellipsis
}
