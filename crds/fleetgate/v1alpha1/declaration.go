package v1alpha1

// EventDeclaration selects events.k8s.io/v1 Events and says which primaries
// they reach. An Event must match every field that is set; the others are wildcards.
//
// +kubebuilder:validation:XValidation:rule="has(self.regarding) || has(self.related) || has(self.keyFrom) || [self.?reason, self.?action, self.?type, self.?reportingController, self.?reportingInstance, self.?__namespace__].exists(field, field.orValue(\"\").size() > 0)",message="event entry must declare at least one matching or routing field"
// +kubebuilder:validation:XValidation:rule="!has(self.on) || !has(self.__true__)",message="on is given twice, quoted and unquoted (which YAML reads as true); keep one",fieldPath=".on"
type EventDeclaration struct {
	// Reason matches the Event's reason.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`
	// Action matches the Event's action.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Action string `json:"action,omitempty"`
	// Type matches the Event's type, usually Normal or Warning.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Type string `json:"type,omitempty"`
	// ReportingController matches the Event's reportingController or, where it
	// has none, the source.component of the core v1 API.
	// +optional
	// +kubebuilder:validation:MaxLength=317
	ReportingController string `json:"reportingController,omitempty"`
	// ReportingInstance matches the Event's reportingInstance or, where it has
	// none, the source.host of the core v1 API.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	ReportingInstance string `json:"reportingInstance,omitempty"`
	// Namespace matches the Event's own namespace. An Event from there that names
	// no primary and has none as its owner reaches the primaries of all namespaces.
	// +optional
	Namespace OptionalNamespace `json:"namespace,omitempty"`
	// On lists the changes to an Event that count: create, update, delete. The
	// default is all three. A repeat is an update, and expiry is a delete.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	On []Lifecycle `json:"on,omitempty"`
	// UnquotedOn is the same as "on". kubectl reads an unquoted on as the key true.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	UnquotedOn []Lifecycle `json:"true,omitempty"`
	// Regarding matches the object that the Event is about. It does not route.
	// +optional
	Regarding *ManagedResource `json:"regarding,omitempty"`
	// Related matches the Event's secondary object. It does not route.
	// +optional
	Related *ManagedResource `json:"related,omitempty"`
	// KeyFrom names the primary. Without it, the Event reaches the primary that
	// owns it or else every primary in its namespace.
	// +optional
	KeyFrom *WatchKeyFrom `json:"keyFrom,omitempty"`
}

// Lifecycle is a kind of change to an Event.
//
// +kubebuilder:validation:Enum=create;update;delete
type Lifecycle string

// The changes to an Event.
const (
	LifecycleCreate Lifecycle = "create"
	LifecycleUpdate Lifecycle = "update"
	LifecycleDelete Lifecycle = "delete"
)

// OptionalNamespace is the name of a namespace, or empty.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$`
type OptionalNamespace string

// ManagedResource matches an object that an Event refers to. A field that is
// not set is a wildcard.
type ManagedResource struct {
	// APIVersion of the object, such as v1 or apps/v1.
	// +optional
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^(([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[a-z]([-a-z0-9]*[a-z0-9])?)?$`
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind of the object.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?)?$`
	Kind string `json:"kind,omitempty"`
	// Name of the object.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`
	// Namespace of the object.
	// +optional
	Namespace OptionalNamespace `json:"namespace,omitempty"`
}

// WatchKeyFrom names the primary that a matching Event reaches.
//
// +kubebuilder:validation:XValidation:rule="(self.?label.orValue(\"\").size() > 0) != (self.?name.orValue(\"\").size() > 0)",message="keyFrom must set exactly one of label or name"
// +kubebuilder:validation:XValidation:rule="self.?label.orValue(\"\").size() == 0 || self.?__namespace__.orValue(\"\").size() == 0",message="keyFrom.namespace cannot be combined with label, which names a primary in the Event's own namespace; remove it, or use name",fieldPath=".namespace"
type WatchKeyFrom struct {
	// Label is the key of a label on the Event. Its value is the name of a primary
	// in the Event's namespace. An Event without it is routed as without keyFrom.
	// +optional
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^(([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[a-zA-Z0-9]([-a-zA-Z0-9_.]{0,61}[a-zA-Z0-9])?)?$`
	Label string `json:"label,omitempty"`
	// Name is the name of the primary.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[^/%]*$`
	Name string `json:"name,omitempty"`
	// Namespace is the namespace of the primary that name names. The default is
	// the Event's own. It is ignored for a cluster-scoped kind.
	// +optional
	Namespace OptionalNamespace `json:"namespace,omitempty"`
}
