package differential_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/cel/suite"
)

// A spot is a value in an object, with its schema if it has one.
type spot struct {
	value  any
	schema *structuralschema.Structural
	set    func(any)
	remove func()
}

type mutator struct {
	*rand.Rand
	spots []spot
	// words are the object's own strings, which are likelier than most to be valid elsewhere in it.
	words []any
}

// mutate makes one to three changes to the object of a write. It keeps the object's identity in an update.
func mutate(random *rand.Rand, write suite.Write, schema *structuralschema.Structural) *unstructured.Unstructured {
	object := write.Object.DeepCopy()
	for range 1 + random.IntN(5)/3 + random.IntN(8)/7 {
		m := &mutator{Rand: random}
		part := "spec"
		if _, hasStatus := schema.Properties["status"]; hasStatus && (write.Subresource == "status") == (random.IntN(15) > 0) {
			part = "status"
		}
		m.visitField(object.Object, part, schema)
		if random.IntN(15) == 0 {
			m.changeMetadata(object, write.Verb == suite.Create)
		} else {
			m.change(m.spots[random.IntN(len(m.spots))])
		}
	}
	return object
}

func (m *mutator) pick(choices ...any) any { return choices[m.IntN(len(choices))] }

func (m *mutator) visitField(fields map[string]any, name string, parent *structuralschema.Structural) {
	m.visit(spot{fields[name], fieldSchema(parent, name), func(v any) { fields[name] = v }, func() { delete(fields, name) }})
}

func fieldSchema(parent *structuralschema.Structural, name string) *structuralschema.Structural {
	if parent == nil {
		return nil
	}
	if property, ok := parent.Properties[name]; ok {
		return &property
	}
	return ptr.Deref(parent.AdditionalProperties, structuralschema.StructuralOrBool{}).Structural
}

func (m *mutator) visit(s spot) {
	m.spots = append(m.spots, s)
	switch value := s.value.(type) {
	case string:
		m.words = append(m.words, value)
	case map[string]any:
		// A map is where absent fields get added, so it counts twice.
		m.spots = append(m.spots, s)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			m.visitField(value, name, s.schema)
		}
	case []any:
		items := ptr.Deref(s.schema, structuralschema.Structural{}).Items
		for i := range min(len(value), 5) {
			m.visit(spot{value[i], items, func(v any) { value[i] = v }, func() { s.set(slices.Delete(value, i, i+1)) }})
		}
	}
}

func (m *mutator) change(s spot) {
	fields, isMap := s.value.(map[string]any)
	items, _ := s.value.([]any)
	switch roll := m.IntN(20); {
	case roll < 3:
		s.remove()
	case roll < 4:
		s.set(nil)
	case roll < 5:
		s.set(m.anything())
	case roll < 6 && isMap:
		fields["unheardOf"] = m.anything()
	case roll < 18 && isMap && s.schema != nil && len(s.schema.Properties) > 0:
		names := slices.Sorted(maps.Keys(s.schema.Properties))
		name := names[m.IntN(len(names))]
		fields[name] = m.generate(fieldSchema(s.schema, name), 0)
	case roll < 10 && len(items) > 0:
		s.set(append(items, runtime.DeepCopyJSONValue(m.pick(items...))))
	case roll < 13 && len(items) > 1:
		slices.Reverse(items)
	case roll < 17 && items != nil && s.schema != nil:
		s.set(append(items, m.generate(s.schema.Items, 0)))
	default:
		s.set(m.generate(s.schema, 0))
	}
}

func (m *mutator) anything() any {
	return m.pick("text", "", int64(1), int64(-1), 1.5, true, int64(9007199254740993), []any{}, []any{nil}, map[string]any{}, map[string]any{"a": "b"})
}

// generate makes a value of the schema's type that is often valid and often just not.
func (m *mutator) generate(schema *structuralschema.Structural, depth int) any {
	if schema == nil || depth > 6 {
		return m.anything()
	}
	bounds := ptr.Deref(schema.ValueValidation, structuralschema.ValueValidation{})
	if len(bounds.Enum) > 0 && m.IntN(10) > 0 {
		return runtime.DeepCopyJSONValue(bounds.Enum[m.IntN(len(bounds.Enum))].Object)
	}
	switch {
	case schema.Type == "object":
		return m.generateObject(schema, bounds.Required, depth)
	case schema.Type == "array":
		items := make([]any, m.IntN(3))
		if most := ptr.Deref(bounds.MaxItems, 1000); most <= 32 && depth == 0 && m.IntN(6) == 0 {
			items = make([]any, most+m.Int64N(2))
		}
		for i := range items {
			items[i] = m.generate(schema.Items, depth+1)
		}
		return items
	case schema.Type == "boolean":
		return m.IntN(2) == 0
	case schema.Type == "integer", schema.Type == "number", schema.XIntOrString && m.IntN(2) == 0:
		least, most := int64(ptr.Deref(bounds.Minimum, 0)), int64(min(ptr.Deref(bounds.Maximum, 1<<31-1), 1<<53))
		return m.pick(least-1, least, least+1, int64(1), int64(3), most, most+1)
	}
	return m.generateString(bounds)
}

func (m *mutator) generateObject(schema *structuralschema.Structural, required []string, depth int) any {
	fields := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if slices.Contains(required, name) || m.IntN(len(schema.Properties)+2*depth+1) == 0 {
			fields[name] = m.generate(fieldSchema(schema, name), depth+1)
		}
	}
	if len(schema.Properties) == 0 {
		for range m.IntN(3) {
			name := m.pick("a", "name", "example.com/b", "Not Valid").(string)
			fields[name] = m.generate(fieldSchema(schema, name), depth+1)
		}
	}
	return fields
}

func (m *mutator) generateString(bounds structuralschema.ValueValidation) any {
	switch roll := m.IntN(10); {
	case bounds.Format == "date-time" && roll > 1:
		return m.pick("2099-01-01T00:00:00Z", "2001-02-03T04:05:06Z", "2099-01-01")
	case roll < 1 && ptr.Deref(bounds.MaxLength, 1<<20) < 5000:
		return strings.Repeat(m.pick("a", "é").(string), int(*bounds.MaxLength)+m.IntN(2))
	case roll < 4 && len(m.words) > 0:
		return m.pick(m.words...)
	case roll < 7:
		return m.pick("a", "other", "b-2")
	}
	return m.pick("", "A_b", "1Gi", "500m", "10s", "1h30m", "8.9.1", "/a/../b", "/a", "*.example.com", "https://example.com", "10.0.0.1", "0 3 * * *", "a b\n")
}

func (m *mutator) changeMetadata(object *unstructured.Unstructured, isCreate bool) {
	metadata, _ := object.Object["metadata"].(map[string]any)
	switch roll := m.IntN(6); {
	case roll < 2 && isCreate:
		metadata["name"] = m.pick("other", "Upper", "1st", "a.b", "a_b", strings.Repeat("a", 41), strings.Repeat("a", 64), strings.Repeat("a", 254))
	case roll < 3:
		metadata["labels"] = m.pick(map[string]any{"a": "b"}, map[string]any{"a b": "c"}, map[string]any{"a": "-"}, map[string]any{"a": int64(1)}, nil)
	case roll < 4:
		metadata["finalizers"] = m.pick([]any{"example.com/a"}, []any{"bare"}, []any{"a b"}, []any{"orphan", "foregroundDeletion"})
	case roll < 5:
		metadata["ownerReferences"] = []any{map[string]any{"apiVersion": m.pick("v1", "v1", "v1", "", "a/"), "kind": "ConfigMap", "name": "a", "uid": m.pick("1", "1", "")}}
	default:
		metadata[m.pick("lables", "annotations").(string)] = map[string]any{"a": "b"}
	}
}
