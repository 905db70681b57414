package match

import (
	"strings"
	"time"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

// The core v1 API puts no limit on any of an Event's text.
const (
	maxNoteBytes  = 1024
	maxFieldBytes = 256
)

// Describe returns what a primary is told about a change to the event.
func Describe(event *eventsv1.Event, change v1alpha1.Lifecycle) v1alpha1.ObservedEvent {
	return v1alpha1.ObservedEvent{
		Name:                cut(event.Name, maxFieldBytes),
		Namespace:           event.Namespace,
		UID:                 event.UID,
		ResourceVersion:     event.ResourceVersion,
		Lifecycle:           change,
		Reason:              cut(event.Reason, maxFieldBytes),
		Action:              cut(event.Action, maxFieldBytes),
		Type:                cut(event.Type, maxFieldBytes),
		ReportingController: cut(reportingController(event), maxFieldBytes),
		ReportingInstance:   cut(reportingInstance(event), maxFieldBytes),
		Note:                cut(event.Note, maxNoteBytes),
		Regarding:           describeObject(&event.Regarding),
		Related:             describeObject(event.Related),
		Count:               Count(event),
		Time:                metav1.NewTime(LastOccurred(event)),
	}
}

// Count returns how often the event has occurred, through either API.
func Count(event *eventsv1.Event) int32 {
	if event.Series != nil {
		return max(event.Series.Count, 1)
	}
	return max(event.DeprecatedCount, 1)
}

// LastOccurred returns the second in which the event last occurred, by its reporter's clock.
func LastOccurred(event *eventsv1.Event) time.Time {
	var repeated time.Time
	if event.Series != nil {
		repeated = event.Series.LastObservedTime.Time
	}
	for _, t := range []time.Time{repeated, event.DeprecatedLastTimestamp.Time, event.EventTime.Time} {
		// Protobuf carries years that JSON cannot.
		if year := t.UTC().Year(); year > 1 && year <= 9999 {
			return t.Truncate(time.Second)
		}
	}
	return event.CreationTimestamp.Time
}

func describeObject(ref *corev1.ObjectReference) v1alpha1.ManagedResource {
	if ref == nil {
		return v1alpha1.ManagedResource{}
	}
	return v1alpha1.ManagedResource{
		APIVersion: cut(ref.APIVersion, maxFieldBytes),
		Kind:       cut(ref.Kind, maxFieldBytes),
		Name:       cut(ref.Name, maxFieldBytes),
		Namespace:  v1alpha1.OptionalNamespace(cut(ref.Namespace, maxFieldBytes)),
	}
}

// cut returns valid UTF-8 of at most limit bytes.
func cut(text string, limit int) string {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if len(text) <= limit {
		return text
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	// A substring would keep all of a huge text in memory.
	return strings.Clone(text[:limit])
}
