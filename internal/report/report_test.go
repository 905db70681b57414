package report

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var results = []Result{
	{File: "a.yaml", Line: 1, APIVersion: "example.com/v1", Kind: "Volume", Namespace: "team", Name: "good", Operation: "create", Verdict: Admitted},
	{
		File: "b,c: d.yaml", Line: 3, APIVersion: "example.com/v1", Kind: "Volume", Namespace: "team", Name: "bad\x1b[2J", Operation: "update", Verdict: Refused,
		Problems: []Problem{
			{Severity: Error, Stage: "validation", Field: "spec.size", Message: "100% <wrong>\n::error::[a](b)", Line: 7, Column: 3, Source: "  size: \"\x1b\""},
			{Severity: Warning, Message: "it is deprecated", Line: 3},
		},
	},
	{File: "a.yaml", Line: 9, APIVersion: "v1", Kind: "Service", Name: "other", Verdict: Skipped, NotRun: []string{"no schema for Service"}},
}

func render(t *testing.T, format string, options Options, results []Result) string {
	t.Helper()
	var out strings.Builder
	w, err := New(format, &out, options)
	require.NoError(t, err)
	var summary Summary
	for _, r := range results {
		summary.Count(r)
		require.NoError(t, w.Write(r))
	}
	require.NoError(t, w.Close(summary))
	return out.String()
}

func TestFormats(t *testing.T) {
	for _, format := range Formats {
		t.Run(format, func(t *testing.T) {
			got, golden := render(t, format, Options{Version: "1.0.0"}, results), "testdata/"+format+".golden"
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(got), 0o600))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), got)
			assert.NotContains(t, got, "\x1b")
			assert.NotContains(t, got, "\n::error::")
		})
	}
}

func TestDocumentsAreWellFormed(t *testing.T) {
	for _, results := range [][]Result{nil, results} {
		assert.True(t, json.Valid([]byte(render(t, "json", Options{}, results))))
		assert.True(t, json.Valid([]byte(render(t, "sarif", Options{}, results))))
		assert.NoError(t, xml.Unmarshal([]byte(render(t, "junit", Options{}, results)), new(struct{})))
	}
}

func TestColour(t *testing.T) {
	assert.Contains(t, render(t, "text", Options{Colour: true}, results), "\x1b[1;31merror:\x1b[0m")
}

func TestProgressWaitsForALongRun(t *testing.T) {
	var terminal strings.Builder
	p := NewProgress(&terminal)
	p.now = func() time.Time { return p.next.Add(-time.Millisecond) }
	p.Set(1, 10)
	assert.Empty(t, terminal.String())

	p.now = func() time.Time { return p.next }
	p.Set(5, 10)
	_, err := p.Around(&terminal).Write([]byte("text"))
	require.NoError(t, err)
	assert.Equal(t, "\r\x1b[K[===============               ] 5/10\r\x1b[Ktext", terminal.String())
}
