package engine

import (
	"cmp"
	"encoding/json"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Config is what is installed in the imagined cluster. A later CRD replaces an
// earlier one of its kind, and a later policy or binding one of its name.
type Config struct {
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// LazyCRDs are loaded only if their kind is met and CRDs lacks it.
	LazyCRDs map[runtimeschema.GroupKind]func() (*apiextensionsv1.CustomResourceDefinition, error)
	// SkipCRDCheck vouches that a server accepts the CRDs. Otherwise each goes
	// through [CheckCRD] when its kind is first met, which takes longer than using it.
	SkipCRDCheck bool

	Policies []*admissionv1.ValidatingAdmissionPolicy
	Bindings []*admissionv1.ValidatingAdmissionPolicyBinding
	Webhooks []Webhook
}

// A Webhook is a validator that is called where the server would call Config's
// endpoint. Its requests are dry runs, and [ClusterFrom] gives it the other objects.
type Webhook struct {
	Config  admissionv1.ValidatingWebhook
	Handler admission.Handler
}

// Add files a CRD, ValidatingAdmissionPolicy or binding, and reports whether object was one.
func (c *Config) Add(object *unstructured.Unstructured) (bool, error) {
	switch gvk := object.GroupVersionKind(); gvk {
	case crdKind:
		return true, appendTyped(&c.CRDs, object)
	case admissionv1.SchemeGroupVersion.WithKind("ValidatingAdmissionPolicy"):
		return true, appendTyped(&c.Policies, object)
	case admissionv1.SchemeGroupVersion.WithKind("ValidatingAdmissionPolicyBinding"):
		return true, appendTyped(&c.Bindings, object)
	}
	return false, nil
}

func appendTyped[T any](list *[]*T, object *unstructured.Unstructured) error {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		// The converter is quicker, but only the JSON decoder names the field.
		if text, marshalErr := object.MarshalJSON(); marshalErr == nil {
			err = cmp.Or(json.Unmarshal(text, new(T)), err)
		}
		return fmt.Errorf("read %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	*list = append(*list, typed)
	return nil
}
