package effects

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// firstItem is the step of a path that enters a list.
const firstItem = "0"

// leaf is a scalar field and two values for it.
type leaf struct {
	path   []string
	values [2]any
}

func (l leaf) String() string { return strings.Join(l.path, ".") }

func leaves(path []string, schema apiextensionsv1.JSONSchemaProps) []leaf {
	below := func(step string) []string { return append(slices.Clone(path), step) }
	switch {
	case schema.Items != nil:
		return leaves(below(firstItem), *schema.Items.Schema)
	case schema.AdditionalProperties != nil:
		return leaves(below("key"), *schema.AdditionalProperties.Schema)
	case schema.Type == "object":
		var all []leaf
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			all = append(all, leaves(below(name), schema.Properties[name])...)
		}
		return all
	case len(schema.Enum) == 1:
		return nil
	}
	return []leaf{{path, twoValues(schema)}}
}

func twoValues(schema apiextensionsv1.JSONSchemaProps) [2]any {
	switch {
	case schema.XIntOrString:
		return [2]any{"20Gi", "30Gi"}
	case schema.Type == "integer":
		return [2]any{int64(1), int64(3)}
	case schema.Type == "boolean":
		return [2]any{false, true}
	case schema.Format == "date-time":
		return [2]any{"2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"}
	case len(schema.Enum) > 0:
		return [2]any{strings.Trim(string(schema.Enum[0].Raw), `"`), strings.Trim(string(schema.Enum[1].Raw), `"`)}
	}
	pattern := regexp.MustCompile(schema.Pattern)
	for _, pair := range [][2]string{{"one", "two"}, {"9.2.1", "9.2.2"}, {"16", "17"}, {"P1D", "P2D"}} {
		if pattern.MatchString(pair[0]) {
			return [2]any{pair[0], pair[1]}
		}
	}
	// No server sees these objects, so a value need not match a pattern that no renderer parses.
	return [2]any{"one", "two"}
}

// setIn returns a copy of obj with the field set, and its parents made if absent.
func (l leaf) setIn(obj *unstructured.Unstructured, value any) *unstructured.Unstructured {
	changed := obj.DeepCopy()
	set(changed.Object, l.path, value)
	return changed
}

func set(node any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if path[0] == firstItem {
		items, _ := node.([]any)
		if len(items) == 0 {
			items = []any{nil}
		}
		items[0] = set(items[0], path[1:], value)
		return items
	}
	fields, _ := node.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	fields[path[0]] = set(fields[path[0]], path[1:], value)
	return fields
}
