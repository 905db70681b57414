package differential_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgate/fleetgate/cel/suite"
)

var unknownField = regexp.MustCompile(`unknown field "(?:[^"\\]|\\.)*"`)

// difference is empty if both give the same verdict, fields and messages.
func difference(offline, server []suite.Cause) string {
	switch {
	case (len(offline) == 0) != (len(server) == 0):
		return "the verdicts differ"
	case len(server) == 1 && server[0].Field == "" && strings.Contains(server[0].Message, "cannot be handled as"):
		return decodingDifference(offline, server[0].Message)
	case len(server) == 1 && strings.Contains(server[0].Message, "ValidatingAdmissionPolicy"):
		// Of several policies that refuse, a server names any one.
		if slices.ContainsFunc(offline, func(c suite.Cause) bool { return strings.HasSuffix(server[0].Message, c.Message) }) {
			return ""
		}
	}
	if got, want := essences(offline), essences(server); !slices.Equal(got, want) {
		return fmt.Sprintf("the causes differ: only offline %q, only on the server %q", without(got, want), without(want, got))
	}
	return ""
}

// decodingDifference compares with a server's one sentence on all that it could not decode.
func decodingDifference(offline []suite.Cause, sentence string) string {
	for _, cause := range offline {
		if !strings.Contains(sentence, cause.Message) {
			return "the server decodes what the engine does not"
		}
	}
	if len(unknownField.FindAllString(sentence, -1)) > len(offline) {
		return "the server finds more unknown fields"
	}
	return ""
}

func essences(causes []suite.Cause) []string {
	var all []string
	for _, cause := range causes {
		all = append(all, cause.Field+": "+withoutValue(cause.Message))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// withoutValue drops the value that an error repeats, which each version of the server prints in its own way.
func withoutValue(message string) string {
	kind, rest, _ := strings.Cut(message, ": ")
	decoder := json.NewDecoder(strings.NewReader(rest))
	if strings.HasSuffix(kind, " value") && decoder.Decode(new(json.RawMessage)) == nil {
		return kind + rest[decoder.InputOffset():]
	}
	return message
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(others, s) })
}

func TestDifference(t *testing.T) {
	size := []suite.Cause{{Field: "spec.size", Message: "Invalid value: 1: cannot shrink"}}
	unknown := []suite.Cause{{Field: "a", Message: `unknown field "a"`}}
	const strict = `X in version "v1" cannot be handled as a X: strict decoding error: unknown field "a"`
	for name, tc := range map[string]struct {
		offline, server []suite.Cause
		differ          bool
	}{
		"value printed otherwise": {size, []suite.Cause{{Field: "spec.size", Message: `Invalid value: "integer": cannot shrink`}}, false},
		"unknown field":           {unknown, []suite.Cause{{Message: strict}}, false},
		"verdict":                 {nil, size, true},
		"field":                   {size, []suite.Cause{{Field: "spec", Message: size[0].Message}}, true},
		"message":                 {size, []suite.Cause{{Field: "spec.size", Message: "Invalid value: 1: cannot grow"}}, true},
		"stage":                   {size, []suite.Cause{{Message: strict}}, true},
		"one more unknown field":  {unknown, []suite.Cause{{Message: strict + `, unknown field "b"`}}, true},
	} {
		assert.Equal(t, tc.differ, difference(tc.offline, tc.server) != "", name)
	}
}
