// Package report writes verdicts on objects, for people and for CI systems.
package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// A Verdict is what the cluster would do with an object.
type Verdict string

// The verdicts. What is skipped was not judged.
const (
	Admitted Verdict = "admitted"
	Refused  Verdict = "refused"
	Skipped  Verdict = "skipped"
)

// A Severity says whether a problem refuses its object.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Result is the verdict on one object. One from a live cluster has no file.
type Result struct {
	File       string    `json:"file"`
	Line       int       `json:"line"`
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Namespace  string    `json:"namespace"`
	Name       string    `json:"name"`
	Operation  string    `json:"operation,omitempty"`
	Verdict    Verdict   `json:"verdict"`
	Problems   []Problem `json:"problems"`
	// NotRun names each check that was left out, and why.
	NotRun []string `json:"notRun,omitempty"`
}

// A Problem is one error or warning.
type Problem struct {
	Severity Severity `json:"severity"`
	Field    string   `json:"field"`
	Message  string   `json:"message"`
	Line     int      `json:"line"`

	// Stage is the step of admission that found it.
	Stage string `json:"-"`
	// Column counts from 1, and is 0 if unknown. Source is the text of the line.
	Column int    `json:"-"`
	Source string `json:"-"`
}

// A Summary ends a report.
type Summary struct {
	Admitted int `json:"admitted"`
	Refused  int `json:"refused"`
	Skipped  int `json:"skipped"`
}

// Count adds a result.
func (s *Summary) Count(r Result) {
	switch r.Verdict {
	case Admitted:
		s.Admitted++
	case Refused:
		s.Refused++
	case Skipped:
		s.Skipped++
	}
}

func (s Summary) String() string {
	return fmt.Sprintf("%d admitted, %d refused, %d skipped", s.Admitted, s.Refused, s.Skipped)
}

// A Writer writes results as they come. The report is whole once Close returns.
type Writer interface {
	Write(Result) error
	Close(Summary) error
}

// Formats are the names that [New] takes.
var Formats = []string{"text", "json", "sarif", "junit", "github"}

// Options adjust a report.
type Options struct {
	Colour bool
	// Version is that of the program.
	Version string
}

// New returns a writer of one of the [Formats].
func New(format string, out io.Writer, options Options) (Writer, error) {
	switch format {
	case "text":
		return &textWriter{out: out, colour: options.Colour}, nil
	case "json":
		return newJSONWriter(out), nil
	case "sarif":
		return newSARIFWriter(out, options.Version), nil
	case "junit":
		return &junitWriter{out: out}, nil
	case "github":
		return &githubWriter{out: out}, nil
	}
	return nil, fmt.Errorf("unknown output format %q; choose from %s", format, strings.Join(Formats, ", "))
}

// subject names the object, or nothing for a broken document.
func (r Result) subject() string {
	name := r.Name
	if r.Namespace != "" {
		name = r.Namespace + "/" + name
	}
	subject := strings.TrimSpace(r.Kind + " " + name)
	if r.Operation == "delete" {
		subject += " (removed)"
	}
	return subject
}

// describe words a problem as one line that stands alone.
func (r Result) describe(p Problem) string {
	var parts []string
	if subject := r.subject(); subject != "" {
		parts = append(parts, subject)
	}
	if p.Field != "" && !strings.Contains(p.Message, "field "+strconv.Quote(p.Field)) && !strings.HasPrefix(p.Message, p.Field) {
		parts = append(parts, p.Field)
	}
	return strings.Join(append(parts, p.Message), ": ")
}

// printable spells out what a terminal or a log would act on, line breaks included.
func printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
