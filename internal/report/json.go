package report

import (
	"encoding/json"
	"fmt"
	"io"
)

// An array is a JSON array that is written as it grows, one element a line.
type array struct {
	out io.Writer
	// opening is all that goes before the first element.
	opening string
	started bool
}

func (a *array) add(element any) error {
	data, err := json.Marshal(element)
	if err != nil {
		return err
	}
	before := ","
	if !a.started {
		before, a.started = a.opening, true
	}
	_, err = fmt.Fprintf(a.out, "%s\n  %s", before, data)
	return err
}

// end closes the array and writes the rest of the document, with last in place of %s.
func (a *array) end(rest string, last any) error {
	data, err := json.Marshal(last)
	if err != nil {
		return err
	}
	before := "\n"
	if !a.started {
		before = a.opening
	}
	_, err = fmt.Fprintf(a.out, "%s]"+rest+"\n", before, data)
	return err
}

type jsonWriter struct{ results array }

func newJSONWriter(out io.Writer) *jsonWriter {
	return &jsonWriter{array{out: out, opening: `{"results": [`}}
}

func (w *jsonWriter) Write(r Result) error {
	if r.Problems == nil {
		r.Problems = []Problem{}
	}
	return w.results.add(r)
}

func (w *jsonWriter) Close(s Summary) error { return w.results.end(`, "summary": %s}`, s) }
