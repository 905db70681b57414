package schema

import (
	"context"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/utils/ptr"
)

var oldestServer = version.MajorMinor(1, 30)

// Check judges a schema as the server would judge it as a field of a CRD: it
// must be structural, its defaults valid, and its rules must compile on
// Kubernetes 1.30 within the estimated cost limits. Errors are under path.
func Check(ctx context.Context, path *field.Path, props *apiextensionsv1.JSONSchemaProps) field.ErrorList {
	internal, err := toInternal(props)
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	const root = "spec.validation.openAPIV3Schema"
	paths := strings.NewReplacer(root+".properties[value]", path.String(), root, path.String())
	errs := crdvalidation.ValidateCustomResourceDefinition(ctx, definitionAround(internal))
	for _, err := range errs {
		err.Field, err.Detail = paths.Replace(err.Field), paths.Replace(err.Detail)
		if rule, ok := err.BadValue.(apiextensions.ValidationRule); ok {
			err.BadValue = rule.Rule
		}
	}
	if len(errs) > 0 {
		return sorted(errs)
	}

	s, err := Compile(props)
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return s.CheckRulesOn(oldestServer, path)
}

// CheckRulesOn returns the rules that a server of that version cannot compile
// in a new CRD, where it allows only the CEL libraries of the version before.
func (s *Schema) CheckRulesOn(server *version.Version, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	libraries, on := environment.MustBaseEnvSet(server.SubtractMinor(1)), "on Kubernetes "+server.String()+", "
	for _, r := range s.rules {
		at := r.node.location.under(path).Child("x-kubernetes-validations").Index(r.Index)
		compiled, err := r.compile(libraries, cel.NewExpressionsEnvLoader())
		if err != nil {
			errs = append(errs, field.Invalid(at.Child("rule"), r.ValidationRule.Rule, on+err.Error()))
		} else if compiled.MessageExpressionError != nil {
			errs = append(errs, field.Invalid(at.Child("messageExpression"), r.MessageExpression, on+compiled.MessageExpressionError.Detail))
		}
	}
	return errs
}

// definitionAround exists because the server's checks are exported only for a whole CRD.
func definitionAround(props *apiextensions.JSONSchemaProps) *apiextensions.CustomResourceDefinition {
	return &apiextensions.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: "values.example.com"},
		Spec: apiextensions.CustomResourceDefinitionSpec{
			Group:                 "example.com",
			Version:               "v1",
			Versions:              []apiextensions.CustomResourceDefinitionVersion{{Name: "v1", Served: true, Storage: true}},
			Names:                 apiextensions.CustomResourceDefinitionNames{Plural: "values", Singular: "value", Kind: "Value", ListKind: "ValueList"},
			Scope:                 apiextensions.ClusterScoped,
			PreserveUnknownFields: ptr.To(false),
			Validation: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: &apiextensions.JSONSchemaProps{
				Type:       "object",
				Properties: map[string]apiextensions.JSONSchemaProps{"value": *props},
			}},
		},
		Status: apiextensions.CustomResourceDefinitionStatus{StoredVersions: []string{"v1"}},
	}
}

// under spells a location as the path of that part of the schema document.
func (l location) under(path *field.Path) *field.Path {
	for _, step := range l {
		switch step {
		case anyItem:
			path = path.Child("items")
		case anyValue:
			path = path.Child("additionalProperties")
		default:
			path = path.Child("properties").Key(step)
		}
	}
	return path
}
