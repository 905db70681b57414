// Package parameters reads the parameters of options and judges them by the
// schema of their registration.
package parameters

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fleetgate/fleetgate/internal/policy"
)

// ErrNotObject is the error for parameters that are a list or a scalar.
var ErrNotObject = errors.New("is not a JSON object")

// Values are parameters by name. Each stays JSON text, so that no number is rounded.
type Values map[string]json.RawMessage

// Parse splits a JSON object into its parameters. No JSON gives none.
func Parse(object *apiextensionsv1.JSON) (Values, error) {
	values := Values{}
	if object == nil || len(object.Raw) == 0 {
		return values, nil
	}
	if err := policy.CheckSize(object.Raw, policy.MaxParametersBytes); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(object.Raw, &values); err != nil {
		return nil, ErrNotObject
	}
	return values, nil
}

// JSON joins the values into one object, or gives nil if there are none.
func (v Values) JSON() *apiextensionsv1.JSON {
	if len(v) == 0 {
		return nil
	}
	return &apiextensionsv1.JSON{Raw: Encode(v)}
}

// Encode gives the JSON text of a string, or of values that are JSON already.
func Encode[T string | Values | []json.RawMessage](value T) json.RawMessage {
	text, _ := json.Marshal(value) //nolint:errchkjson // The API server has parsed every raw value.
	return text
}

// Text returns a value's JSON, which the API type leaves empty for null.
func Text(value apiextensionsv1.JSON) json.RawMessage {
	if len(value.Raw) == 0 {
		return json.RawMessage("null")
	}
	return value.Raw
}

// Equal compares two JSON texts by value.
func Equal(a, b json.RawMessage) bool {
	return bytes.Equal(a, b) || reflect.DeepEqual(decode(a), decode(b))
}

func decode(text json.RawMessage) any {
	var value any
	if err := utiljson.Unmarshal(text, &value); err != nil {
		return nil
	}
	return value
}
