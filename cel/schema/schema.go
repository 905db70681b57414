// Package schema compiles one OpenAPI schema with its CEL rules, and defaults
// and validates values as the Kubernetes API server does for a custom resource.
//
// Values are decoded JSON as k8s.io/apimachinery/pkg/util/json gives it:
// map[string]any, []any, string, bool, int64, float64 and nil.
//
// Every error comes from the server's own libraries. The package only decides
// by itself that a value needs no error, which is much quicker.
package schema

import (
	"fmt"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// formatsVersion selects the string formats that a 1.34 server checks.
var formatsVersion = version.MajorMinor(1, 33)

// A Schema is safe for concurrent use. Each rule is compiled once, when a value first reaches it.
type Schema struct {
	structural *structuralschema.Structural
	resource   bool
	embeds     bool
	root       *node
	rules      []*rule

	shape, statusShape func() (validation.SchemaValidator, error)
	allRules           func() *cel.Validator
	withoutRules       func() *structuralschema.Structural
}

// Compile prepares a schema for values that are not whole resources, such as
// a block of parameters. The schema must be one that [Check] accepts.
func Compile(props *apiextensionsv1.JSONSchemaProps) (*Schema, error) {
	return compile(props, false)
}

// CompileResource prepares the schema of one version of a valid CRD. Its values
// have apiVersion, kind and metadata whether or not the schema lists them.
func CompileResource(props *apiextensionsv1.JSONSchemaProps) (*Schema, error) {
	return compile(props, true)
}

func compile(props *apiextensionsv1.JSONSchemaProps, resource bool) (*Schema, error) {
	internal, err := toInternal(props)
	if err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(internal)
	if err != nil {
		return nil, fmt.Errorf("schema is not structural: %w", err)
	}
	if resource {
		if err := defaulting.PruneDefaults(structural); err != nil {
			return nil, fmt.Errorf("prune defaults: %w", err)
		}
	}

	dropNumberFormats(internal)
	s := &Schema{structural: structural, resource: resource}
	s.root = s.newNode(structural, internal, nil, resource)
	s.shape = lazyShape(internal)
	status := internal.Properties["status"]
	s.statusShape = lazyShape(&status)
	s.withoutRules = sync.OnceValue(func() *structuralschema.Structural { return stripRules(structural) })
	s.allRules = s.lazyAllRules()
	return s, nil
}

func toInternal(props *apiextensionsv1.JSONSchemaProps) (*apiextensions.JSONSchemaProps, error) {
	internal := &apiextensions.JSONSchemaProps{}
	if props == nil {
		return internal, nil
	}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(props, internal, nil); err != nil {
		return nil, fmt.Errorf("read schema: %w", err)
	}
	return internal, nil
}

// dropNumberFormats is needed because the libraries check the range of int32 and float, and a 1.34 server does not.
func dropNumberFormats(props *apiextensions.JSONSchemaProps) {
	if props == nil {
		return
	}
	if props.Type == "integer" || props.Type == "number" {
		props.Format = ""
	}
	for name, property := range props.Properties {
		dropNumberFormats(&property)
		props.Properties[name] = property
	}
	if props.Items != nil {
		dropNumberFormats(props.Items.Schema)
	}
	if props.AdditionalProperties != nil {
		dropNumberFormats(props.AdditionalProperties.Schema)
	}
}

func lazyShape(props *apiextensions.JSONSchemaProps) func() (validation.SchemaValidator, error) {
	return sync.OnceValues(func() (validation.SchemaValidator, error) {
		validator, _, err := validation.NewSchemaValidatorForVersion(props, formatsVersion)
		return validator, err
	})
}

func (s *Schema) lazyAllRules() func() *cel.Validator {
	return sync.OnceValue(func() *cel.Validator {
		return cel.NewValidator(s.structural, s.resource, celconfig.PerCallLimit)
	})
}

// Structural returns the schema in the server's own form. It must not be changed.
func (s *Schema) Structural() *structuralschema.Structural { return s.structural }

// EmbedsResources reports whether any field is an x-kubernetes-embedded-resource.
func (s *Schema) EmbedsResources() bool { return s.embeds }
