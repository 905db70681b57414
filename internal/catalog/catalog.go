// Package catalog lists every rule of fleetgate, from the sources that enforce them.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fleetgate/fleetgate/internal/spelling"
)

// Entry is one rule. A rule on a shared type is one entry with several places.
type Entry struct {
	// Rung is 1 for CEL in a CRD, 2 for an admission policy and 3 for the webhook.
	Rung int `json:"rung"`
	// Policy is set on rung 2. Reason and Warns are set on rung 3, whose Message says when the rule reports.
	Policy     string  `json:"policy,omitempty"`
	Reason     string  `json:"reason,omitempty"`
	Warns      bool    `json:"warns,omitempty"`
	Message    string  `json:"message"`
	Expression string  `json:"expression,omitempty"`
	Places     []Place `json:"places"`
}

// Place is where a rule reports. Field is empty for the object as a whole.
type Place struct {
	Kind  string `json:"kind"`
	Field string `json:"field,omitempty"`
}

// Summary is the message, after the webhook's reason if it has one.
func (e Entry) Summary() string {
	switch {
	case e.Warns:
		return e.Reason + " (warning): " + e.Message
	case e.Reason != "":
		return e.Reason + ": " + e.Message
	}
	return e.Message
}

// Kinds returns the kinds that have the rule, sorted.
func (e Entry) Kinds() []string { return e.distinct(func(p Place) string { return p.Kind }) }

// Fields returns the rule's fields, the shortest first.
func (e Entry) Fields() []string {
	fields := e.distinct(func(p Place) string { return p.Field })
	slices.SortStableFunc(fields, func(a, b string) int { return len(a) - len(b) })
	return fields
}

func (e Entry) distinct(part func(Place) string) []string {
	var all []string
	for _, place := range e.Places {
		all = append(all, part(place))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// List returns the rules of the named kinds, or of all, by rung.
func List(kinds ...string) ([]Entry, error) {
	entries, err := collect()
	if err != nil || len(kinds) == 0 {
		return entries, err
	}
	var all Entry
	for i, entry := range entries {
		all.Places = append(all.Places, entry.Places...)
		entries[i].Places = slices.DeleteFunc(entry.Places, func(p Place) bool { return !containsFold(kinds, p.Kind) })
	}
	for _, kind := range kinds {
		if !containsFold(all.Kinds(), kind) {
			problem := fmt.Sprintf("no rule is about the kind %q", kind)
			if closest := spelling.Closest(kind, all.Kinds()); closest != "" {
				problem += "; did you mean " + closest + "?"
			}
			return nil, errors.New(problem)
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return len(e.Places) == 0 }), nil
}

func containsFold(list []string, word string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, word) })
}

// WriteText prints the rules under each kind that has them.
func WriteText(w io.Writer, entries []Entry) error {
	var all Entry
	for _, entry := range entries {
		all.Places = append(all.Places, entry.Places...)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KIND\tRUNG\tFIELD\tMESSAGE")
	for _, kind := range all.Kinds() {
		for _, entry := range entries {
			entry.Places = slices.DeleteFunc(slices.Clone(entry.Places), func(p Place) bool { return p.Kind != kind })
			fields := entry.Fields()
			if len(fields) == 0 {
				continue
			}
			field := cmp.Or(fields[0], "-")
			if len(fields) > 1 {
				field += fmt.Sprintf(" (+%d)", len(fields)-1)
			}
			fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", kind, entry.Rung, field, entry.Summary())
		}
	}
	return table.Flush()
}
