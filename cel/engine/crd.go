package engine

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var crdKind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// CheckCRD returns the server's reasons to refuse the creation of a CRD, cost estimates included.
func CheckCRD(ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition) field.ErrorList {
	return checkCRD(ctx, crd, nil)
}

func checkCRD(ctx context.Context, crd, old *apiextensionsv1.CustomResourceDefinition) field.ErrorList {
	internal, err := asCreated(crd)
	if err != nil {
		return field.ErrorList{field.Invalid(nil, field.OmitValueType{}, err.Error())}
	}
	var errs field.ErrorList
	if oldInternal, err := asCreated(old); old != nil && err == nil {
		oldInternal.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
		for _, stored := range slices.Concat(oldInternal.Status.StoredVersions, old.Status.StoredVersions) {
			if !slices.Contains(internal.Status.StoredVersions, stored) {
				internal.Status.StoredVersions = append(internal.Status.StoredVersions, stored)
			}
		}
		errs = crdvalidation.ValidateCustomResourceDefinitionUpdate(ctx, internal, oldInternal)
	} else {
		errs = crdvalidation.ValidateCustomResourceDefinition(ctx, internal)
	}
	if old == nil && len(errs) == 0 {
		errs = newerFunctionErrors(crd)
	}
	for _, err := range errs {
		if rule, ok := err.BadValue.(apiextensions.ValidationRule); ok {
			err.BadValue = rule.Rule
		}
	}
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Field, b.Field) })
	return errs
}

func asCreated(crd *apiextensionsv1.CustomResourceDefinition) (*apiextensions.CustomResourceDefinition, error) {
	internal := &apiextensions.CustomResourceDefinition{}
	if crd == nil {
		return internal, nil
	}
	crd = crd.DeepCopy()
	crd.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, internal, nil)
	unboundNames(internal.Spec.Validation)
	for _, version := range internal.Spec.Versions {
		unboundNames(version.Schema)
	}
	return internal, err
}

// validateCRD judges a write of a CRD itself.
func (w *write) validateCRD(ctx context.Context) field.ErrorList {
	crd, err := typedCRD(w.object)
	if err != nil {
		return field.ErrorList{field.Invalid(nil, field.OmitValueType{}, err.Error())}
	}
	var old *apiextensionsv1.CustomResourceDefinition
	if w.old != nil {
		// An old manifest that cannot be read was never stored.
		old, _ = typedCRD(w.old)
	}
	return checkCRD(ctx, crd, old)
}

func typedCRD(object *unstructured.Unstructured) (*apiextensionsv1.CustomResourceDefinition, error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crd); err != nil {
		return nil, err
	}
	return crd, nil
}
