package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

var (
	ruleCrash    = regexp.MustCompile(` (evaluating rule|signature for rule|limit for rule): `)
	unknownField = regexp.MustCompile(`(^|strict decoding error: )unknown field "`)
)

type expectation struct {
	refusals   []Cause
	warnings   []string
	noWarnings bool
	stored     map[string]any
}

// verdictFaults lists how the verdict and the warnings differ from those expected.
func (want expectation) verdictFaults(got Outcome) []string {
	var faults []string
	if len(want.refusals) == 0 && len(got.Causes) > 0 {
		return []string{"want admitted, got refused:" + indented(got.Causes)}
	}
	missing := slices.DeleteFunc(slices.Clone(want.refusals), func(refusal Cause) bool {
		return slices.ContainsFunc(got.Causes, refusal.matches)
	})
	switch {
	case len(missing) > 0 && len(got.Causes) == 0:
		faults = append(faults, "want refused:"+indented(missing)+"\ngot admitted")
	case len(missing) > 0:
		faults = append(faults, "want refused:"+indented(missing)+"\ngot refused for another reason:"+indented(got.Causes))
	}

	for _, part := range want.warnings {
		if !slices.ContainsFunc(got.Warnings, func(warning string) bool { return strings.Contains(warning, part) }) {
			faults = append(faults, fmt.Sprintf("want a warning with %q, got:%s", part, indented(got.Warnings)))
		}
	}
	if want.noWarnings && len(got.Warnings) > 0 {
		faults = append(faults, "want no warning, got:"+indented(got.Warnings))
	}
	return faults
}

func (want expectation) faults(got Outcome) []string {
	faults := want.verdictFaults(got)
	if want.stored != nil && got.Stored != nil {
		faults = append(faults, lacks("stored", got.Stored.Object, want.stored)...)
	}
	return faults
}

func (c Cause) matches(got Cause) bool {
	// The server quotes a rule's message when the rule crashes, too. That is
	// another reason, unless the case names the crash itself.
	if crash := ruleCrash.FindStringIndex(got.Message); crash != nil {
		if c.Message == "" || strings.Contains(got.Message[crash[1]:], c.Message) {
			return false
		}
	}
	// The refusal of a misspelt field quotes most of the name that was meant.
	if unknownField.MatchString(got.Message) && !strings.Contains(c.Message, "unknown field") {
		return false
	}
	return (c.Field == "" || c.Field == got.Field) && strings.Contains(got.Message, c.Message)
}

// lacks lists the parts of want that got does not contain. A mapping may have
// more keys, a list must be as long, and null stands for absence.
func lacks(path string, got, want any) []string {
	var faults []string
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(want)) {
				faults = append(faults, lacks(path+"."+key, got[key], want[key])...)
			}
			return faults
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				faults = append(faults, lacks(fmt.Sprintf("%s[%d]", path, i), got[i], want[i])...)
			}
			return faults
		}
	default:
		if reflect.DeepEqual(got, want) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s: want %s, got %s", path, compact(want), compact(got))}
}

// compact renders a value that came from JSON or YAML on one line, with sorted keys.
func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func indented[T any](items []T) string {
	if len(items) == 0 {
		return " none"
	}
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintf(&text, "\n    %v", item)
	}
	return text.String()
}
