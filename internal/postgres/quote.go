package postgres

import (
	"strings"

	"github.com/jackc/pgx/v5"
)

func identifier(name string) string {
	return pgx.Identifier{name}.Sanitize()
}

// literal quotes text for the statements that take no parameters. It reads the
// same under either setting of standard_conforming_strings.
func literal(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}
