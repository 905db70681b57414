package check

import (
	"fmt"
	"regexp"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
)

// A finding is a result in the making. It is admitted until an error is added.
type finding struct {
	report.Result
	document manifest.Document
}

func newFinding(d manifest.Document) *finding {
	f := &finding{Result: report.Result{File: d.File, Line: d.Line, Verdict: report.Admitted}, document: d}
	if o := d.Object; o != nil {
		f.APIVersion, f.Kind, f.Namespace, f.Name = o.GetAPIVersion(), o.GetKind(), o.GetNamespace(), o.GetName()
		if f.Name == "" {
			f.Name = o.GetGenerateName()
		}
	}
	return f
}

func (f *finding) add(severity report.Severity, stage, field, message string) {
	f.addAt(f.document.Locate(field), severity, stage, field, message)
}

func (f *finding) addAt(at manifest.Position, severity report.Severity, stage, field, message string) {
	if severity == report.Error {
		f.Verdict = report.Refused
	}
	f.Problems = append(f.Problems, report.Problem{
		Severity: severity, Stage: stage, Field: field, Message: message, Line: at.Line, Column: at.Column, Source: at.Text,
	})
}

func (f *finding) skip(reason string) {
	if f.Verdict != report.Refused {
		f.Verdict = report.Skipped
	}
	f.NotRun = append(f.NotRun, reason)
}

// warningField matches the path with which a warning may start.
var warningField = regexp.MustCompile(`^((?:spec|metadata|status)(?:[.\[]\S*)?): `)

// take adds the engine's answer.
func (f *finding) take(operation engine.Operation, result engine.Result) {
	f.Operation, f.NotRun = string(operation), append(f.NotRun, result.NotRun...)
	for _, cause := range result.Causes {
		if cause.Suggestion != "" {
			cause.Message += fmt.Sprintf("; did you mean %q?", cause.Suggestion)
		}
		f.add(report.Error, string(result.Stage), cause.Field, cause.Message)
	}
	for _, text := range result.Warnings {
		field := ""
		if match := warningField.FindStringSubmatch(text); match != nil {
			field, text = match[1], text[len(match[0]):]
		}
		f.add(report.Warning, "", field, text)
	}
	if result.Schemaless && f.Verdict != report.Refused {
		f.skip("the schema of " + f.Kind + ", which is built into Kubernetes")
	}
}
