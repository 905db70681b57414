package suite

import (
	"maps"
	"reflect"
	"slices"
)

// maxMoves bounds the writes that are tried from one state.
const maxMoves = 100_000

// fieldTree holds the values of an exploration at its leaves. nil stands for absence.
type fieldTree struct {
	name     string
	values   []any
	children []*fieldTree
}

// add reports false if the path lies above or below one that is there.
func (t *fieldTree) add(path []string, values []any) bool {
	if t.values != nil || len(path) == 0 && t.children != nil {
		return false
	}
	if len(path) == 0 {
		t.values = values
		return true
	}
	at := slices.IndexFunc(t.children, func(child *fieldTree) bool { return child.name == path[0] })
	if at < 0 {
		at, t.children = len(t.children), append(t.children, &fieldTree{name: path[0]})
	}
	return t.children[at].add(path[1:], values)
}

// removable reports whether every field below may be absent, and so their parent too.
func (t *fieldTree) removable() bool {
	if t.children == nil {
		return slices.ContainsFunc(t.values, func(value any) bool { return value == nil })
	}
	return t.name != "" && t.name != "metadata" && !slices.ContainsFunc(t.children, func(child *fieldTree) bool { return !child.removable() })
}

func (t *fieldTree) combinations() int {
	if t.children == nil {
		return len(t.values)
	}
	n := 1
	for _, child := range t.children {
		n = min(n*child.combinations(), maxMoves+1)
	}
	if t.removable() {
		n++
	}
	return n
}

// variants returns every value that the tree can make of the current one. They share what they leave alone.
func (t *fieldTree) variants(current any) []any {
	if t.children == nil {
		return t.values
	}
	fields, _ := current.(map[string]any)
	partial := []map[string]any{fields}
	for _, child := range t.children {
		var extended []map[string]any
		values := child.variants(fields[child.name])
		for _, base := range partial {
			for _, value := range values {
				variant := make(map[string]any, len(base)+1)
				maps.Copy(variant, base)
				if variant[child.name] = value; value == nil {
					delete(variant, child.name)
				}
				extended = append(extended, variant)
			}
		}
		partial = extended
	}
	var all []any
	if t.removable() {
		all = append(all, nil)
	}
	for _, variant := range partial {
		all = append(all, variant)
	}
	return all
}

// unreached lists the values that none of the objects has.
func (t *fieldTree) unreached(path string, objects []any) []string {
	var missing []string
	for _, value := range t.values {
		if !slices.ContainsFunc(objects, func(object any) bool { return len(lacks("", object, value)) == 0 }) {
			missing = append(missing, path[1:]+": "+compact(value))
		}
	}
	for _, child := range t.children {
		below := make([]any, len(objects))
		for i, object := range objects {
			fields, _ := object.(map[string]any)
			below[i] = fields[child.name]
		}
		missing = append(missing, child.unreached(path+"."+child.name, below)...)
	}
	return missing
}

// move is one write that is tried from a state.
type move struct {
	subresource string
	object      map[string]any
}

// moves lists the writes from one object. With a status subresource, a write
// changes either the status or the rest.
func (t *fieldTree) moves(object map[string]any, hasStatus bool) []move {
	parts := map[string]*fieldTree{"": {}, "status": {}}
	for _, child := range t.children {
		part := parts[""]
		if hasStatus && child.name == "status" {
			part = parts["status"]
		}
		part.children = append(part.children, child)
	}
	var moves []move
	for _, subresource := range []string{"", "status"} {
		for _, variant := range parts[subresource].variants(object) {
			if content, ok := variant.(map[string]any); ok {
				moves = append(moves, move{subresource, content})
			}
		}
	}
	return moves
}

// difference returns the merge patch that turns before into after.
func difference(before, after map[string]any) map[string]any {
	patch := map[string]any{}
	for key := range before {
		if _, kept := after[key]; !kept {
			patch[key] = nil
		}
	}
	for key, value := range after {
		was, wasMap := before[key].(map[string]any)
		is, isMap := value.(map[string]any)
		switch {
		case reflect.DeepEqual(before[key], value):
		case wasMap && isMap:
			patch[key] = difference(was, is)
		default:
			patch[key] = value
		}
	}
	return patch
}
