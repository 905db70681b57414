package engine

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/fleetgate/fleetgate/cel/schema"
)

// The libraries are newer than the server whose answers the engine gives. This file undoes what they have changed since.
var serverVersion = version.MajorMinor(1, 34)

var ownerIndex = regexp.MustCompile(`^metadata\.ownerReferences\[\d+\]`)

// olderOwnerErrors drops the index from the path, and makes an empty field merely invalid, which lets the rules run.
func olderOwnerErrors(errs field.ErrorList) field.ErrorList {
	for _, err := range errs {
		if !ownerIndex.MatchString(err.Field) {
			continue
		}
		err.Field = ownerIndex.ReplaceAllString(err.Field, "metadata.ownerReferences")
		if err.Type == field.ErrorTypeRequired {
			err.Type, err.BadValue = field.ErrorTypeInvalid, ""
		}
		if strings.HasSuffix(err.Field, ".apiVersion") {
			err.Detail = "version must not be empty"
		}
	}
	return errs
}

// unboundNames declares metadata.name without a length, as the server assumes when it estimates a rule's cost.
func unboundNames(validation *apiextensions.CustomResourceValidation) {
	if validation == nil || validation.OpenAPIV3Schema == nil {
		return
	}
	root, text := validation.OpenAPIV3Schema, apiextensions.JSONSchemaProps{Type: "string"}
	metadata, declared := root.Properties["metadata"]
	if len(root.XValidations) == 0 || len(root.Properties) == 0 || len(metadata.Properties) > 0 || declared && metadata.Type != "object" {
		return
	}
	metadata.Type, metadata.Properties = "object", map[string]apiextensions.JSONSchemaProps{"name": text, "generateName": text}
	root.Properties["metadata"] = metadata
	for _, name := range []string{"apiVersion", "kind"} {
		if _, declared := root.Properties[name]; !declared {
			root.Properties[name] = text
		}
	}
}

// newerFunctions spares most CRDs a second compilation of their rules.
var newerFunctions = regexp.MustCompile(`\b(distinct|flatten|includes|range|reverse|slice|sort|sortBy)\s*\(`)

// newerFunctionErrors refuses a valid CRD's rules that the server does not allow yet.
func newerFunctionErrors(crd *apiextensionsv1.CustomResourceDefinition) field.ErrorList {
	var errs field.ErrorList
	for i, v := range crd.Spec.Versions {
		if v.Schema == nil {
			continue
		}
		compiled, err := schema.CompileResource(v.Schema.OpenAPIV3Schema)
		if err == nil && slices.ContainsFunc(compiled.Rules(), func(r schema.Rule) bool {
			return newerFunctions.MatchString(r.Rule + " " + r.MessageExpression)
		}) {
			errs = append(errs, compiled.CheckRulesOn(serverVersion, field.NewPath("spec", "versions").Index(i).Child("schema", "openAPIV3Schema"))...)
		}
	}
	return errs
}
