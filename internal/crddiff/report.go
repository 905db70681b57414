package crddiff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fleetgate/fleetgate/internal/terminal"
)

const maxAcceptedBytes = 1 << 20

// Without drops the changes that are lines of accepted, as [WriteText] prints them.
func Without(changes []Change, accepted io.Reader) ([]Change, error) {
	decoded := transform.NewReader(accepted, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxAcceptedBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxAcceptedBytes {
		return nil, fmt.Errorf("larger than %d MiB", maxAcceptedBytes>>20)
	}
	lines := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		lines[strings.TrimSpace(line)] = true
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return lines[terminal.Escape(c.String())] }), nil
}

// WriteText prints a line for each change, and how many CRDs were compared.
func WriteText(w io.Writer, changes []Change, compared int) error {
	var text strings.Builder
	for _, change := range changes {
		fmt.Fprintln(&text, terminal.Escape(change.String()))
	}
	fmt.Fprintf(&text, "breaking changes: %d; CRDs compared: %d\n", len(changes), compared)
	_, err := io.WriteString(w, text.String())
	return err
}
