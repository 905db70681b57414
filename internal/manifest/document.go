package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Documents parses the chunk. It gives none for comments alone, and one for each item of a List.
func (c *Chunk) Documents() []Document {
	d := Document{File: c.source.Name, Line: c.firstLine(), chunk: c}
	value, duplicates, fault := c.parse()
	switch {
	case fault != nil && c.fault == nil && c.source.Found && !c.Contains("apiVersion") && !c.Contains("kind"):
		d.Foreign = true
	case fault != nil:
		d.Faults = []Fault{*fault}
	case value == nil:
		return nil
	case c.isForeign(value):
		d.Foreign = true
	default:
		return d.flatten(value, duplicates)
	}
	return []Document{d}
}

func (c *Chunk) firstLine() int {
	line := c.line
	for text := range bytes.Lines(c.text) {
		if text = bytes.TrimSpace(text); len(text) > 0 && text[0] != '#' {
			return line
		}
		line++
	}
	return c.line
}

// isForeign asks for two of the three marks of a manifest, so that one that
// merely lacks its kind is reported and a Chart.yaml is not.
func (c *Chunk) isForeign(value any) bool {
	fields, _ := value.(map[string]any)
	apiVersion, _ := fields["apiVersion"].(string)
	if strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/") || isKustomization(c.source.Name) {
		return true
	}
	marks := 0
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		if _, ok := fields[name]; ok {
			marks++
		}
	}
	return c.source.Found && marks < 2
}

func (d Document) flatten(value any, duplicates []Fault) []Document {
	fields, ok := value.(map[string]any)
	if !ok {
		return d.broken("", "not a Kubernetes object: expected a map with apiVersion and kind")
	}
	items, isList := fields["items"].([]any)
	if isList || fields["kind"] == "List" && fields["items"] == nil {
		return d.flattenList(fields, items, duplicates)
	}
	for _, name := range []string{"apiVersion", "kind"} {
		if text, _ := fields[name].(string); text == "" {
			return d.broken(name, name+" is not set to a string")
		}
	}
	object := &unstructured.Unstructured{Object: fields}
	if _, err := schema.ParseGroupVersion(object.GetAPIVersion()); err != nil {
		return d.broken("apiVersion", err.Error())
	}
	// Only an alias makes an object much larger than its text.
	if d.chunk.Size() > MaxObjectBytes/8 || mayHaveAnchor(d.chunk.text) {
		if data, err := json.Marshal(fields); err != nil || len(data) > MaxObjectBytes {
			return d.broken("", fmt.Sprintf("the object is larger than the API server's limit of %d MiB", MaxObjectBytes>>20))
		}
	}
	d.Object = object
	for _, duplicate := range duplicates {
		if field, ok := strings.CutPrefix(duplicate.Field, d.prefix); ok {
			d.Faults = append(d.Faults, Fault{Position: duplicate.Position, Field: field, Message: fmt.Sprintf("duplicate field %q", field)})
		}
	}
	return []Document{d}
}

func (d Document) flattenList(list map[string]any, items []any, duplicates []Fault) []Document {
	var documents []Document
	for _, duplicate := range duplicates {
		if duplicate.Field == d.prefix+"items" {
			documents = d.broken("items", `duplicate field "items"`)
		}
	}
	for i, item := range items {
		// The items of a typed list, as the server sends them, do not repeat their kind.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
			kind, _ := list["kind"].(string)
			fields["kind"], fields["apiVersion"] = strings.TrimSuffix(kind, "List"), list["apiVersion"]
		}
		inner := d
		inner.prefix = fmt.Sprintf("%sitems[%d].", d.prefix, i)
		inner.Line = inner.Locate("").Line
		documents = append(documents, inner.flatten(item, duplicates)...)
	}
	return documents
}

func (d Document) broken(field, message string) []Document {
	d.Faults = []Fault{{Position: d.Locate(field), Field: field, Message: message}}
	return []Document{d}
}
