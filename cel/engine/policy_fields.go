package engine

import (
	"errors"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

var validationActions = []admissionv1.ValidationAction{admissionv1.Deny, admissionv1.Warn, admissionv1.Audit}

// checkFields finds the slips that a server refuses, and that would otherwise
// leave a policy with nothing to enforce. config holds object alone.
func checkFields(object *unstructured.Unstructured, config Config) error {
	strictly := func(into any) error {
		return runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, into, true)
	}
	switch {
	case len(config.Policies) > 0:
		return strictly(&admissionv1.ValidatingAdmissionPolicy{})
	case len(config.Bindings) > 0:
		if err := strictly(&admissionv1.ValidatingAdmissionPolicyBinding{}); err != nil {
			return err
		}
		return checkBinding(config.Bindings[0].Spec)
	}
	return nil
}

func checkBinding(spec admissionv1.ValidatingAdmissionPolicyBindingSpec) error {
	if spec.PolicyName == "" || len(spec.ValidationActions) == 0 {
		return errors.New("spec.policyName and spec.validationActions are required")
	}
	for _, action := range spec.ValidationActions {
		if !slices.Contains(validationActions, action) {
			return fmt.Errorf("spec.validationActions has %q; choose from %q", action, validationActions)
		}
	}
	return nil
}
