package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RequestStatus is a plugin's answer to a request.
type RequestStatus struct {
	CommonStatus `json:",inline"`

	// The published values, by key. They count only while the condition
	// OutputsReady is True for the request's current generation.
	// +optional
	Outputs map[string]string `json:"outputs,omitempty"`

	// Facts about the resources, for a user interface.
	// +optional
	// +listType=atomic
	Summary []SummaryItem `json:"summary,omitempty"`

	// When the summary was taken.
	// +optional
	SummaryTime *metav1.Time `json:"summaryTime,omitempty"`

	// Selects the pods that the plugin runs for the request.
	// +optional
	PodSelector *metav1.LabelSelector `json:"podSelector,omitempty"`

	// Pages about the resources, such as a cloud console.
	// +optional
	// +listType=atomic
	Links []Link `json:"links,omitempty"`

	// What the plugin created for the request.
	// +optional
	// +listType=atomic
	Resources []Resource `json:"resources,omitempty"`
}

// Severity ranks a summary item.
//
// +kubebuilder:validation:Enum=Info;Warning;Error
type Severity string

// The severities.
const (
	SeverityInfo    Severity = "Info"
	SeverityWarning Severity = "Warning"
	SeverityError   Severity = "Error"
)

// SummaryItem is one fact about a request.
type SummaryItem struct {
	Fact `json:",inline"`

	// How much attention the fact needs.
	// +optional
	// +kubebuilder:default=Info
	Severity Severity `json:"severity,omitempty"`
}

// Link is a named URL.
type Link struct {
	// The link's text.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Where it leads.
	// +kubebuilder:validation:MinLength=1
	URL string `json:"url"`
}

// OrphanEffect is what the deletion policy Orphan does to a resource.
//
// +kubebuilder:validation:Enum=Kept;Deleted
type OrphanEffect string

// The effects of Orphan.
const (
	OrphanKept    OrphanEffect = "Kept"
	OrphanDeleted OrphanEffect = "Deleted"
)

// Resource is one thing that a plugin created, in or outside the cluster.
type Resource struct {
	// The resource's kind, such as S3 bucket.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`

	// The resource's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// The provider's identifier, such as an ARN.
	// +optional
	ID string `json:"id,omitempty"`

	// Where the resource is, such as a region or a namespace.
	// +optional
	Location string `json:"location,omitempty"`

	// What the resource is for.
	// +optional
	Role string `json:"role,omitempty"`

	// Whether the resource outlives the request under the deletion policy Orphan.
	OnOrphan OrphanEffect `json:"onOrphan"`
}
