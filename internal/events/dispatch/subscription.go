package dispatch

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// ID identifies a subscription: one entry in the spec.crds of one observer.
type ID struct {
	Observer    string
	ObserverUID types.UID
	Entry       string
}

// Subscription asks for Events to be delivered to the objects of one kind.
type Subscription struct {
	Kind         match.Kind
	Declarations map[string]v1alpha1.EventDeclaration
	// From is where delivery begins. The zero value is now.
	From v1alpha1.Checkpoint
	// DeclaredAt is a resource version from the second of From.Time. While From
	// has none of its own, it tells which Events of that second came before.
	DeclaredAt string
}

// State is how far a subscription has come.
type State struct {
	// Live is true once it has caught up, and for as long as Events are watched.
	Live bool
	// Err says why Events cannot be read.
	Err error
	// Checkpoint is where a later subscription can begin without losing a match.
	Checkpoint v1alpha1.Checkpoint
}

// Counts are the totals of one declaration.
type Counts struct {
	ID          ID
	Declaration string
	// Matched counts changes to Events, Delivered the primaries that were told,
	// and Failed the attempts that ended in an error.
	Matched, Delivered, Failed uint64
}

type subscription struct {
	id           ID
	kind         match.Kind
	declarations map[string]*declaration

	// gap holds the Events that have to be listed; nil once it has caught up.
	gap *gap
	// seen has the creation time of the newest match, and the version of the last list.
	seen v1alpha1.Checkpoint
	// checkpoint only moves when something has happened, so that a quiet
	// subscription causes no status write.
	checkpoint v1alpha1.Checkpoint
	moved      bool

	pending  map[match.Target]v1alpha1.ObservedEvents
	inFlight int
}

type declaration struct {
	spec         v1alpha1.EventDeclaration
	name         string
	subscription *subscription

	matched, delivered, failed uint64
}

// Subscribe starts a subscription, or replaces the declarations of a running
// one, which keeps its place among the Events.
func (d *Dispatcher) Subscribe(id ID, wanted Subscription) {
	d.mu.Lock()
	defer d.mu.Unlock()

	s := d.subscriptions[id]
	if s != nil && s.kind != wanted.Kind {
		// The new kind is not owed what came before it was declared.
		wanted.From = d.position(s)
		s.end()
		s = nil
	}
	if s == nil {
		s = &subscription{
			id:         id,
			kind:       wanted.Kind,
			gap:        &gap{from: wanted.From, declaredAt: version(wanted.DeclaredAt)},
			seen:       *wanted.From.DeepCopy(),
			checkpoint: wanted.From,
			pending:    map[match.Target]v1alpha1.ObservedEvents{},
		}
		d.subscriptions[id] = s
		d.wakeStream()
	}
	if !s.declare(wanted.Declarations) {
		return
	}
	d.index = nil
	if s.gap == nil {
		// Otherwise a restart would hand older Events to the new declarations.
		s.moved = true
		d.settle(s)
	}
}

// Unsubscribe ends each subscription for which ends is true. Matches that
// wait for delivery are dropped; the last Checkpoint lies before them.
func (d *Dispatcher) Unsubscribe(ends func(ID) bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, s := range d.subscriptions {
		if ends(id) {
			s.end()
			delete(d.subscriptions, id)
			d.index = nil
			d.wakeStream()
		}
	}
}

// State returns the state of a subscription, and false if there is none.
func (d *Dispatcher) State(id ID) (State, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := d.subscriptions[id]
	if s == nil {
		return State{}, false
	}
	return State{Live: s.gap == nil && d.stream.watching, Err: d.stream.err, Checkpoint: *s.checkpoint.DeepCopy()}, true
}

// Counts returns the totals of every declaration in effect.
func (d *Dispatcher) Counts() []Counts {
	d.mu.Lock()
	defer d.mu.Unlock()
	var all []Counts
	for id, s := range d.subscriptions {
		for name, decl := range s.declarations {
			all = append(all, Counts{ID: id, Declaration: name, Matched: decl.matched, Delivered: decl.delivered, Failed: decl.failed})
		}
	}
	return all
}

func (s *subscription) declare(specs map[string]v1alpha1.EventDeclaration) (changed bool) {
	declarations := make(map[string]*declaration, len(specs))
	for name, spec := range specs {
		decl := s.declarations[name]
		if decl == nil {
			decl = &declaration{name: name, subscription: s}
			changed = true
		}
		if !equality.Semantic.DeepEqual(decl.spec, spec) {
			decl.spec = *spec.DeepCopy()
			changed = true
		}
		declarations[name] = decl
	}
	changed = changed || len(declarations) != len(s.declarations)
	s.declarations = declarations
	return changed
}

// end leaves nothing to deliver: a match whose declaration is gone is dropped.
func (s *subscription) end() {
	s.declarations = nil
}

// position returns how far the subscription has read, delivered or not.
func (d *Dispatcher) position(s *subscription) v1alpha1.Checkpoint {
	if s.gap != nil {
		return s.gap.from
	}
	position := *s.seen.DeepCopy()
	if version(d.stream.resumeAt) > version(position.ResourceVersion) {
		position.ResourceVersion = d.stream.resumeAt
	}
	return position
}

// settle moves the checkpoint if all that was read has been delivered.
func (d *Dispatcher) settle(s *subscription) {
	if !s.moved || s.gap != nil || len(s.pending) > 0 || s.inFlight > 0 {
		return
	}
	s.checkpoint, s.moved = d.position(s), false
	d.hooks.Progress(s.id)
}

func (d *Dispatcher) currentIndex() *match.Index[*declaration] {
	if d.index == nil {
		var all []*declaration
		for _, s := range d.subscriptions {
			all = slices.AppendSeq(all, maps.Values(s.declarations))
		}
		d.index = match.NewIndex(all, func(decl *declaration) *v1alpha1.EventDeclaration { return &decl.spec })
	}
	return d.index
}
