package suite

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Sought reports whether the exploration has invariants to violate, and a goal to miss.
func (s *Survey) Sought() (violations, deadEnds bool) {
	return len(s.exploration.invariants) > 0, s.exploration.goal != nil
}

// Counterexamples returns the violations and the dead end as a file of cases,
// or "" if there are none. The cases pass for as long as the rules admit them.
func (s *Survey) Counterexamples() string {
	all := slices.Clone(s.Violations)
	if s.DeadEnd != nil {
		all = append(all, *s.DeadEnd)
	}
	if len(all) == 0 {
		return ""
	}
	// JSON is YAML that no reader can take for another type.
	var text strings.Builder
	x := s.exploration
	if len(x.given) > 0 {
		text.WriteString("given:\n")
	}
	for _, given := range x.given {
		fmt.Fprintf(&text, "  - %s\n", compact(given.Object))
	}
	fmt.Fprintf(&text, "base: %s\n", compact(x.start.Object))
	if x.cleanup != nil {
		fmt.Fprintf(&text, "cleanup: %s\n", compact(x.cleanup))
	}
	text.WriteString("cases:\n")
	for _, c := range all {
		fmt.Fprintf(&text, "  - name: %s\n    steps:\n", compact(c.Name))
		if len(c.steps) == 0 {
			text.WriteString("      - create: {}\n")
		}
		for _, step := range c.steps {
			key := string(Update)
			if step.subresource != "" {
				key = step.subresource
			}
			fmt.Fprintf(&text, "      - %s: %s\n", key, compact(step.patch))
		}
	}
	return text.String()
}

// Mermaid draws the states, those of one label as one, and the admitted writes between them.
func (s *Survey) Mermaid() string {
	var nodes, edges, ends strings.Builder
	ids := map[string]int{}
	for _, state := range s.states {
		if _, drawn := ids[state.label]; !drawn {
			ids[state.label] = len(ids)
			fmt.Fprintf(&nodes, "    state \"%s\" as s%d\n", mermaidText(state.label), ids[state.label])
		}
	}
	drawn := map[[2]int]bool{}
	for _, from := range s.states {
		// A loop is never drawn, so its key is free to mark a goal.
		if id := ids[from.label]; from.goal && !drawn[[2]int{id, id}] {
			drawn[[2]int{id, id}] = true
			fmt.Fprintf(&ends, "    s%d --> [*]\n", id)
		}
		for _, to := range from.next {
			if edge := [2]int{ids[from.label], ids[to.label]}; edge[0] != edge[1] && !drawn[edge] {
				drawn[edge] = true
				fmt.Fprintf(&edges, "    s%d --> s%d\n", edge[0], edge[1])
			}
		}
	}
	heading := "stateDiagram-v2\n"
	if !s.Complete {
		heading += "    %% Incomplete: the search stopped at its limit.\n"
	}
	return heading + nodes.String() + "    [*] --> s0\n" + edges.String() + ends.String()
}

// mermaidText writes as entities whatever Mermaid could read as syntax.
func mermaidText(label string) string {
	if strings.TrimSpace(label) == "" {
		return "(empty)"
	}
	var text strings.Builder
	for _, r := range label {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.=+-/()", r) {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, "#%d;", r)
		}
	}
	return text.String()
}

// describe labels a state by the fields that it has.
func (t *fieldTree) describe(value any) string {
	if t.children == nil {
		if value == nil {
			return ""
		}
		return t.name + "=" + strings.Trim(compact(value), `"`)
	}
	fields, _ := value.(map[string]any)
	var parts []string
	for _, child := range t.children {
		if part := child.describe(fields[child.name]); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}
