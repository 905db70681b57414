// Package policy holds what the rules in its subpackages have in common. Each
// rule is a pure function from objects to violations, so that the webhook, the
// reconcilers and the offline check all decide alike.
package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fleetgate/fleetgate/internal/spelling"
)

// A Reason classifies a violation. A condition that reports it has the same reason.
type Reason string

// What is wrong is denied.
const (
	NotAllowed        Reason = "NotAllowed"
	SlotConflict      Reason = "SlotConflict"
	MissingInput      Reason = "MissingInput"
	WiringCycle       Reason = "WiringCycle"
	InvalidSchema     Reason = "InvalidSchema"
	InvalidParameters Reason = "InvalidParameters"
	InvalidTemplate   Reason = "InvalidTemplate"
	InvalidSchedule   Reason = "InvalidSchedule"
	BucketReserved    Reason = "BucketReserved"
	DeadlinePassed    Reason = "DeadlinePassed"
)

// What is missing only warns, so that objects apply in any order.
const (
	NoEnvironment              Reason = "NoEnvironment"
	UnknownEnvironment         Reason = "UnknownEnvironment"
	InvalidReference           Reason = "InvalidReference"
	MissingSecret              Reason = "MissingSecret"
	SectionMissing             Reason = "SectionMissing"
	DefaultConflict            Reason = "DefaultConflict"
	OperatorVersionUnsupported Reason = "OperatorVersionUnsupported"
	UnknownNamespace           Reason = "UnknownNamespace"
)

// The rest is advice on an object that is valid as it stands.
const (
	UndeclaredOutput   Reason = "UndeclaredOutput"
	NoSecondaryStorage Reason = "NoSecondaryStorage"
	CannotRun          Reason = "CannotRun"
	NotActedOn         Reason = "NotActedOn"
	InUse              Reason = "InUse"
	UnsafeChange       Reason = "UnsafeChange"
)

// IsAdvice reports whether the reason is neither a denial nor something missing.
func (r Reason) IsAdvice() bool {
	return r == UndeclaredOutput || r == NoSecondaryStorage || r == CannotRun || r == NotActedOn || r == InUse || r == UnsafeChange
}

// Denies reports whether admission refuses a violation of this reason.
func (r Reason) Denies() bool {
	switch r {
	case NotAllowed, SlotConflict, MissingInput, WiringCycle, InvalidSchema, InvalidParameters,
		InvalidTemplate, InvalidSchedule, BucketReserved, DeadlinePassed:
		return true
	default:
		return false
	}
}

// A Violation is one problem of one object.
type Violation struct {
	Reason Reason
	Field  string
	// Message says what is wrong. A condition carries it as it is.
	Message string
	// Hint is the way out, where Message does not imply it.
	Hint string
	// Value tells one wrong value from another, where Message does not show it.
	Value string
}

func (v Violation) String() string {
	if v.Hint == "" {
		return fmt.Sprintf("%s: %s", v.Reason, v.Message)
	}
	return fmt.Sprintf("%s: %s; %s", v.Reason, v.Message, v.Hint)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// In reports whether others hold the same problem. List positions do not count,
// so that reordering a list introduces nothing.
func (v Violation) In(others []Violation) bool {
	return slices.ContainsFunc(others, func(o Violation) bool {
		return o.Reason == v.Reason && o.Message == v.Message && o.Value == v.Value &&
			listIndex.ReplaceAllString(o.Field, "") == listIndex.ReplaceAllString(v.Field, "")
	})
}

// maxListed keeps a message readable when a policy allows dozens of names.
const maxListed = 12

// List joins names, and says how many more there are after the first few.
func List(names []string) string {
	if len(names) <= maxListed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
}

// Choose is the hint for a value that is not one of names, such as
// `did you mean "small"? allowed: small, medium`.
func Choose(value, label string, names []string) string {
	if len(names) == 0 {
		return label + ": none"
	}
	hint := label + ": " + List(names)
	if closest := spelling.Closest(value, names); closest != "" {
		return fmt.Sprintf("did you mean %q? %s", closest, hint)
	}
	return hint
}
