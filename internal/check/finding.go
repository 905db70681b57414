package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
	"github.com/fleetgate/fleetgate/internal/spelling"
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

// withoutVerdict words a kind that the engine cannot judge. It returns any other error.
func (f *finding) withoutVerdict(err error) error {
	kind := f.document.Object.GroupVersionKind().GroupKind()
	switch {
	case errors.Is(err, errRefusedCRD):
		f.skip(fmt.Sprintf("%s: its CRD is refused", kind))
		return nil
	case !errors.Is(err, engine.ErrUnknownKind):
		return err
	}
	ours, err := ourCRDs()
	var siblings, groups []string
	for known := range ours {
		if known.Group == kind.Group {
			siblings = append(siblings, known.Kind)
		}
		if known.Kind == kind.Kind {
			groups = append(groups, known.Group)
		}
	}
	slices.Sort(siblings)
	switch {
	case len(groups) > 0 && (len(siblings) > 0 || spelling.Closest(kind.Group, groups) != ""):
		f.refuseKind("apiVersion", kind, groups[0])
	case len(siblings) > 0:
		f.refuseKind("kind", kind, spelling.Closest(kind.Kind, siblings))
	default:
		f.skip(fmt.Sprintf("%s: no CRD defines it; give one with --crds", kind))
	}
	return err
}

func (f *finding) refuseKind(field string, kind schema.GroupKind, meant string) {
	message := fmt.Sprintf("no matches for kind %q in group %q", kind.Kind, kind.Group)
	if meant != "" {
		message += fmt.Sprintf("; did you mean %q?", meant)
	}
	f.add(report.Error, string(engine.Decoding), field, message)
}
