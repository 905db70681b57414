package crddiff

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/internal/celsyntax"
)

type props = apiextensionsv1.JSONSchemaProps

func (p place) child(step string) place {
	p.Field = strings.TrimPrefix(p.Field+step, ".")
	return p
}

func (p place) schema(before, after *props) {
	if typeOf(before) != typeOf(after) {
		p.changed("the type", typeOf(before), typeOf(after))
		return
	}
	p.changed("the list type", ptr.Deref(before.XListType, "atomic"), ptr.Deref(after.XListType, "atomic"))
	p.changed("the list key", strings.Join(before.XListMapKeys, ","), strings.Join(after.XListMapKeys, ","))
	p.changed("the map type", ptr.Deref(before.XMapType, "granular"), ptr.Deref(after.XMapType, "granular"))
	p.changed("the default", canonical(before.Default), canonical(after.Default))
	p.values(before, after)
	p.bounds(before, after)
	p.rules(before.XValidations, after.XValidations)
	p.children(before, after)
}

func typeOf(s *props) string {
	if s.XIntOrString {
		return "integer or string"
	}
	return cmp.Or(s.Type, "any")
}

func canonical(value *apiextensionsv1.JSON) string {
	if value == nil {
		return ""
	}
	decoder := json.NewDecoder(strings.NewReader(string(value.Raw)))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return string(value.Raw)
	}
	text, err := json.Marshal(decoded)
	if err != nil {
		return string(value.Raw)
	}
	return string(text)
}

func (p place) values(before, after *props) {
	// Whether one pattern admits all that another does is left to the reader.
	if after.Pattern != "" {
		p.changed("the pattern", before.Pattern, after.Pattern)
	}
	if after.Format != "" {
		p.changed("the format", before.Format, after.Format)
	}
	if before.Nullable && !after.Nullable {
		p.report("null is no longer allowed")
	}
	if !before.XEmbeddedResource && after.XEmbeddedResource {
		p.report("the value must now be a Kubernetes object")
	}
	if len(before.Enum) == 0 && len(after.Enum) > 0 {
		p.report("the value is now limited to an enum")
	}
	for _, value := range before.Enum {
		same := func(other apiextensionsv1.JSON) bool { return canonical(&value) == canonical(&other) }
		if len(after.Enum) > 0 && !slices.ContainsFunc(after.Enum, same) {
			p.report("the value %s is no longer allowed", canonical(&value))
		}
	}
	for _, junctor := range []struct {
		name          string
		before, after any
	}{
		{"allOf", before.AllOf, after.AllOf},
		{"anyOf", before.AnyOf, after.AnyOf},
		{"oneOf", before.OneOf, after.OneOf},
		{"not", before.Not, after.Not},
	} {
		if !reflect.ValueOf(junctor.after).IsNil() && !reflect.DeepEqual(junctor.before, junctor.after) {
			p.report("%s is new or changed", junctor.name)
		}
	}
}

func (p place) bounds(before, after *props) {
	upper(p, "maximum", before.Maximum, after.Maximum)
	upper(p, "maxLength", before.MaxLength, after.MaxLength)
	upper(p, "maxItems", before.MaxItems, after.MaxItems)
	upper(p, "maxProperties", before.MaxProperties, after.MaxProperties)
	lower(p, "minimum", before.Minimum, after.Minimum)
	zero := ptr.To[int64](0)
	lower(p, "minLength", cmp.Or(before.MinLength, zero), after.MinLength)
	lower(p, "minItems", cmp.Or(before.MinItems, zero), after.MinItems)
	lower(p, "minProperties", cmp.Or(before.MinProperties, zero), after.MinProperties)
	if after.ExclusiveMaximum && !before.ExclusiveMaximum && ptr.Equal(before.Maximum, after.Maximum) {
		p.report("the maximum is now exclusive")
	}
	if after.ExclusiveMinimum && !before.ExclusiveMinimum && ptr.Equal(before.Minimum, after.Minimum) {
		p.report("the minimum is now exclusive")
	}
	if after.MultipleOf != nil && (before.MultipleOf == nil || math.Mod(*before.MultipleOf, *after.MultipleOf) != 0) {
		p.report("the value must now be a multiple of %v", *after.MultipleOf)
	}
}

func upper[T int64 | float64](p place, name string, before, after *T) {
	if after != nil && (before == nil || *after < *before) {
		tightened(p, name, before, *after)
	}
}

func lower[T int64 | float64](p place, name string, before, after *T) {
	if after != nil && (before == nil || *after > *before) {
		tightened(p, name, before, *after)
	}
}

func tightened[T int64 | float64](p place, name string, before *T, after T) {
	if before == nil {
		p.report("%s %v is new", name, after)
	} else {
		p.report("%s tightens from %v to %v", name, *before, after)
	}
}

func (p place) rules(before, after apiextensionsv1.ValidationRules) {
	for _, rule := range after {
		expression := celsyntax.Normalize(rule.Rule)
		if slices.ContainsFunc(before, func(old apiextensionsv1.ValidationRule) bool {
			return ptr.Deref(old.OptionalOldSelf, false) == ptr.Deref(rule.OptionalOldSelf, false) &&
				(old.Rule == rule.Rule || celsyntax.Normalize(old.Rule) == expression)
		}) {
			continue
		}
		if rule.Message != "" && slices.ContainsFunc(before, func(old apiextensionsv1.ValidationRule) bool { return old.Message == rule.Message }) {
			p.report("the rule %q changes to %s", rule.Message, expression)
		} else {
			p.report("the rule %s is new", expression)
		}
	}
}

func (p place) children(before, after *props) {
	keptUnknown := ptr.Deref(before.XPreserveUnknownFields, false)
	keepsUnknown := ptr.Deref(after.XPreserveUnknownFields, false)
	if keptUnknown && !keepsUnknown {
		p.report("unknown fields are now dropped")
	}
	for _, name := range after.Required {
		// A default fills the field in for stored objects and old clients.
		if !slices.Contains(before.Required, name) && after.Properties[name].Default == nil {
			p.child("." + name).report("the field is now required")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before.Properties)) {
		old := before.Properties[name]
		if current, ok := after.Properties[name]; ok {
			p.child("."+name).schema(&old, &current)
		} else {
			p.child("." + name).report("the field is removed")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after.Properties)) {
		if _, known := before.Properties[name]; !known && keptUnknown {
			p.child("." + name).report("the field could hold anything and now has a schema")
		}
	}
	if before.Items != nil && before.Items.Schema != nil && after.Items != nil && after.Items.Schema != nil {
		p.child("[*]").schema(before.Items.Schema, after.Items.Schema)
	}
	switch was, is := before.AdditionalProperties, after.AdditionalProperties; {
	case was == nil || !was.Allows && was.Schema == nil:
	case is == nil || !is.Allows && is.Schema == nil:
		p.report("the map no longer takes any key")
	case is.Schema != nil:
		p.child("{*}").schema(cmp.Or(was.Schema, &props{}), is.Schema)
	}
}
