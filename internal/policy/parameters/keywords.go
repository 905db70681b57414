package parameters

import (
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

var keywords = sync.OnceValue(func() []string {
	var names []string
	for f := range reflect.TypeFor[apiextensionsv1.JSONSchemaProps]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
})

// unknownKeywords finds what decoding would drop: a misspelt bound would
// otherwise bind nothing. Extensions of other vendors are left alone.
func unknownKeywords(path *field.Path, node any) field.ErrorList {
	var errs field.ErrorList
	if list, ok := node.([]any); ok {
		for i, item := range list {
			errs = append(errs, unknownKeywords(path.Index(i), item)...)
		}
	}
	object, _ := node.(map[string]any)
	for _, keyword := range slices.Sorted(maps.Keys(object)) {
		at := path.Child(keyword)
		switch keyword {
		case "items", "additionalProperties", "not", "allOf", "anyOf", "oneOf":
			errs = append(errs, unknownKeywords(at, object[keyword])...)
		case "properties":
			properties, _ := object[keyword].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(properties)) {
				errs = append(errs, unknownKeywords(at.Key(name), properties[name])...)
			}
		default:
			foreign := strings.HasPrefix(keyword, "x-") && !strings.HasPrefix(keyword, "x-kubernetes")
			if !foreign && !slices.Contains(keywords(), keyword) {
				errs = append(errs, unknownKeyword(at, keyword))
			}
		}
	}
	return errs
}

func unknownKeyword(at *field.Path, keyword string) *field.Error {
	if closest := spelling.Closest(keyword, keywords()); closest != "" {
		return field.Forbidden(at, fmt.Sprintf("unknown schema keyword; did you mean %q?", closest))
	}
	return field.Forbidden(at, "unknown schema keyword")
}
