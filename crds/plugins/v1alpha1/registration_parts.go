package v1alpha1

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Controller names the program behind a registration.
type Controller struct {
	// The controller's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// The controller's version.
	// +optional
	Version string `json:"version,omitempty"`
}

// ServiceAccountReference names a ServiceAccount in any namespace.
type ServiceAccountReference struct {
	// The ServiceAccount's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`

	// The ServiceAccount's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Name string `json:"name"`
}

// Input reads one output of another section.
type Input struct {
	// The key under which the request gets the value, in spec.inputs.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// The output to read, as <section>/<output>, such as encryption-key/keyRef.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[a-zA-Z][a-zA-Z0-9]*$`
	From string `json:"from"`

	// Whether a claim that selects this option must select one in that section too.
	// +optional
	Required bool `json:"required,omitempty"`

	// The formats that the option can read. Empty means all.
	// +optional
	// +listType=atomic
	Formats []string `json:"formats,omitempty"`
}

// Source splits From into its section and its output key.
func (i Input) Source() (section, output string) {
	section, output, _ = strings.Cut(i.From, "/")
	return section, output
}

// GrantTemplate is one permission statement with placeholders.
type GrantTemplate struct {
	// The template's name, which its Grants carry in spec.template.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// The language of the statement.
	Format GrantFormat `json:"format"`

	// The statement, as a JSON object. Its strings may hold the placeholders
	// .namespace, .claim, .request, .serviceAccount, .parameters.<name> and
	// .outputs.<key>, each in double braces.
	// +kubebuilder:validation:Type=object
	Template apiextensionsv1.JSON `json:"template"`

	// What the permission is for.
	// +optional
	Description string `json:"description,omitempty"`

	// The inputs that must have a value before the plugin writes the Grant.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=63
	RequiresInputs []string `json:"requiresInputs,omitempty"`
}

// Choice is a preset or an existing resource that a claim can pick.
type Choice struct {
	// The value to give as the parameter.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// What to show about the choice.
	// +optional
	// +listType=atomic
	Specs []Fact `json:"specs,omitempty"`
}

// Fact is one labelled value for a user interface.
type Fact struct {
	// What the value is.
	// +kubebuilder:validation:MinLength=1
	Label string `json:"label"`

	// The value, as it is shown.
	Value string `json:"value"`
}

// Limit is a bound of an option.
type Limit struct {
	Fact `json:",inline"`

	// Why the limit exists.
	// +optional
	Description string `json:"description,omitempty"`
}

// MetricQuery is one figure about a request.
type MetricQuery struct {
	// What the figure is.
	// +kubebuilder:validation:MinLength=1
	Label string `json:"label"`

	// A PromQL query. It takes the placeholders of a grant template, and also
	// .pods, a regular expression of the request's pod names.
	// +kubebuilder:validation:MinLength=1
	Query string `json:"query"`

	// The figure's unit, such as bytes.
	// +optional
	Unit string `json:"unit,omitempty"`
}
