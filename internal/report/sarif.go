package report

import (
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"strings"
)

// The parts of SARIF 2.1.0 that a report uses.
type (
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     Severity        `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical *sarifPlace `json:"physicalLocation,omitempty"`
		Logical  []sarifName `json:"logicalLocations,omitempty"`
	}
	sarifPlace struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn,omitempty"`
		} `json:"region"`
	}
	sarifName struct {
		Name string `json:"fullyQualifiedName"`
	}
	sarifDriver struct {
		Name    string `json:"name"`
		Version string `json:"version,omitempty"`
		URI     string `json:"informationUri"`
	}
)

type sarifWriter struct {
	results array
	version string
}

func newSARIFWriter(out io.Writer, version string) *sarifWriter {
	const opening = `{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"results": [`
	return &sarifWriter{results: array{out: out, opening: opening}, version: version}
}

// sarifText keeps brackets, which are common in field paths, from being read as links.
var sarifText = strings.NewReplacer("](", `\](`)

func (w *sarifWriter) Write(r Result) error {
	for _, p := range r.Problems {
		var location sarifLocation
		if subject := r.subject(); subject != "" {
			location.Logical = []sarifName{{subject}}
		}
		if r.File != "" {
			location.Physical = &sarifPlace{}
			location.Physical.Artifact.URI = fileURI(r.File)
			location.Physical.Region.Line, location.Physical.Region.Column = max(p.Line, 1), p.Column
		}
		err := w.results.add(sarifResult{
			RuleID: cmp.Or(p.Stage, string(p.Severity)), Level: p.Severity,
			Message: sarifMessage{sarifText.Replace(r.describe(p))}, Locations: []sarifLocation{location},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
	}
	return uri.String()
}

func (w *sarifWriter) Close(Summary) error {
	return w.results.end(`, "tool": {"driver": %s}}]}`, sarifDriver{Name: "fleetgate", Version: w.version, URI: "https://github.com/fleetgate/fleetgate"})
}
