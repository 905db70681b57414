package parameters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fleetgate/fleetgate/internal/spelling"
)

// A vocabulary maps the keywords of a schema, or of a rule, to their types.
type vocabulary map[string]reflect.Type

var (
	schemaKeywords = sync.OnceValue(vocabularyOf[apiextensionsv1.JSONSchemaProps])
	ruleKeywords   = sync.OnceValue(vocabularyOf[apiextensionsv1.ValidationRule])
)

func vocabularyOf[T any]() vocabulary {
	known := vocabulary{}
	for f := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		known[name] = f.Type
	}
	return known
}

// checkKeywords finds what decoding would drop, or refuse without a path: a misspelt
// bound would otherwise bind nothing. Extensions of other vendors are left alone.
func checkKeywords(path *field.Path, node any, known vocabulary) field.ErrorList {
	var errs field.ErrorList
	if list, ok := node.([]any); ok {
		for i, item := range list {
			errs = append(errs, checkKeywords(path.Index(i), item, known)...)
		}
	}
	object, _ := node.(map[string]any)
	for _, keyword := range slices.Sorted(maps.Keys(object)) {
		at, value := path.Child(keyword), object[keyword]
		if known[keyword] == nil {
			if foreign := strings.HasPrefix(keyword, "x-") && !strings.HasPrefix(keyword, "x-kubernetes"); !foreign {
				errs = append(errs, known.unknown(at, keyword))
			}
			continue
		}
		switch keyword {
		case "items", "additionalProperties", "not", "allOf", "anyOf", "oneOf":
			errs = append(errs, checkKeywords(at, value, known)...)
		case "properties":
			properties, _ := value.(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(properties)) {
				if _, ok := properties[name].(map[string]any); !ok {
					errs = append(errs, field.Invalid(at.Key(name), properties[name], "must be a schema, such as {type: string}"))
				}
				errs = append(errs, checkKeywords(at.Key(name), properties[name], known)...)
			}
		case "x-kubernetes-validations":
			errs = append(errs, checkKeywords(at, value, ruleKeywords())...)
		default:
			if text, err := json.Marshal(value); err != nil || json.Unmarshal(text, reflect.New(known[keyword]).Interface()) != nil {
				errs = append(errs, field.Invalid(at, value, known.expects(keyword)))
			}
		}
	}
	return errs
}

func (v vocabulary) unknown(at *field.Path, keyword string) *field.Error {
	if closest := spelling.Closest(keyword, slices.Sorted(maps.Keys(v))); closest != "" {
		return field.Forbidden(at, fmt.Sprintf("unknown schema keyword; did you mean %q?", closest))
	}
	return field.Forbidden(at, "unknown schema keyword")
}

func (v vocabulary) expects(keyword string) string {
	if keyword == "required" {
		return "must be a list of names, on the object that has those properties"
	}
	t := v[keyword]
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return "must be " + cmp.Or(kindNames[t.Kind()], "an object")
}

var kindNames = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.Int64: "an integer", reflect.Float64: "a number", reflect.String: "a string", reflect.Slice: "a list",
}
