package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// EventObserver declares the Kubernetes Events that trigger the reconciliation
// of objects of any kind, its primaries. A match is written to the primary's
// annotation fleetgate.io/events.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=fleetgate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EventObserver struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the declarations. All of it can change at any time.
	Spec EventObserverSpec `json:"spec"`
	// Status says whether the declarations are in effect.
	// +optional
	Status EventObserverStatus `json:"status,omitzero"`
}

// EventObserverList is a list of EventObservers.
//
// +kubebuilder:object:root=true
type EventObserverList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []EventObserver `json:"items"`
}

// EventObserverSpec holds the declarations of an EventObserver.
type EventObserverSpec struct {
	// CRDs lists the primary kinds, each under a name of your choice. The name
	// appears in the status and in metrics.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(name, name.matches('^[a-zA-Z0-9][-a-zA-Z0-9_.]{0,62}$'))",message="a name in crds must be 1 to 63 letters, digits, '-', '_' or '.', and start with a letter or digit"
	CRDs map[string]ObservedKind `json:"crds"`
}

// ObservedKind is a primary kind and the Events that its objects observe.
type ObservedKind struct {
	// APITypes names the primary kind. It need not be a custom resource, and
	// need not be installed yet.
	APITypes APITypes `json:"apiTypes"`
	// OperatorBox says what triggers the reconciliation of a primary.
	OperatorBox OperatorBox `json:"operatorBox"`
}

// APITypes names a kind that the API server serves.
//
// +kubebuilder:validation:XValidation:rule="self.kind != 'Event' || !(self.?group.orValue(\"\") in [\"\", 'events.k8s.io'])",message="an Event cannot be a primary, since each delivery would be observed in turn; name the kind to reconcile",fieldPath=".kind"
type APITypes struct {
	// Group is the API group. Leave it out for the core group.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	Group string `json:"group,omitempty"`
	// Version is a served version of the kind, such as v1.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Version string `json:"version"`
	// Kind is the name of the kind, such as Deployment.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$`
	Kind string `json:"kind"`
	// Plural is the kind's resource name, such as deployments. It is looked up
	// when left out.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([a-z]([-a-z0-9]*[a-z0-9])?)?$`
	Plural string `json:"plural,omitempty"`
}

// OperatorBox says what triggers the reconciliation of a primary.
type OperatorBox struct {
	// Observe lists what a primary observes.
	Observe Observe `json:"observe"`
}

// Observe lists what a primary observes.
type Observe struct {
	// Events holds the declarations by name. A name is camelCase: a lower-case
	// letter, then letters and digits. A match reaches the primary as .events.<name>.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=1024
	// +kubebuilder:validation:XValidation:rule="self.all(name, name.matches('^[a-z][a-zA-Z0-9]{0,62}$'))",message="event names must be camelCase: a lower-case letter, then at most 62 letters and digits",messageExpression="self.exists_one(name, !name.matches('^[a-z][a-zA-Z0-9]{0,62}$')) ? 'event name \"%s\" must be camelCase: a lower-case letter, then at most 62 letters and digits'.format([self.filter(name, !name.matches('^[a-z][a-zA-Z0-9]{0,62}$'))[0]]) : 'several event names are not camelCase: a lower-case letter, then at most 62 letters and digits'"
	// +kubebuilder:validation:XValidation:rule="self.all(name, dyn(self[name]) != null)",message="event entry must declare at least one matching or routing field; one has nothing after its name"
	Events map[string]EventDeclaration `json:"events"`
}

// EventObserverStatus is the observed state of an EventObserver.
type EventObserverStatus struct {
	// ObservedGeneration is the generation of the spec that is in effect.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions holds Ready, which is True while Events are delivered to every primary kind.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Checkpoints says, for each name in spec.crds, where delivery resumes after a restart.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Checkpoints map[string]Checkpoint `json:"checkpoints,omitempty"`
}

// Checkpoint is a point in the history of the cluster's Events. Every match
// before it has been delivered.
type Checkpoint struct {
	// ResourceVersion is that of the last change to an Event that was handled.
	// It is absent until Events have been read.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	ResourceVersion string `json:"resourceVersion,omitempty"`
	// Time is when the newest matching Event was created or, before there was
	// one, when the primary kind was declared.
	// +optional
	Time metav1.Time `json:"time,omitzero"`
	// UIDs are the matching Events that were created in the second of Time.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	UIDs []types.UID `json:"uids,omitempty"`
}

// The reasons of an EventObserver's Ready condition.
const (
	// ReasonObserving: Events are delivered to every primary kind.
	ReasonObserving = "Observing"
	// ReasonUnknownKind: the API server does not serve a primary kind.
	ReasonUnknownKind = "UnknownKind"
	// ReasonForbidden: RBAC keeps fleetgate from a primary kind or from Events.
	ReasonForbidden = "Forbidden"
	// ReasonUnavailable: the API server failed to answer.
	ReasonUnavailable = "Unavailable"
)
