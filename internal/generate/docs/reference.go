package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

type schema = apiextensionsv1.JSONSchemaProps

// reference writes a page for each API group. An object type gets its table
// where it first appears, and a link everywhere else.
type reference struct {
	page  string
	text  *strings.Builder
	links map[string]target
	// pending are the types that have a link but no table yet.
	pending []object
}

type target struct{ page, heading string }

type object struct {
	heading string
	schema  schema
}

func referencePages(definitions []*apiextensionsv1.CustomResourceDefinition) map[string]string {
	r := &reference{links: map[string]target{}}
	texts := map[string]*strings.Builder{}
	var index strings.Builder
	index.WriteString("# API reference\n\nThe fields of every kind, as `kubectl explain` gives them. [Rules](../rules.md) lists what must hold between fields.\n\n")
	index.WriteString("| Kind | API version | Scope |\n|---|---|---|\n")
	for _, crd := range definitions {
		group, kind := crd.Spec.Group, crd.Spec.Names.Kind
		if r.page = group + ".md"; texts[r.page] == nil {
			texts[r.page] = &strings.Builder{}
			fmt.Fprintf(texts[r.page], "# %s\n\nA type that several fields share has one table, under the first of them. Required fields are bold.\n", group)
		}
		r.text = texts[r.page]
		for _, version := range crd.Spec.Versions {
			fmt.Fprintf(&index, "| [%s](%s#%s) | `%s/%s` | %s |\n", kind, r.page, anchor(kind), group, version.Name, crd.Spec.Scope)
			r.kind(kind, *version.Schema.OpenAPIV3Schema)
		}
	}
	pages := map[string]string{"api/README.md": index.String()}
	for name, text := range texts {
		pages["api/"+name] = text.String()
	}
	return pages
}

func (r *reference) kind(kind string, root schema) {
	fmt.Fprintf(r.text, "\n## %s\n\n%s\n", kind, cell(root.Description))
	root.Properties = maps.Clone(root.Properties)
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		delete(root.Properties, name)
	}
	r.table(object{kind, root})
	for ; len(r.pending) > 0; r.pending = r.pending[1:] {
		fmt.Fprintf(r.text, "\n### %s\n", r.pending[0].heading)
		r.table(r.pending[0])
	}
}

func (r *reference) table(o object) {
	r.text.WriteString("\n| Field | Type | Description |\n|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(o.schema.Properties)) {
		field, shown := o.schema.Properties[name], code(name)
		if slices.Contains(o.schema.Required, name) {
			shown = "**" + shown + "**"
		}
		fmt.Fprintf(r.text, "| %s | %s | %s |\n", shown, r.typeOf(o.heading+"."+name, field), cell(field.Description+" "+limits(field)))
	}
}

func (r *reference) typeOf(heading string, s schema) string {
	switch {
	case s.Items != nil:
		return "list of " + r.typeOf(heading, *s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map of " + r.typeOf(heading, *s.AdditionalProperties.Schema)
	case isQuantity(s):
		return "quantity"
	case s.XIntOrString:
		return "integer or string"
	case len(s.Properties) == 0:
		return cmp.Or(s.Format, s.Type, "any")
	case !slices.ContainsFunc(slices.Collect(maps.Values(s.Properties)), func(p schema) bool { return p.Description != "" }):
		// The CRDs drop the descriptions below Kubernetes' own types.
		return "object, as in Kubernetes"
	}
	// A schema holds nothing that JSON cannot.
	key, _ := json.Marshal([]any{s.Properties, s.Required})
	link, known := r.links[string(key)]
	if !known {
		link = target{r.page, heading}
		r.links[string(key)], r.pending = link, append(r.pending, object{heading, s})
	}
	return fmt.Sprintf("[object](%s#%s)", strings.TrimPrefix(link.page, r.page), anchor(link.heading))
}

func isQuantity(s schema) bool { return s.XIntOrString && strings.Contains(s.Pattern, "KMGTPE") }

func anchor(heading string) string { return strings.ToLower(strings.ReplaceAll(heading, ".", "")) }

func limits(s schema) string {
	var parts []string
	if s.Default != nil {
		parts = append(parts, "Default "+code(string(s.Default.Raw))+".")
	}
	var values []string
	for _, value := range s.Enum {
		values = append(values, code(cmp.Or(strings.Trim(string(value.Raw), `"`), `""`)))
	}
	if values != nil {
		parts = append(parts, "One of "+strings.Join(values, ", ")+".")
	}
	parts = append(parts,
		bounds("Value", s.Minimum, s.Maximum), bounds("Length", s.MinLength, s.MaxLength),
		bounds("Items", s.MinItems, s.MaxItems), bounds("Entries", s.MinProperties, s.MaxProperties))
	if s.Pattern != "" && !isQuantity(s) && s.Format != "date-time" {
		parts = append(parts, "Pattern "+code(s.Pattern)+".")
	}
	if len(s.XListMapKeys) > 0 {
		parts = append(parts, "Keyed by "+code(strings.Join(s.XListMapKeys, "`, `"))+".")
	}
	if ptr.Deref(s.XListType, "") == "set" {
		parts = append(parts, "No duplicates.")
	}
	if s.Items != nil {
		if each := strings.TrimSpace(limits(*s.Items.Schema)); each != "" {
			parts = append(parts, "Each item: "+each)
		}
	}
	return strings.Join(parts, " ")
}

func bounds[T int64 | float64](what string, low, high *T) string {
	// The limits of int32 say no more than the type does.
	show := func(bound *T) string {
		if bound == nil || math.Abs(float64(*bound)) >= math.MaxInt32 {
			return ""
		}
		return strconv.FormatFloat(float64(*bound), 'f', -1, 64)
	}
	switch from, to := show(low), show(high); {
	case from != "" && to != "":
		return fmt.Sprintf("%s: %s to %s.", what, from, to)
	case from != "":
		return fmt.Sprintf("%s: at least %s.", what, from)
	case to != "":
		return fmt.Sprintf("%s: at most %s.", what, to)
	}
	return ""
}
