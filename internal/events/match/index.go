// Package match decides which declarations an Event matches, which primaries
// it reaches, and what they are told. It does no I/O.
package match

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

// Index finds the declarations whose fields an Event matches, without looking
// at the others. It is a tree that branches on the rarest constraint of each
// declaration first, so that most Events get no further than the root.
type Index[T any] struct {
	// entries are compared one by one with each Event that gets this far.
	entries  []entry[T]
	branches []branch[T]
}

type entry[T any] struct {
	// unchecked holds the constraints that the path to the entry has not covered.
	unchecked []constraint
	value     T
}

type constraint struct {
	field int
	want  string
}

type branch[T any] struct {
	field    int
	children map[string]*Index[T]
}

// NewIndex indexes each value under its declaration.
func NewIndex[T any](values []T, declarationOf func(T) *v1alpha1.EventDeclaration) *Index[T] {
	entries := make([]entry[T], len(values))
	uses := map[constraint]int{}
	for i, value := range values {
		entries[i].value = value
		for field, want := range wanted(declarationOf(value)) {
			if want != "" {
				c := constraint{field, want}
				entries[i].unchecked = append(entries[i].unchecked, c)
				uses[c]++
			}
		}
	}
	for _, e := range entries {
		slices.SortStableFunc(e.unchecked, func(a, b constraint) int { return uses[a] - uses[b] })
	}
	return grow(entries)
}

func grow[T any](entries []entry[T]) *Index[T] {
	node := &Index[T]{}
	groups := map[constraint][]entry[T]{}
	for _, e := range entries {
		if len(entries) == 1 || len(e.unchecked) == 0 {
			node.entries = append(node.entries, e)
		} else {
			groups[e.unchecked[0]] = append(groups[e.unchecked[0]], entry[T]{e.unchecked[1:], e.value})
		}
	}
	for c, group := range groups {
		i := slices.IndexFunc(node.branches, func(b branch[T]) bool { return b.field == c.field })
		if i < 0 {
			i = len(node.branches)
			node.branches = append(node.branches, branch[T]{c.field, map[string]*Index[T]{}})
		}
		node.branches[i].children[c.want] = grow(group)
	}
	return node
}

// Match returns the value of each declaration whose fields the event matches,
// in no particular order. Triggers judges what happened to the event.
func (x *Index[T]) Match(event *eventsv1.Event) []T {
	have := actual(event)
	return x.collect(&have, nil)
}

func (x *Index[T]) collect(have *fields, found []T) []T {
	for _, e := range x.entries {
		if !slices.ContainsFunc(e.unchecked, func(c constraint) bool { return have[c.field] != c.want }) {
			found = append(found, e.value)
		}
	}
	for _, b := range x.branches {
		if child := b.children[have[b.field]]; child != nil {
			found = child.collect(have, found)
		}
	}
	return found
}

// Triggers reports whether the declaration asks for this kind of change.
func Triggers(declaration *v1alpha1.EventDeclaration, change v1alpha1.Lifecycle) bool {
	on := declaration.On
	if len(on) == 0 {
		on = declaration.UnquotedOn
	}
	return len(on) == 0 || slices.Contains(on, change)
}

// fields are the strings that take part in matching. Those that tend to be
// selective come first, which decides between constraints that are equally rare.
type fields [14]string

func wanted(d *v1alpha1.EventDeclaration) fields {
	regarding := ptr.Deref(d.Regarding, v1alpha1.ManagedResource{})
	related := ptr.Deref(d.Related, v1alpha1.ManagedResource{})
	return fields{
		d.Reason, regarding.Name, related.Name, d.ReportingInstance, d.ReportingController, d.Action,
		string(d.Namespace), string(regarding.Namespace), string(related.Namespace),
		regarding.Kind, related.Kind, regarding.APIVersion, related.APIVersion, d.Type,
	}
}

func actual(e *eventsv1.Event) fields {
	related := ptr.Deref(e.Related, corev1.ObjectReference{})
	return fields{
		e.Reason, e.Regarding.Name, related.Name, reportingInstance(e), reportingController(e), e.Action,
		e.Namespace, e.Regarding.Namespace, related.Namespace,
		e.Regarding.Kind, related.Kind, e.Regarding.APIVersion, related.APIVersion, e.Type,
	}
}

// An Event written through the core v1 API may name its reporter only in source.

func reportingController(e *eventsv1.Event) string {
	return cmp.Or(e.ReportingController, e.DeprecatedSource.Component)
}

func reportingInstance(e *eventsv1.Event) string {
	return cmp.Or(e.ReportingInstance, e.DeprecatedSource.Host)
}
