package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fleetgate/fleetgate/cel/engine"
)

// Rule is one CEL rule of a CRD, or one validation of a policy. A rule that
// stands in several places with the same message, as on a shared Go type, is one rule.
type Rule struct {
	Expression string
	// Message is the rule's message, or else the expression that makes it.
	Message string
	Sites   []engine.RuleID
	// Passed and Refused are the passing cases that saw the rule do so.
	Passed, Refused []*Case

	// reached holds the sites at which each case ran the rule.
	reached map[*Case][]engine.RuleID
}

// Covered reports whether the rule was seen both passing and refusing.
func (r *Rule) Covered() bool { return len(r.Passed) > 0 && len(r.Refused) > 0 }

// Places names each site of the rule, as "Kind.group field" or "policy NAME".
func (r *Rule) Places() []string {
	var places []string
	for _, site := range r.Sites {
		place := "policy " + site.Policy
		if site.Policy == "" {
			place = strings.TrimSpace(site.Kind.GroupKind().String() + " " + site.Path)
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// Coverage says which cases saw which rules.
type Coverage struct {
	Rules []*Rule

	engine *engine.Engine
	// leftOut are the engine's other rules.
	leftOut []*Rule
	// passing are the cases that count.
	passing []*Case
}

// Cover runs the cases in process and measures the rules that keep selects; nil selects all.
func Cover(ctx context.Context, e *engine.Engine, cases []*Case, keep func(*Rule) bool) (*Coverage, error) {
	rules, bySite, err := distinctRules(e)
	if err != nil {
		return nil, err
	}
	type sighting struct {
		site    engine.RuleID
		outcome engine.Outcome
	}
	seen := make([][]sighting, len(cases))
	failures := make([]error, len(cases))
	if err := parallel(ctx, len(cases), func(i int) {
		failures[i] = cases[i].Run(ctx, &InProcess{engine: e, observe: func(site engine.RuleID, outcome engine.Outcome) {
			seen[i] = appendNew(seen[i], sighting{site, outcome})
		}})
	}); err != nil {
		return nil, err
	}

	coverage := &Coverage{engine: e}
	for i, c := range cases {
		if failures[i] != nil {
			continue
		}
		coverage.passing = append(coverage.passing, c)
		for _, s := range seen[i] {
			if rule := bySite[s.site]; rule != nil {
				rule.record(c, s.site, s.outcome)
			}
		}
	}
	for _, rule := range rules {
		if keep == nil || keep(rule) {
			coverage.Rules = append(coverage.Rules, rule)
		} else {
			coverage.leftOut = append(coverage.leftOut, rule)
		}
	}
	return coverage, nil
}

func (r *Rule) record(c *Case, site engine.RuleID, outcome engine.Outcome) {
	r.reached[c] = appendNew(r.reached[c], site)
	switch outcome {
	case engine.Passed:
		r.Passed = appendNew(r.Passed, c)
	case engine.Refused:
		r.Refused = appendNew(r.Refused, c)
	case engine.Errored:
	}
}

func distinctRules(e *engine.Engine) ([]*Rule, map[engine.RuleID]*Rule, error) {
	all, err := e.Rules()
	if err != nil {
		return nil, nil, err
	}
	var rules []*Rule
	bySource, bySite := map[engine.Rule]*Rule{}, map[engine.RuleID]*Rule{}
	for _, source := range all {
		site := source.ID
		// The same text means something else in a policy with other variables.
		source.ID = engine.RuleID{Policy: site.Policy}
		rule := bySource[source]
		if rule == nil {
			rule = &Rule{
				Expression: source.Expression,
				Message:    cmp.Or(source.Message, source.MessageExpression, "failed rule: "+source.Expression),
				reached:    map[*Case][]engine.RuleID{},
			}
			bySource[source] = rule
			rules = append(rules, rule)
		}
		rule.Sites = append(rule.Sites, site)
		bySite[site] = rule
	}
	return rules, bySite, nil
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
