package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/schema"
)

// DefaultMaxStates is a limit that a search reaches within minutes.
const DefaultMaxStates = 1000

// Survey is what an exploration found.
type Survey struct {
	// States were reached, by Admitted of the Tried writes.
	States, Admitted, Tried int
	// Complete is false if the search stopped at its limit. It then proves
	// nothing, and has not looked for dead ends.
	Complete bool
	// Violations has the shortest counterexample to each invariant that is broken.
	Violations []Counterexample
	// DeadEnds counts the states from which no goal can be reached, and
	// DeadEnd leads to the nearest of them.
	DeadEnds int
	DeadEnd  *Counterexample
	// Unreached lists the values that no state has, as "field: value".
	Unreached []string

	exploration *Exploration
	states      []*state
}

// Counterexample is a sequence of admitted writes that should not exist.
type Counterexample struct {
	Name  string
	steps []transition
}

// Writes is the length of the sequence.
func (c Counterexample) Writes() int { return len(c.steps) }

type state struct {
	object *unstructured.Unstructured
	// arrival is the last step of a shortest way here.
	arrival transition
	next    []*state
	goal    bool
	label   string
}

type transition struct {
	from        *state
	subresource string
	patch       map[string]any
}

func (t transition) path() []transition {
	var path []transition
	for ; t.from != nil; t = t.from.arrival {
		path = append(path, t)
	}
	slices.Reverse(path)
	return path
}

type search struct {
	*Survey
	session   *memorySession
	rules     *schema.Schema
	hasStatus bool
	maxStates int
	byContent map[string]*state
}

// Run walks breadth-first through every write that the engine admits, and
// stops once it would pass maxStates.
func (x *Exploration) Run(ctx context.Context, e *engine.Engine, maxStates int) (*Survey, error) {
	resource, err := e.Resource(x.start.GroupVersionKind())
	if err != nil {
		return nil, fmt.Errorf("start: %w", err)
	}
	session, err := NewInProcess(e).open(ctx, Fixture{Given: x.given})
	if err != nil {
		return nil, err
	}
	start, err := establish(ctx, session, x.start)
	if err != nil {
		return nil, fmt.Errorf("start: %w", err)
	}
	rules, err := e.Schema(start.GroupVersionKind())
	if err != nil {
		return nil, fmt.Errorf("start: %w", err)
	}
	if err := cmp.Or(x.fields.check(rules, start), x.checkPaths(rules.Structural())); err != nil {
		return nil, err
	}

	s := &search{
		Survey:  &Survey{Complete: true, exploration: x},
		session: session, rules: rules, hasStatus: resource.HasStatus, maxStates: maxStates, byContent: map[string]*state{},
	}
	if _, err := s.reach(ctx, start, transition{}); err != nil {
		return nil, err
	}
	for i := 0; i < len(s.states) && s.Complete; i++ {
		if err := s.expand(ctx, s.states[i]); err != nil {
			return nil, err
		}
	}
	if s.Admitted == 0 && len(s.Violations) == 0 {
		return nil, s.firstRefusal(ctx, start)
	}
	s.States = len(s.states)
	objects := make([]any, len(s.states))
	for i, reached := range s.states {
		objects[i] = reached.object.Object
	}
	s.Unreached = x.fields.unreached("", objects)
	if s.Complete && x.goal != nil {
		s.findDeadEnds()
	}
	return s.Survey, nil
}

// check refuses a misspelt field, whose values would never be admitted and so never be explored.
func (t *fieldTree) check(rules *schema.Schema, start *unstructured.Unstructured) error {
	for _, m := range t.moves(start.Object, false) {
		if unknown := rules.UnknownFields(nil, m.object); len(unknown) > 0 {
			return fmt.Errorf("fields: %s has no field %s", start.GetKind(), unknown[0].Path)
		}
	}
	return nil
}

// firstRefusal says why a search never left its start.
func (s *search) firstRefusal(ctx context.Context, start *unstructured.Unstructured) error {
	first := s.exploration.fields.moves(start.Object, s.hasStatus)[0]
	outcome, err := s.session.Write(ctx, first.dryRun())
	if err != nil {
		return err
	}
	return fmt.Errorf("no write was admitted, so nothing was explored; the first, %s, was refused:%s",
		compact(difference(start.Object, first.object)), indented(outcome.Causes))
}

func (m move) dryRun() Write {
	return Write{Verb: Update, Subresource: m.subresource, Object: &unstructured.Unstructured{Object: m.object}, DryRun: true}
}

// expand tries every write from one state.
func (s *search) expand(ctx context.Context, from *state) error {
	s.session.store.Put(from.object)
	moves := s.exploration.fields.moves(from.object.Object, s.hasStatus)
	outcomes := make([]Outcome, len(moves))
	errs := make([]error, len(moves))
	if err := parallel(ctx, len(moves), func(i int) {
		outcomes[i], errs[i] = s.try(ctx, from, moves[i])
	}); err != nil {
		return err
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	s.Tried += len(moves)

	type admitted struct {
		transition
		result *unstructured.Unstructured
		size   int
	}
	var steps []admitted
	for i, outcome := range outcomes {
		if outcome.Stored != nil {
			patch := difference(from.object.Object, moves[i].object)
			steps = append(steps, admitted{transition{from, moves[i].subresource, patch}, outcome.Stored, len(compact(patch))})
		}
	}
	// Of equally short counterexamples, the one that changes least reads best.
	slices.SortStableFunc(steps, func(a, b admitted) int { return a.size - b.size })
	for _, step := range steps {
		s.Admitted++
		to, err := s.reach(ctx, step.result, step.transition)
		if err := errors.Join(err, s.check(ctx, step.result, from.object, step.transition)); to == nil || err != nil {
			return err
		}
		if to != from {
			from.next = appendNew(from.next, to)
		}
	}
	return nil
}

// try judges a write without storing it. Nearly all break a transition rule,
// and the reasons for those, which nobody reads, are what takes the time.
func (s *search) try(ctx context.Context, from *state, m move) (Outcome, error) {
	defaulted := runtime.DeepCopyJSON(m.object)
	if s.rules.Default(defaulted); s.rules.BreaksTransition(ctx, defaulted, from.object.Object) {
		return Outcome{}, nil
	}
	return s.session.Write(ctx, m.dryRun())
}

// reach returns the state of an object, or nil if it would be one too many.
func (s *search) reach(ctx context.Context, object *unstructured.Unstructured, arrival transition) (*state, error) {
	content := compact(essence(object))
	if known := s.byContent[content]; known != nil {
		return known, nil
	}
	if len(s.states) >= s.maxStates {
		s.Complete = false
		return nil, nil
	}
	reached := &state{object: object, arrival: arrival}
	s.byContent[content], s.states = reached, append(s.states, reached)

	var goalErr, labelErr error
	if goal := s.exploration.goal; goal != nil {
		reached.goal, goalErr = evaluate[bool](ctx, goal, object, nil)
	}
	if label := s.exploration.label; label != nil {
		reached.label, labelErr = evaluate[string](ctx, label, object, nil)
	} else {
		reached.label = s.exploration.fields.describe(object.Object)
	}
	return reached, errors.Join(goalErr, labelErr, s.check(ctx, object, nil, arrival))
}

// check evaluates the invariants over steps if there is an old object, and else those over states.
func (s *search) check(ctx context.Context, object, old *unstructured.Unstructured, last transition) error {
	for _, inv := range s.exploration.invariants {
		if inv.overSteps != (old != nil) || slices.ContainsFunc(s.Violations, func(c Counterexample) bool { return c.Name == inv.name }) {
			continue
		}
		holds, err := evaluate[bool](ctx, inv.holds, object, old)
		if err != nil {
			return err
		}
		if !holds {
			s.Violations = append(s.Violations, Counterexample{inv.name, last.path()})
		}
	}
	return nil
}

func (s *Survey) findDeadEnds() {
	previous := map[*state][]*state{}
	alive := map[*state]bool{}
	var queue []*state
	for _, from := range s.states {
		for _, to := range from.next {
			previous[to] = append(previous[to], from)
		}
		if alive[from] = from.goal; from.goal {
			queue = append(queue, from)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, from := range previous[queue[0]] {
			if !alive[from] {
				alive[from], queue = true, append(queue, from)
			}
		}
	}
	for _, dead := range s.states {
		if alive[dead] {
			continue
		}
		if s.DeadEnds++; s.DeadEnd == nil {
			s.DeadEnd = &Counterexample{"a dead end, from which no goal can be reached", dead.arrival.path()}
		}
	}
}
