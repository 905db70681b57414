package parameters

import (
	"encoding/json"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// WithDefaults returns values with the schema's defaults filled in.
func (s *Schema) WithDefaults(values Values) Values {
	if s == nil {
		return values
	}
	var filled Values
	if text, err := json.Marshal(defaulted(s.whole, values)); err != nil || json.Unmarshal(text, &filled) != nil {
		return values
	}
	return filled
}

// Property returns the schema of one parameter, which is empty if there is none.
func (s *Schema) Property(name string) apiextensionsv1.JSONSchemaProps {
	if s == nil {
		return apiextensionsv1.JSONSchemaProps{}
	}
	return s.props.Properties[name]
}

// Required names the parameters that every request must have.
func (s *Schema) Required() []string {
	if s == nil {
		return nil
	}
	return s.props.Required
}
