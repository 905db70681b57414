package webhooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/internal/policy"
)

const (
	// The API server cuts longer warnings, and drops all past 4096 characters.
	maxWarnings      = 15
	maxWarningLength = 256

	maxCauses      = 100
	maxCauseLength = 2048
)

func (g *Gate) respond(req admission.Request, d decision) admission.Response {
	warnings := warningTexts(d.warnings)
	if len(d.denials) == 0 {
		g.noteAdmitted(req, d)
		return admission.Allowed("").WithWarnings(warnings...)
	}
	denial := apierrors.NewInvalid(schema.GroupKind{Group: req.Kind.Group, Kind: req.Kind.Kind}, req.Name, causes(d.denials))
	count(req, verdictDenied, d.denials[0].Reason, d.mode)
	g.options.Log.Info("Denied", append(logValues(req), "reason", d.denials[0].Reason, "message", denial.Error())...)
	return refusal(denial).WithWarnings(warnings...)
}

func (g *Gate) noteAdmitted(req admission.Request, d decision) {
	if len(d.warnings) == 0 {
		count(req, verdictAdmitted, "", d.mode)
		return
	}
	// Under Warn, what Deny would refuse is what an administrator is looking for.
	first := d.warnings[max(0, slices.IndexFunc(d.warnings, denies))]
	count(req, verdictWarned, first.Reason, d.mode)
	if d.mode == Warn && denies(first) {
		g.options.Log.Info("Would be denied", append(logValues(req), "reason", first.Reason, "message", cut(first.Message, maxCauseLength))...)
	}
}

// failed answers a request that could not be judged. The API server applies a
// failure policy only to a call that fails, so the answer must do that itself.
func (g *Gate) failed(req admission.Request, h hook, err error) admission.Response {
	values := logValues(req)
	if p, ok := errors.AsType[panicError](err); ok {
		values = append(values, "stack", string(p.stack))
	}
	g.options.Log.Error(err, "Cannot judge the request", values...)
	count(req, verdictError, "", g.options.Enforcement)
	if h.failure == nil {
		return admission.Allowed("").WithWarnings(warningText("fleetgate could not check this write: " + err.Error()))
	}
	return refusal(h.failure(req, err))
}

func refusal(err *apierrors.StatusError) admission.Response {
	return admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Result: &err.ErrStatus}}
}

func logValues(req admission.Request) []any {
	return []any{
		"user", req.UserInfo.Username, "operation", req.Operation, "dryRun", isDryRun(req),
		"kind", req.Kind.Kind, "namespace", req.Namespace, "name", req.Name,
	}
}

func isDryRun(req admission.Request) bool { return req.DryRun != nil && *req.DryRun }

// causes gives one cause for each field, in the order of their first violations.
func causes(violations []policy.Violation) field.ErrorList {
	var errs field.ErrorList
	for i, v := range violations {
		text := cut(v.String(), maxCauseLength)
		switch at := slices.IndexFunc(errs, func(err *field.Error) bool { return err.Field == v.Field }); {
		case i == maxCauses:
			errs[len(errs)-1].Detail += fmt.Sprintf(". And %d more problems", len(violations)-i)
			return errs
		case at >= 0:
			errs[at].Detail += ". " + text
		default:
			errs = append(errs, &field.Error{Type: field.ErrorTypeInvalid, Field: v.Field, BadValue: field.OmitValueType{}, Detail: text})
		}
	}
	return errs
}

func warningTexts(violations []policy.Violation) []string {
	var texts []string
	for i, v := range violations {
		if i == maxWarnings-1 && len(violations) > maxWarnings {
			return append(texts, fmt.Sprintf("and %d more warnings", len(violations)-i))
		}
		text := v.String()
		if v.Field != "" {
			text = v.Field + ": " + text
		}
		texts = append(texts, warningText(text))
	}
	return texts
}

// warningText blanks control characters, for which the API server would drop the warning.
func warningText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, cut(text, maxWarningLength))
}

// cut shortens a text to a number of bytes, without splitting a character.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("...")], "") + "..."
}
