package rulelint

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/fleetgate/fleetgate/internal/terminal"
)

// WriteText prints, for each version, a table of its rules and then what was found.
func WriteText(w io.Writer, reports []Report) error {
	var text strings.Builder
	for i, report := range reports {
		if i > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "%s: cost %d, %s of the budget for all its rules\n",
			terminal.Escape(report.Kind+"."+report.Group+" "+report.Version), report.Cost, share(report.Cost, SchemaBudget))
		if len(report.Rules) > 0 {
			report.writeRules(&text)
		}
		if report.Cost > SchemaBudget {
			text.WriteString("error: the rules together are over budget\n")
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (r Report) writeRules(text *strings.Builder) {
	var findings strings.Builder
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "COST\tBUDGET\tFIELD\tMESSAGE")
	for _, rule := range r.Rules {
		field, name := terminal.Escape(cmp.Or(rule.Field, ".")), terminal.Escape(cmp.Or(rule.Message, rule.Expression))
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", rule.Cost, share(rule.Cost, RuleBudget), field, name)
		for _, err := range rule.Errors {
			// The rest of a compiler's message draws the expression again.
			headline, _, _ := strings.Cut(err, "\n")
			fmt.Fprintf(&findings, "error: %s (%s): %s\n", field, name, terminal.Escape(headline))
		}
		for _, trap := range rule.Traps {
			fmt.Fprintf(&findings, "trap: %s (%s): %s\n", field, name, terminal.Escape(trap))
		}
	}
	_ = table.Flush()
	text.WriteString(findings.String())
}

func share(cost, budget uint64) string {
	switch percent := 100 * float64(cost) / float64(budget); {
	case percent > 9999:
		return ">9999%"
	case percent < 0.1 && cost > 0:
		return "<0.1%"
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}
