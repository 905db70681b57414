package operator

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
)

const (
	// NotActedOn is the reason of a component that the spec asks for and fleetgate does not run.
	NotActedOn = "NotActedOn"
	// NotBackedUp starts the note on a backend whose backup is such a component.
	NotBackedUp = "the secondary storage is not backed up yet: "
)

// Unserved returns the condition of a component that fleetgate does not run.
// It stays out of Ready, so that asking for it does not hold the backend back.
func Unserved(conditionType string, wanted bool, message string) metav1.Condition {
	if wanted {
		return status.False(conditionType, NotActedOn, message)
	}
	return status.True(conditionType, status.Disabled, "Not configured")
}

// NoteBackup returns ready with the message of backup, if that is unserved.
func NoteBackup(ready, backup metav1.Condition) metav1.Condition {
	if ready.Status == metav1.ConditionTrue && backup.Reason == NotActedOn {
		ready.Message += "; " + backup.Message
	}
	return ready
}
