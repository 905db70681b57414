package webhooks

import (
	"context"
	"fmt"

	"github.com/fleetgate/fleetgate/internal/gather"
)

// Enforcement says what becomes of a write that the webhook finds wrong. It is a flag value too.
type Enforcement string

// The modes. CRD rules, admission policies and bucket ownership deny under both.
const (
	Deny Enforcement = "Deny"
	Warn Enforcement = "Warn"
)

// LabelEnforcement on a namespace sets the mode for its objects.
const LabelEnforcement = "fleetgate.io/enforcement"

func (e *Enforcement) String() string { return string(*e) }

// Type names the values in a command's help.
func (*Enforcement) Type() string { return "Deny|Warn" }

// Set parses a mode.
func (e *Enforcement) Set(text string) error {
	if mode := Enforcement(text); mode != Deny && mode != Warn {
		return fmt.Errorf("enforcement must be Deny or Warn, not %q", text)
	}
	*e = Enforcement(text)
	return nil
}

// enforcementIn reads live, because only a write that may be denied needs its mode.
func (g *Gate) enforcementIn(ctx context.Context, namespace string) (Enforcement, error) {
	mode := g.options.Enforcement
	found, err := gather.Namespace(ctx, g.live(), namespace)
	if found != nil {
		// A label that names no mode leaves the default in force.
		_ = mode.Set(found.Labels[LabelEnforcement])
	}
	return mode, err
}
