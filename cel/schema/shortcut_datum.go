package schema

import (
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// A datum is a CEL value in a shortcut: a string, int64, bool or duration, a decoded map
// or list with its node, or a []datum that the rule made. Only none has no value.
type datum struct {
	value    any
	node     *node
	optional bool
}

var none = datum{optional: true}

// What CEL sees of a resource's own fields, whatever its schema says.
var (
	stringNode   = &node{Structural: &structuralschema.Structural{Generic: structuralschema.Generic{Type: "string"}}}
	metadataNode = &node{
		Structural: &structuralschema.Structural{Generic: structuralschema.Generic{Type: "object"}},
		properties: map[string]*node{"name": stringNode, "generateName": stringNode},
	}
	resourceFields = map[string]*node{"apiVersion": stringNode, "kind": stringNode, "metadata": metadataNode}
)

// datum gives up on a value of the wrong type, and on one that CEL converts.
func (n *node) datum(value any) (d datum, ok bool) {
	if n == nil {
		return none, false
	}
	switch value.(type) {
	case string:
		ok = n.XIntOrString || n.Type == "string" && !convertedFormat(n.ValueValidation)
	case int64:
		ok = n.XIntOrString || n.Type == "integer"
	case bool:
		ok = n.Type == "boolean"
	case map[string]any:
		ok = n.Type == "object"
	case []any:
		ok = n.Type == "array"
	}
	return datum{value: value, node: n}, ok
}

func convertedFormat(v *structuralschema.ValueValidation) bool {
	return v != nil && (v.Format == "duration" || v.Format == "date" || v.Format == "date-time" || v.Format == "byte")
}

// A key is a name as a rule spells it, and the property that this stands for.
type key struct{ spelt, property string }

func newKey(spelt string) key {
	property, _ := apiservercel.Unescape(spelt)
	return key{spelt, property}
}

// lookUp returns none for a field that is absent.
func (d datum) lookUp(k key) (datum, bool) {
	if d.value == nil {
		return none, true
	}
	fields, ok := d.value.(map[string]any)
	if !ok {
		return none, false
	}
	name, child := k.spelt, d.node.values
	if d.node.resource || d.node.properties != nil {
		name, child = k.property, d.node.properties[k.property]
		if d.node.resource && resourceFields[name] != nil {
			child = resourceFields[name]
		}
	}
	value, present := fields[name]
	if !present {
		return none, child != nil
	}
	return child.datum(value)
}

// reached finishes a selection, for which absence is an error unless it is optional.
func (d datum) reached(optional, ok bool) (datum, bool) {
	d.optional = optional
	return d, ok && (optional || d.value != nil)
}

// asSequence turns a map into its keys, and reports whether their order means anything.
func (d datum) asSequence() (_ datum, ordered bool) {
	fields, isMap := d.value.(map[string]any)
	if !isMap || d.optional || d.node.values == nil || d.node.resource {
		return d, true
	}
	keys := make([]datum, 0, len(fields))
	for name := range fields {
		keys = append(keys, datum{value: name})
	}
	return datum{value: keys}, false
}

// length gives up on anything but a list.
func (d datum) length() (int, bool) {
	switch list := d.value.(type) {
	case []any:
		return len(list), !d.optional
	case []datum:
		return len(list), !d.optional
	}
	return 0, false
}

func (d datum) item(i int) (datum, bool) {
	if made, ok := d.value.([]datum); ok {
		return made[i], true
	}
	decoded, _ := d.value.([]any)
	return d.node.items.datum(decoded[i])
}
