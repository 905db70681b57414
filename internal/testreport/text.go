package testreport

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/celsyntax"
	"github.com/fleetgate/fleetgate/internal/terminal"
)

// WriteFile prints the results of one file as go test prints a package's.
func WriteFile(w io.Writer, path string, results []suite.Result, verbose bool) error {
	var text strings.Builder
	var elapsed time.Duration
	for _, result := range results {
		elapsed += result.Elapsed
		if failed(result) {
			fmt.Fprintf(&text, "--- FAIL: %s (%.2fs)\n", terminal.Escape(result.Name), result.Elapsed.Seconds())
			for line := range strings.SplitSeq(result.Err.Error(), "\n") {
				fmt.Fprintf(&text, "    %s\n", terminal.Escape(line))
			}
		} else if verbose {
			fmt.Fprintf(&text, "--- PASS: %s (%.2fs)\n", terminal.Escape(result.Name), result.Elapsed.Seconds())
		}
	}
	verdict := "ok  "
	if slices.ContainsFunc(results, failed) {
		verdict = "FAIL"
	}
	fmt.Fprintf(&text, "%s\t%s\t%s\t%.3fs\n", verdict, terminal.Escape(path), plural(len(results), "case"), elapsed.Seconds())
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteText prints what follows the files: coverage, mutants and the verdict.
// Unless it is verbose, it lists only the rules and mutants that need work.
func (r Report) WriteText(w io.Writer, verbose bool) error {
	var text strings.Builder
	s := r.summary()
	if r.Coverage != nil {
		r.coverageTable(&text, verbose)
		r.mutantList(&text, verbose)
		fmt.Fprintf(&text, "\ncoverage: %s", s.Coverage)
		if r.belowMinimum() {
			fmt.Fprintf(&text, ", below the minimum of %g%%", r.MinCoverage)
		}
		text.WriteString("\n")
	}
	if r.Mutation != nil {
		fmt.Fprintf(&text, "mutants: %s", s.Mutants)
		if unlisted := count(r.Mutation.Mutants, func(m suite.Mutant) bool { return m.Survived() && !m.Rule.Covered() }); unlisted > 0 && !verbose {
			fmt.Fprintf(&text, " (%d in rules that are not covered; -v lists those)", unlisted)
		}
		text.WriteString("\n")
	}
	verdict := "FAIL"
	if r.OK() {
		verdict = "PASS"
	}
	fmt.Fprintf(&text, "%s: %s passed, %d failed", verdict, plural(s.Passed, "case"), s.Failed)
	if r.belowMinimum() {
		text.WriteString("; coverage is too low")
	}
	if s.Mutants != nil && s.Mutants.Survived > 0 {
		fmt.Fprintf(&text, "; %s survived", plural(s.Mutants.Survived, "mutant"))
	}
	if s.Mutants != nil && s.Mutants.StaleExcuses > 0 {
		fmt.Fprintf(&text, "; %s", plural(s.Mutants.StaleExcuses, "stale excuse"))
	}
	text.WriteString("\n")
	_, err := io.WriteString(w, text.String())
	return err
}

func (r Report) coverageTable(text *strings.Builder, verbose bool) {
	rules := slices.DeleteFunc(slices.Clone(r.Coverage.Rules), func(rule *suite.Rule) bool { return rule.Covered() && !verbose })
	if len(rules) == 0 {
		return
	}
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nPASSED\tREFUSED\tWHERE\tMESSAGE")
	for _, rule := range rules {
		fmt.Fprintf(table, "%d\t%d\t%s\t%s\n", len(rule.Passed), len(rule.Refused), terminal.Escape(where(rule)), terminal.Escape(rule.Message))
	}
	_ = table.Flush()
}

func (r Report) mutantList(text *strings.Builder, verbose bool) {
	if r.Mutation == nil {
		return
	}
	var last *suite.Rule
	for _, m := range r.Mutation.Mutants {
		// The table has already said that a rule which never refuses lacks cases.
		if !verbose && (!m.Survived() || !m.Rule.Covered()) || m.KilledBy != nil {
			continue
		}
		if m.Rule != last {
			last = m.Rule
			fmt.Fprintf(text, "\n%s: %s\n    %s\n", terminal.Escape(where(m.Rule)), terminal.Escape(m.Rule.Message), terminal.Escape(celsyntax.Normalize(m.Rule.Expression)))
		}
		if m.Excuse != nil {
			fmt.Fprintf(text, "--- EXCUSED: %s\n    %s\n", terminal.Escape(m.Change), terminal.Escape(m.Excuse.Reason))
		} else {
			fmt.Fprintf(text, "--- SURVIVED: %s\n    %s\n", terminal.Escape(m.Change), terminal.Escape(m.Expression))
		}
	}
	for _, excuse := range r.Mutation.Stale {
		fmt.Fprintf(text, "\n--- STALE: %s\n", terminal.Escape(stale(excuse)))
	}
}
