package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// The escapes of GitHub Actions' workflow commands.
var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

type githubWriter struct {
	out    io.Writer
	notRun omissions
}

func (w *githubWriter) Write(r Result) error {
	w.notRun.add(r)
	for _, p := range r.Problems {
		properties := "title=fleetgate"
		if r.File != "" {
			properties += fmt.Sprintf(",file=%s,line=%d", githubProperty.Replace(printable(filepath.ToSlash(r.File))), p.Line)
		}
		if p.Column > 0 {
			properties += fmt.Sprint(",col=", p.Column)
		}
		if _, err := fmt.Fprintf(w.out, "::%s %s::%s\n", p.Severity, properties, githubMessage.Replace(printable(r.describe(p)))); err != nil {
			return err
		}
	}
	return nil
}

func (w *githubWriter) Close(s Summary) error {
	if lines := w.notRun.lines(); len(lines) > 0 {
		for i, line := range lines {
			lines[i] = githubMessage.Replace(printable(line))
		}
		if _, err := fmt.Fprintf(w.out, "::notice title=fleetgate::%s\n", strings.Join(lines, "%0A")); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(w.out, s)
	return err
}
