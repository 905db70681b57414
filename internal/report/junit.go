package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type (
	junitSuite struct {
		XMLName  xml.Name    `xml:"testsuite"`
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Failure *junitOutcome `xml:"failure"`
		Skipped *junitOutcome `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitOutcome struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// A junitWriter holds every case until the end, because the counts come first.
type junitWriter struct {
	out   io.Writer
	cases []junitCase
}

func (w *junitWriter) Write(r Result) error {
	// A name may be a slice of its whole document, which must not be kept alive.
	c := junitCase{Name: strings.Clone(cmp.Or(r.subject(), fmt.Sprint("line ", r.Line))), Class: cmp.Or(r.File, r.APIVersion)}
	for _, p := range r.Problems {
		line := printable(r.describe(p))
		if r.File != "" {
			line = place(r, p) + ": " + line
		}
		if p.Severity == Warning {
			c.Output += "warning: " + line + "\n"
			continue
		}
		c.Failure = cmp.Or(c.Failure, &junitOutcome{Message: printable(r.describe(p))})
		c.Failure.Text += line + "\n"
	}
	if r.Verdict == Skipped {
		c.Skipped = &junitOutcome{Message: printable(strings.Join(r.NotRun, "; "))}
	}
	w.cases = append(w.cases, c)
	return nil
}

func (w *junitWriter) Close(s Summary) error {
	data, err := xml.MarshalIndent(junitSuite{Name: "fleetgate", Tests: len(w.cases), Failures: s.Refused, Skipped: s.Skipped, Cases: w.cases}, "  ", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.out, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, data)
	return err
}
