// Package terminal keeps text from a user's files from acting on the terminal.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
)

// Escape returns text on one line, with what is not printable spelt as in Go.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}
