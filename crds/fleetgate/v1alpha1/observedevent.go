package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// EventsAnnotation is the annotation of a primary that holds its ObservedEvents as JSON.
const EventsAnnotation = "fleetgate.io/events"

// ObservedEvents holds the latest match of each declaration, by the declaration's name.
//
// +kubebuilder:object:generate=false
type ObservedEvents map[string]ObservedEvent

// ObservedEvent is an Event as it reaches a primary. Whoever wrote the Event
// chose its text, so treat it as a hint to look at the real state.
//
// +kubebuilder:object:generate=false
type ObservedEvent struct {
	// Name, Namespace and UID are those of the Event.
	Name      string    `json:"name"`
	Namespace string    `json:"namespace"`
	UID       types.UID `json:"uid"`
	// ResourceVersion differs for each delivery, so it tells a new one from one already handled.
	ResourceVersion string `json:"resourceVersion"`
	// Lifecycle is what happened to the Event.
	Lifecycle Lifecycle `json:"lifecycle"`

	Reason              string `json:"reason,omitempty"`
	Action              string `json:"action,omitempty"`
	Type                string `json:"type,omitempty"`
	ReportingController string `json:"reportingController,omitempty"`
	ReportingInstance   string `json:"reportingInstance,omitempty"`
	// Note is the Event's message, cut to 1,024 bytes.
	Note      string          `json:"note,omitempty"`
	Regarding ManagedResource `json:"regarding,omitzero"`
	Related   ManagedResource `json:"related,omitzero"`

	// Count is how often the Event has occurred, and Time when it last did.
	Count int32       `json:"count"`
	Time  metav1.Time `json:"time"`
}
