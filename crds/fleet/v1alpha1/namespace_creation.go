package v1alpha1

// NamespaceCreation is a fleet manager's policy for new namespaces.
type NamespaceCreation struct {
	// Whether users may create namespaces.
	// +optional
	Allowed bool `json:"allowed,omitempty"`

	// The labels that each new namespace gets.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="!('fleet.camunda.io/environment' in self)",message="the environment label is set by the app"
	// +kubebuilder:validation:XValidation:rule=`self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))`,message="namespaceCreation.labels must have valid label keys"
	Labels map[string]LabelValue `json:"labels,omitempty"`

	// The labels for which the user must give a value.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=317
	// +kubebuilder:validation:XValidation:rule="!('fleet.camunda.io/environment' in self)",message="the environment label is set by the app"
	// +kubebuilder:validation:XValidation:rule=`self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))`,message="namespaceCreation.requiredLabelKeys must be valid label keys"
	RequiredLabelKeys []string `json:"requiredLabelKeys,omitempty"`
}

// LabelValue is the value of a Kubernetes label.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string
