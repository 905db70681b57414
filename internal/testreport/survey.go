package testreport

import (
	"fmt"
	"strings"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/terminal"
)

// Survey sums up an exploration in YAML comments, to stand above its counterexamples.
func Survey(s *suite.Survey) string {
	var text strings.Builder
	line := func(format string, args ...any) {
		fmt.Fprintf(&text, "# %s\n", terminal.Escape(fmt.Sprintf(format, args...)))
	}
	line("%s; %d of %s admitted", plural(s.States, "state"), s.Admitted, plural(s.Tried, "write"))
	for _, violation := range s.Violations {
		line("VIOLATED after %s: %s", plural(violation.Writes(), "write"), violation.Name)
	}
	if s.DeadEnd != nil {
		line("DEAD END after %s: no goal can be reached from %s", plural(s.DeadEnd.Writes(), "write"), plural(s.DeadEnds, "state"))
	}
	if !s.Complete {
		line("INCOMPLETE: stopped at %s, so this proves nothing and dead ends were not sought; raise --max-states", plural(s.States, "state"))
		return text.String()
	}
	for _, value := range s.Unreached {
		line("no state has %s", value)
	}
	switch violations, deadEnds := s.Sought(); {
	case len(s.Violations) > 0 || s.DeadEnd != nil:
	case violations && deadEnds:
		line("PASS: no violation and no dead end with these values")
	case violations:
		line("PASS: no violation with these values; without a goal, dead ends were not sought")
	case deadEnds:
		line("PASS: no dead end with these values; there are no invariants")
	default:
		line("nothing was checked: there are no invariants and no goal")
	}
	return text.String()
}
