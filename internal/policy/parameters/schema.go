package parameters

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/lru"

	"github.com/fleetgate/fleetgate/cel/schema"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// A Schema is the compiled spec.parameters of a registration. A nil Schema
// stands for one that is absent or invalid, and accepts everything.
type Schema struct {
	props       *apiextensionsv1.JSONSchemaProps
	whole, part *schema.Schema
}

type compilation func() (*Schema, field.ErrorList)

// compilations is keyed by a schema's text, which unlike a generation also
// identifies the schema of a registration that is not stored.
var compilations = lru.New(1024)

var schemaPath = field.NewPath("spec", "parameters")

// SchemaOf compiles a registration's schema, once for each distinct text.
func SchemaOf(registration *plugins.PluginRegistration) (*Schema, field.ErrorList) {
	source := registration.Spec.Parameters
	if source == nil || len(source.Raw) == 0 {
		return nil, nil
	}
	key := string(source.Raw)
	if known, ok := compilations.Get(key); ok {
		return known.(compilation)()
	}
	if err := policy.CheckSize(source.Raw, policy.MaxSchemaBytes); err != nil {
		return nil, invalidSchema("the schema " + err.Error())
	}
	once := compilation(sync.OnceValues(func() (*Schema, field.ErrorList) { return compile([]byte(key)) }))
	compilations.Add(key, once)
	return once()
}

func compile(text []byte) (*Schema, field.ErrorList) {
	if errs := checkKeywords(schemaPath, decode(text), schemaKeywords()); len(errs) > 0 {
		return nil, errs
	}
	props := &apiextensionsv1.JSONSchemaProps{}
	if err := json.Unmarshal(text, props); err != nil {
		return nil, invalidSchema("this is not an OpenAPI v3 schema: " + err.Error())
	}
	if props.Type != "object" {
		return nil, field.ErrorList{field.NotSupported(schemaPath.Child("type"), props.Type, []string{"object"})}
	}
	// The result is shared, so no one caller's deadline may cut it short.
	if errs := schema.Check(context.Background(), schemaPath, props); len(errs) > 0 {
		return nil, errs
	}
	whole, err := schema.Compile(props)
	if err != nil {
		return nil, invalidSchema(err.Error())
	}
	// What relates one parameter to another binds only the merged parameters.
	part, err := schema.Compile(&apiextensionsv1.JSONSchemaProps{
		Type:                   props.Type,
		Properties:             props.Properties,
		AdditionalProperties:   props.AdditionalProperties,
		XPreserveUnknownFields: props.XPreserveUnknownFields,
	})
	if err != nil {
		return nil, invalidSchema(err.Error())
	}
	return &Schema{props: props, whole: whole, part: part}, nil
}

func invalidSchema(detail string) field.ErrorList {
	return field.ErrorList{field.Invalid(schemaPath, field.OmitValueType{}, detail)}
}

// Names lists the parameters that the schema declares, sorted.
func (s *Schema) Names() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.props.Properties))
}

// Accepts reports whether a parameter may have that name.
func (s *Schema) Accepts(name string) bool {
	if s == nil {
		return true
	}
	_, declared := s.props.Properties[name]
	additional, preserved := s.props.AdditionalProperties, s.props.XPreserveUnknownFields
	return declared || additional != nil && additional.Allows || preserved != nil && *preserved
}

// DeclaresString reports whether the schema has a string parameter of that name.
func (s *Schema) DeclaresString(name string) bool {
	return s != nil && s.props.Properties[name].Type == "string"
}
