package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// omissions count the results that each reason for not running a check applies to.
type omissions struct{ counts map[string]int }

const shownOmissions = 20

func (o *omissions) add(r Result) {
	for _, reason := range r.NotRun {
		if o.counts == nil {
			o.counts = map[string]int{}
		}
		o.counts[reason]++
	}
}

// lines puts the most common first.
func (o *omissions) lines() []string {
	reasons := slices.SortedFunc(maps.Keys(o.counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(o.counts[b], o.counts[a]), cmp.Compare(a, b))
	})
	var lines []string
	for i, reason := range reasons {
		if i == shownOmissions {
			return append(lines, fmt.Sprintf("not run: %d more; -o json lists all", len(reasons)-i))
		}
		lines = append(lines, fmt.Sprintf("not run (%d): %s", o.counts[reason], reason))
	}
	return lines
}
