package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fleetgate/fleetgate/cel/engine"
)

// Mutant is a rule with one small change.
type Mutant struct {
	Rule *Rule
	// Change says what was done, and names the mutant in an Excuse.
	Change     string
	Expression string
	// KilledBy is a case that fails with this change, or nil if none does.
	KilledBy *Case
	Excuse   *Excuse
}

// Survived reports whether no case notices the mutant and nothing excuses it.
func (m Mutant) Survived() bool { return m.KilledBy == nil && m.Excuse == nil }

// Excuse says why no case can tell a mutant from its rule.
type Excuse struct {
	Position
	// Rule is a part of the rule's message.
	Rule   string
	Change string
	Reason string
}

func (e *Excuse) names(rule *Rule) bool { return strings.Contains(rule.Message, e.Rule) }

// Mutation is the outcome of changing each rule in each small way.
type Mutation struct {
	// Mutants leaves out the changes that do not compile.
	Mutants []Mutant
	// Stale are the excuses that no surviving mutant needs.
	Stale []*Excuse
}

// Mutate replays the cases that reach each rule with each change to it.
func (c *Coverage) Mutate(ctx context.Context, excuses []*Excuse) (*Mutation, error) {
	byRule := make([][]Mutant, len(c.Rules))
	errs := make([]error, len(c.Rules))
	if err := parallel(ctx, len(c.Rules), func(i int) { byRule[i], errs[i] = c.mutateRule(ctx, c.Rules[i]) }); err != nil {
		return nil, err
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	mutation := &Mutation{Mutants: slices.Concat(byRule...)}
	for _, excuse := range excuses {
		needed := false
		for i, m := range mutation.Mutants {
			if m.KilledBy == nil && m.Change == excuse.Change && excuse.names(m.Rule) {
				mutation.Mutants[i].Excuse, needed = excuse, true
			}
		}
		if !needed && !slices.ContainsFunc(c.leftOut, excuse.names) {
			mutation.Stale = append(mutation.Stale, excuse)
		}
	}
	return mutation, nil
}

// mutateRule also changes a policy's variables and match conditions, along with its first validation.
func (c *Coverage) mutateRule(ctx context.Context, rule *Rule) ([]Mutant, error) {
	// The cases that see the rule refuse are the likeliest to notice a change.
	witnesses := slices.Clone(rule.Refused)
	for _, candidate := range c.passing {
		if rule.reached[candidate] != nil {
			witnesses = appendNew(witnesses, candidate)
		}
	}
	mutants, err := c.try(ctx, subject{
		rule: rule, expression: rule.Expression, drop: "drop the rule", sites: rule.Sites, witnesses: witnesses,
	})

	first := rule.Sites[0]
	for _, part := range c.engine.PolicyParts() {
		if first.Index != 0 || first.Policy != part.ID.Policy {
			continue
		}
		s := subject{rule: rule, expression: part.Expression, sites: []engine.RuleID{part.ID}, witnesses: c.reaching(first.Policy)}
		if s.prefix = "in variable " + part.Message + ", "; part.ID.Part == engine.MatchConditions {
			s.prefix, s.drop = "in match condition "+part.Message+", ", "drop the condition"
		}
		more, partErr := c.try(ctx, s)
		mutants, err = append(mutants, more...), errors.Join(err, partErr)
	}
	return mutants, err
}

// subject is an expression to mutate, and the cases that run it.
type subject struct {
	rule       *Rule
	expression string
	// drop describes the change to "true", if that is one to try.
	prefix, drop string
	sites        []engine.RuleID
	witnesses    []*Case
}

func (c *Coverage) try(ctx context.Context, s subject) ([]Mutant, error) {
	all, err := changes(s.expression)
	if err != nil {
		return nil, fmt.Errorf("rule %q: %w", s.rule.Message, err)
	}
	if s.drop != "" {
		all = slices.Insert(all, 0, change{s.drop, "true"})
	}
	everywhere := func(*Case) []engine.RuleID { return s.sites }
	reached := func(c *Case) []engine.RuleID { return s.rule.reached[c] }
	if s.sites[0].Policy != "" {
		reached = everywhere
	}

	var mutants []Mutant
	for _, change := range all {
		trial := trial{engine: c.engine, expression: change.expression}
		killer, err := trial.findKiller(ctx, s.witnesses, reached)
		if killer == nil && err == nil {
			killer, err = trial.findKiller(ctx, c.bystanders(s, change), everywhere)
		}
		if len(trial.changed) == 0 && err == nil {
			err = trial.change(s.sites[:1])
		}
		if err != nil {
			continue
		}
		if at := slices.Index(s.witnesses, killer); at > 0 {
			s.witnesses = slices.Insert(slices.Delete(s.witnesses, at, at+1), 0, killer)
		}
		mutants = append(mutants, Mutant{Rule: s.rule, Change: s.prefix + change.description, Expression: change.expression, KilledBy: killer})
	}
	return mutants, nil
}

// bystanders are the cases that never reach an expression, but may reach its mutant:
// a policy can match more writes, and a rule that lost oldSelf runs on create too.
func (c *Coverage) bystanders(s subject, mutant change) []*Case {
	lostOldSelf := strings.Contains(s.expression, "oldSelf") && !strings.Contains(mutant.expression, "oldSelf") && mutant.expression != "true"
	return slices.DeleteFunc(slices.Clone(c.passing), func(candidate *Case) bool {
		mayReach := s.sites[0].Part == engine.MatchConditions ||
			lostOldSelf && slices.ContainsFunc(s.sites, func(site engine.RuleID) bool { return candidate.writes(site.Kind.GroupKind()) })
		return !mayReach || slices.Contains(s.witnesses, candidate)
	})
}

// reaching returns the cases that ran a validation of a policy.
func (c *Coverage) reaching(policy string) []*Case {
	rules := slices.DeleteFunc(slices.Concat(c.Rules, c.leftOut), func(rule *Rule) bool { return rule.Sites[0].Policy != policy })
	return slices.DeleteFunc(slices.Clone(c.passing), func(candidate *Case) bool {
		return !slices.ContainsFunc(rules, func(rule *Rule) bool { return rule.reached[candidate] != nil })
	})
}

// trial is an engine that takes on one mutant site by site, as cases need them.
type trial struct {
	engine     *engine.Engine
	expression string
	changed    []engine.RuleID
}

// change fails if the mutant does not compile.
func (t *trial) change(sites []engine.RuleID) error {
	for _, site := range sites {
		if slices.Contains(t.changed, site) {
			continue
		}
		mutated, err := t.engine.WithRule(site, t.expression)
		if err != nil {
			return err
		}
		t.engine, t.changed = mutated, append(t.changed, site)
	}
	return nil
}

func (t *trial) findKiller(ctx context.Context, cases []*Case, sites func(*Case) []engine.RuleID) (*Case, error) {
	for _, c := range cases {
		if err := t.change(sites(c)); err != nil {
			return nil, err
		}
		if failure := c.Run(ctx, NewInProcess(t.engine)); failure != nil {
			return c, ctx.Err()
		}
	}
	return nil, nil
}
