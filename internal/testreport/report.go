// Package testreport prints the results of rule cases, their coverage and
// their mutants as text, JSON, JUnit and HTML.
package testreport

import (
	"fmt"
	"slices"

	"github.com/fleetgate/fleetgate/cel/suite"
)

// Report is one run of fleetgate test.
type Report struct {
	Results []suite.Result
	// Coverage and Mutation are nil unless they were asked for.
	Coverage *suite.Coverage
	Mutation *suite.Mutation
	// MinCoverage is the percentage of rules that must be covered.
	MinCoverage float64
}

type summary struct {
	Passed   int              `json:"passed"`
	Failed   int              `json:"failed"`
	Coverage *coverageSummary `json:"coverage,omitempty"`
	Mutants  *mutantSummary   `json:"mutants,omitempty"`
}

type coverageSummary struct {
	Rules   int     `json:"rules"`
	Covered int     `json:"covered"`
	Percent float64 `json:"percent"`
}

func (s coverageSummary) String() string {
	return fmt.Sprintf("%d of %s seen both passing and refusing (%.1f%%)", s.Covered, plural(s.Rules, "rule"), s.Percent)
}

type mutantSummary struct {
	Killed       int `json:"killed"`
	Excused      int `json:"excused"`
	Survived     int `json:"survived"`
	StaleExcuses int `json:"staleExcuses"`
}

func (s mutantSummary) String() string {
	return fmt.Sprintf("%d killed, %d excused, %d survived", s.Killed, s.Excused, s.Survived)
}

func (r Report) summary() summary {
	s := summary{Failed: count(r.Results, failed)}
	s.Passed = len(r.Results) - s.Failed
	if r.Coverage != nil {
		s.Coverage = &coverageSummary{Rules: len(r.Coverage.Rules), Covered: count(r.Coverage.Rules, (*suite.Rule).Covered)}
		s.Coverage.Percent = float64(1000*s.Coverage.Covered/max(s.Coverage.Rules, 1)) / 10
	}
	if r.Mutation != nil {
		s.Mutants = &mutantSummary{
			Excused:      count(r.Mutation.Mutants, func(m suite.Mutant) bool { return m.Excuse != nil }),
			Survived:     count(r.Mutation.Mutants, suite.Mutant.Survived),
			StaleExcuses: len(r.Mutation.Stale),
		}
		s.Mutants.Killed = len(r.Mutation.Mutants) - s.Mutants.Excused - s.Mutants.Survived
	}
	return s
}

// OK reports whether every case passed, enough rules are covered, and no mutant survived.
func (r Report) OK() bool {
	s := r.summary()
	return s.Failed == 0 && !r.belowMinimum() && (s.Mutants == nil || s.Mutants.Survived+s.Mutants.StaleExcuses == 0)
}

func (r Report) belowMinimum() bool {
	return r.Coverage != nil && r.summary().Coverage.Percent < r.MinCoverage
}

func (r Report) mutantsOf(rule *suite.Rule) []suite.Mutant {
	if r.Mutation == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Mutation.Mutants), func(m suite.Mutant) bool { return m.Rule != rule })
}

func failed(result suite.Result) bool { return result.Err != nil }

// where names a rule's first place, and counts the others.
func where(rule *suite.Rule) string {
	places := rule.Places()
	if len(places) == 1 {
		return places[0]
	}
	return fmt.Sprintf("%s (+%d)", places[0], len(places)-1)
}

// gap says what no case has seen a rule do.
func gap(rule *suite.Rule) string {
	switch {
	case rule.Covered():
		return ""
	case len(rule.Passed) > 0:
		return "never refuses"
	case len(rule.Refused) > 0:
		return "never passes"
	default:
		return "never runs"
	}
}

func stale(excuse *suite.Excuse) string {
	return fmt.Sprintf("%s: no surviving mutant of %q is %q; remove the excuse", excuse.Position, excuse.Rule, excuse.Change)
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
