package testreport

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
)

//go:embed coverage.html
var page string

// WriteHTML prints one page, without scripts or links, of each rule and its cases.
func (r Report) WriteHTML(w io.Writer) error {
	t, err := template.New("coverage").Parse(page)
	if err != nil {
		return err
	}
	doc := r.document()
	var open, done []ruleResult
	for _, rule := range doc.Rules {
		if rule.Gap != "" || rule.Survivors() > 0 {
			open = append(open, rule)
		} else {
			done = append(done, rule)
		}
	}
	doc.Rules = slices.Concat(open, done)
	return t.Execute(w, doc)
}

func (r ruleResult) Survivors() int {
	return count(r.Mutants, func(m mutantResult) bool { return m.Survived })
}
