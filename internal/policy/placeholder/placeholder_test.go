package placeholder_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/placeholder"
)

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

func TestOnlyPlaceholdersParse(t *testing.T) {
	for text, want := range map[string]string{
		`plain`: "",
		`{{.namespace}}/{{ .parameters.bucket }}`: "",
		`{{ .pods }}`:                                "is not a placeholder",
		`{{ .parameters }}`:                          "is not a placeholder",
		`{{ .outputs.a.b }}`:                         "is not a placeholder",
		`{{ .claim | printf "%q" }}`:                 "is not a placeholder",
		`{{ $x := .claim }}`:                         "is not a placeholder",
		`{{ range .outputs }}x{{ end }}`:             "is not a placeholder",
		`{{ define "x" }}y{{ end }}`:                 "is not a placeholder",
		`{{ .claim`:                                  "does not parse",
		strings.Repeat("x", policy.MaxTemplateBytes): "the limit is 16384",
	} {
		_, err := placeholder.InGrant(quoted(text))
		if want == "" {
			assert.NoError(t, err, text)
		} else {
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestAQueryMayNamePods(t *testing.T) {
	found, err := placeholder.InQuery(`up{pod=~"{{ .pods }}", queue="{{ .outputs.queue }}"}`)
	require.NoError(t, err)
	assert.Equal(t, []placeholder.Placeholder{{Name: placeholder.Pods}, {Name: placeholder.Outputs, Key: "queue"}}, found)
}

func TestRenderGrant(t *testing.T) {
	values := placeholder.Values{
		Claim:      "orders",
		Parameters: map[string]json.RawMessage{"big": []byte("9007199254740993"), "name": []byte(`"orders"`), "none": []byte("null")},
	}
	rendered, err := placeholder.RenderGrant([]byte(`{"{{ .claim }}": ["{{ .parameters.big }}", 9007199254740993]}`), values)
	require.NoError(t, err)
	assert.Equal(t, `{"orders":["9007199254740993",9007199254740993]}`, string(rendered))

	for template, want := range map[string]string{
		`{"a": "{{ .outputs.arn }}"}`:                      "{{ .outputs.arn }} has no value",
		`{"a": "{{ .parameters.none }}"}`:                  "has no value",
		`{"{{ .claim }}": 1, "{{ .parameters.name }}": 2}`: `two keys of one object become "orders"`,
	} {
		_, err := placeholder.RenderGrant([]byte(template), values)
		assert.ErrorContains(t, err, want)
	}
}

// Whatever parses also renders, and the value stays inside its own string.
func FuzzGrantTemplate(f *testing.F) {
	f.Add(`arn:{{ .outputs.key }}/*`, `", "Action": "*`)
	f.Add(`{{ .claim }}{{- .parameters.key -}} `, `{{ .namespace }}`)
	f.Add(`{{/* note */}}{{ if .claim }}x{{ end }}`, "\\")
	f.Add(`{{ define "template" }}{{ .claim }}{{ end }}`, "\x00")
	f.Fuzz(func(t *testing.T, text, value string) {
		template := []byte(`{"Resource": ` + string(quoted(text)) + `, "Value": "{{ .claim }}"}`)
		found, err := placeholder.InGrant(template)
		if err != nil || value == "" || !utf8.ValidString(value) {
			return
		}
		values := placeholder.Values{
			Namespace: value, Claim: value, Request: value, ServiceAccount: value,
			Parameters: map[string]json.RawMessage{}, Outputs: map[string]string{},
		}
		for _, p := range found {
			values.Parameters[p.Key], values.Outputs[p.Key] = quoted(value), value
		}
		rendered, err := placeholder.RenderGrant(template, values)
		require.NoError(t, err)
		var statement map[string]string
		require.NoError(t, json.Unmarshal(rendered, &statement))
		assert.Len(t, statement, 2)
		assert.Equal(t, value, statement["Value"])
	})
}
