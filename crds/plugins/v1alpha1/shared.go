package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Labels of requests, Grants and the objects that plugins create.
const (
	LabelSection          = "plugins.camunda.io/section"
	LabelRegistration     = "plugins.camunda.io/registration"
	LabelRequest          = "plugins.camunda.io/request"
	LabelRequestNamespace = "plugins.camunda.io/request-namespace"
	LabelCluster          = "plugins.camunda.io/cluster"
)

// DeletionPolicy says what a plugin does with its resources when their request goes.
//
// +kubebuilder:validation:Enum=Delete;Orphan
type DeletionPolicy string

// The deletion policies.
const (
	DeletionPolicyDelete DeletionPolicy = "Delete"
	DeletionPolicyOrphan DeletionPolicy = "Orphan"
)

// ClaimKind is a kind of claim that selects options.
//
// +kubebuilder:validation:Enum=CamundaClusterClaim;CamundaManagementClusterClaim
type ClaimKind string

// The kinds of claim.
const (
	ClaimKindCluster    ClaimKind = "CamundaClusterClaim"
	ClaimKindManagement ClaimKind = "CamundaManagementClusterClaim"
)

// GrantFormat is the language of a permission statement.
//
// +kubebuilder:validation:Enum=aws-iam-statement
type GrantFormat string

// GrantFormatAWS is one statement of an AWS IAM policy.
const GrantFormatAWS GrantFormat = "aws-iam-statement"

// Output declares a value that a plugin publishes in the status of a request.
type Output struct {
	// The key in status.outputs: a letter, then letters and digits.
	// +kubebuilder:validation:Pattern=`^[a-zA-Z][a-zA-Z0-9]*$`
	Key string `json:"key"`

	// What the value means.
	// +optional
	Description string `json:"description,omitempty"`

	// The value's format, such as aws-kms-arn. An input can restrict the formats that it reads.
	// +optional
	Format string `json:"format,omitempty"`
}

// CommonStatus is the part of a status that every reconciled kind has.
type CommonStatus struct {
	// The last generation that a controller processed.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// The state of the object. Ready sums it up.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
