package schema

import (
	"math"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/utils/ptr"
)

// bounds are the demands of one level of a schema.
type bounds struct {
	*apiextensions.JSONSchemaProps
	matches func(string) bool
	// library is set where a demand is too rare or too subtle to repeat here.
	library func() (validation.SchemaValidator, error)
}

func newBounds(props *apiextensions.JSONSchemaProps) bounds {
	b := bounds{JSONSchemaProps: props}
	if props.Pattern != "" {
		pattern := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(props.Pattern) })
		b.matches = func(text string) bool {
			compiled, err := pattern()
			return err == nil && compiled.MatchString(text)
		}
	}
	plainEnum := len(props.Enum) == 0 || props.Type == "string"
	closed := props.AdditionalProperties != nil && !props.AdditionalProperties.Allows
	if props.Format != "" || !plainEnum || closed || props.Type == "number" || props.MultipleOf != nil || props.UniqueItems ||
		props.Not != nil || len(props.AllOf)+len(props.AnyOf)+len(props.OneOf) > 0 {
		b.library = lazyShape(props)
	}
	return b
}

// fits is true only if the server's schema and list-type checks would find
// nothing. When it is false they have the last word.
func (n *node) fits(value any) bool {
	if n == nil {
		return true
	}
	if n.bounds.library != nil {
		if validator, err := n.bounds.library(); err != nil || !validator.Validate(value).IsValid() {
			return false
		}
	} else if !n.bounds.allow(value) {
		return false
	}

	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			if !n.field(name).fits(field) {
				return false
			}
		}
	case []any:
		return n.distinct(value) && !slices.ContainsFunc(value, func(item any) bool { return !n.items.fits(item) })
	}
	return true
}

func (b bounds) allow(value any) bool {
	untyped := b.Type == "" && !b.XIntOrString
	switch value := value.(type) {
	case string:
		return (b.Type == "string" || b.Type == "") && within(utf8.RuneCountInString(value), b.MinLength, b.MaxLength) &&
			(len(b.Enum) == 0 || slices.Contains(b.Enum, apiextensions.JSON(value))) && (b.matches == nil || b.matches(value))
	case int64:
		return (b.Type == "integer" || b.Type == "") && b.allowInteger(value)
	case bool:
		return b.Type == "boolean" || untyped
	case []any:
		return (b.Type == "array" || untyped) && within(len(value), b.MinItems, b.MaxItems)
	case map[string]any:
		for _, name := range b.Required {
			if value[name] == nil {
				return false
			}
		}
		return (b.Type == "object" || untyped) && within(len(value), b.MinProperties, b.MaxProperties)
	}
	return false
}

// allowInteger keeps to the range in which every format and comparison is exact.
func (b bounds) allowInteger(value int64) bool {
	number := float64(value)
	low, high := ptr.Deref(b.Minimum, math.MinInt32), ptr.Deref(b.Maximum, math.MaxInt32)
	return low >= math.MinInt32 && high <= math.MaxInt32 && low == math.Trunc(low) && high == math.Trunc(high) &&
		(number > low || number == low && !b.ExclusiveMinimum) && (number < high || number == high && !b.ExclusiveMaximum)
}

func within(size int, least, most *int64) bool {
	return (least == nil || int64(size) >= *least) && (most == nil || int64(size) <= *most)
}

// distinct is true only if the items of a set or a keyed list surely differ.
func (n *node) distinct(items []any) bool {
	listType := ptr.Deref(n.XListType, "atomic")
	if listType == "atomic" {
		return true
	}
	type identity [4]any
	seen := make(map[identity]bool, len(items))
	for _, item := range items {
		id := identity{item}
		if listType == "map" {
			fields, ok := item.(map[string]any)
			if !ok || len(n.XListMapKeys) > len(id) {
				return false
			}
			for i, name := range n.XListMapKeys {
				id[i] = fields[name]
			}
		}
		if slices.ContainsFunc(id[:], func(part any) bool { return part != nil && !isScalar(part) }) || seen[id] {
			return false
		}
		seen[id] = true
	}
	return true
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, int64, bool:
		return true
	}
	return false
}
