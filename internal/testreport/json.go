package testreport

import (
	"encoding/json"
	"io"

	"github.com/fleetgate/fleetgate/cel/suite"
)

// document is the JSON output, and what the HTML page is drawn from.
type document struct {
	Cases        []caseResult `json:"cases"`
	Rules        []ruleResult `json:"rules,omitempty"`
	StaleExcuses []string     `json:"staleExcuses,omitempty"`
	Summary      summary      `json:"summary"`
}

type caseRef struct {
	suite.Position
	Name string `json:"name"`
}

type caseResult struct {
	caseRef
	Passed  bool    `json:"passed"`
	Failure string  `json:"failure,omitempty"`
	Seconds float64 `json:"seconds"`
}

type ruleResult struct {
	Places     []string       `json:"places"`
	Expression string         `json:"expression"`
	Message    string         `json:"message"`
	Gap        string         `json:"gap,omitempty"`
	PassedIn   []caseRef      `json:"passedIn"`
	RefusedIn  []caseRef      `json:"refusedIn"`
	Mutants    []mutantResult `json:"mutants,omitempty"`
}

type mutantResult struct {
	Change     string   `json:"change"`
	Expression string   `json:"expression"`
	Survived   bool     `json:"survived"`
	KilledBy   *caseRef `json:"killedBy,omitempty"`
	Excuse     string   `json:"excuse,omitempty"`
}

func refs(cases []*suite.Case) []caseRef {
	all := make([]caseRef, len(cases))
	for i, c := range cases {
		all[i] = caseRef{c.Position, c.Name}
	}
	return all
}

func (r Report) document() document {
	doc := document{Summary: r.summary()}
	for _, result := range r.Results {
		c := caseResult{caseRef: caseRef{result.Position, result.Name}, Passed: !failed(result), Seconds: result.Elapsed.Seconds()}
		if failed(result) {
			c.Failure = result.Err.Error()
		}
		doc.Cases = append(doc.Cases, c)
	}
	if r.Coverage != nil {
		for _, rule := range r.Coverage.Rules {
			doc.Rules = append(doc.Rules, r.ruleResult(rule))
		}
	}
	if r.Mutation != nil {
		for _, excuse := range r.Mutation.Stale {
			doc.StaleExcuses = append(doc.StaleExcuses, stale(excuse))
		}
	}
	return doc
}

func (r Report) ruleResult(rule *suite.Rule) ruleResult {
	result := ruleResult{
		Places: rule.Places(), Expression: rule.Expression, Message: rule.Message,
		Gap: gap(rule), PassedIn: refs(rule.Passed), RefusedIn: refs(rule.Refused),
	}
	for _, m := range r.mutantsOf(rule) {
		mutant := mutantResult{Change: m.Change, Expression: m.Expression, Survived: m.Survived()}
		if m.KilledBy != nil {
			mutant.KilledBy = &caseRef{m.KilledBy.Position, m.KilledBy.Name}
		}
		if m.Excuse != nil {
			mutant.Excuse = m.Excuse.Reason
		}
		result.Mutants = append(result.Mutants, mutant)
	}
	return result
}

// WriteJSON prints the whole report as one object.
func (r Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r.document())
}
