package testreport

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitSuites struct {
	XMLName  xml.Name      `xml:"testsuites"`
	Tests    int           `xml:"tests,attr"`
	Failures int           `xml:"failures,attr"`
	Suites   []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuites) add(c junitCase, failure string) {
	if len(s.Suites) == 0 || s.Suites[len(s.Suites)-1].Name != c.Class {
		s.Suites = append(s.Suites, &junitSuite{Name: c.Class})
	}
	suite := s.Suites[len(s.Suites)-1]
	if failure != "" {
		headline, _, _ := strings.Cut(failure, "\n")
		c.Failure = &junitFailure{headline, failure}
		s.Failures++
		suite.Failures++
	}
	s.Tests++
	suite.Tests++
	suite.Cases = append(suite.Cases, c)
}

// WriteJUnit prints a suite for each file, one for coverage and one for mutants.
func (r Report) WriteJUnit(w io.Writer) error {
	var suites junitSuites
	doc := r.document()
	for _, c := range doc.Cases {
		suites.add(junitCase{Name: c.Name, Class: c.File, File: c.File, Line: c.Line, Time: fmt.Sprintf("%.3f", c.Seconds)}, c.Failure)
	}
	if r.Coverage != nil {
		var failure strings.Builder
		if r.belowMinimum() {
			fmt.Fprint(&failure, doc.Summary.Coverage)
			for _, rule := range doc.Rules {
				if rule.Gap != "" {
					fmt.Fprintf(&failure, "\n%s: %s: %s", rule.Places[0], rule.Message, rule.Gap)
				}
			}
		}
		suites.add(junitCase{Name: fmt.Sprintf("at least %g%% of rules are covered", r.MinCoverage), Class: "coverage"}, failure.String())
	}
	for _, rule := range doc.Rules {
		for _, m := range rule.Mutants {
			failure := ""
			if m.Survived {
				failure = "no case notices " + m.Expression
			}
			suites.add(junitCase{Name: rule.Places[0] + ": " + rule.Message + ": " + m.Change, Class: "mutants"}, failure)
		}
	}
	for _, excuse := range doc.StaleExcuses {
		suites.add(junitCase{Name: excuse, Class: "mutants"}, excuse)
	}

	text, err := xml.MarshalIndent(suites, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
