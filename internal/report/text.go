package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Terminal colours.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

type textWriter struct {
	out    io.Writer
	colour bool
	notRun omissions
}

func (w *textWriter) paint(colour, text string) string {
	if !w.colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (w *textWriter) Write(r Result) error {
	w.notRun.add(r)
	if len(r.Problems) == 0 {
		return nil
	}
	var b strings.Builder
	for _, p := range r.Problems {
		colour := red
		if p.Severity == Warning {
			colour = yellow
		}
		if r.File != "" {
			b.WriteString(w.paint(bold, place(r, p)+":") + " ")
		}
		fmt.Fprintf(&b, "%s %s\n", w.paint(colour, string(p.Severity)+":"), printable(r.describe(p)))
		if p.Source == "" {
			continue
		}
		fmt.Fprintf(&b, "%s %s\n", w.paint(faint, fmt.Sprintf("%5d |", p.Line)), printable(p.Source))
		if source := []rune(p.Source); p.Column > 0 && p.Column <= len(source) {
			indent := len([]rune(printable(string(source[:p.Column-1]))))
			fmt.Fprintf(&b, "%s %*s%s\n", w.paint(faint, fmt.Sprintf("%*s |", max(5, len(strconv.Itoa(p.Line))), "")), indent, "", w.paint(colour, "^"))
		}
	}
	_, err := io.WriteString(w.out, b.String())
	return err
}

func place(r Result, p Problem) string {
	text := printable(r.File) + ":" + strconv.Itoa(p.Line)
	if p.Column > 0 {
		text += ":" + strconv.Itoa(p.Column)
	}
	return text
}

func (w *textWriter) Close(s Summary) error {
	var b strings.Builder
	for _, line := range w.notRun.lines() {
		b.WriteString(w.paint(faint, printable(line)) + "\n")
	}
	colour := green
	if s.Refused > 0 {
		colour = red
	}
	_, err := io.WriteString(w.out, b.String()+w.paint(colour, s.String())+"\n")
	return err
}
