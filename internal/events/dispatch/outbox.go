package dispatch

import (
	"context"
	"errors"
	"slices"
	"time"

	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// maxRefusals is how often a delivery is retried that the API server refuses.
// That is about a minute, in which a loss of RBAC ends the subscription and so
// keeps the match. Other errors are retried until they pass.
const maxRefusals = 9

// address is where pending matches go.
type address struct {
	subscription *subscription
	target       match.Target
}

// offer queues the first of the changes that the declaration asks for.
func (d *Dispatcher) offer(decl *declaration, event *eventsv1.Event, changes ...v1alpha1.Lifecycle) {
	s := decl.subscription
	noteCreation(&s.seen, event)
	i := slices.IndexFunc(changes, func(change v1alpha1.Lifecycle) bool { return match.Triggers(&decl.spec, change) })
	if i < 0 {
		return
	}
	decl.matched++
	s.moved = true
	target := match.Route(&decl.spec, s.kind, event)
	if first := s.hold(target, decl.name, match.Describe(event, changes[i])); first {
		d.due.AddAfter(address{s, target}, d.pacer.delay(slot{decl, target}, time.Now()))
	}
}

// hold keeps the newest match of a declaration, and reports whether none was waiting.
func (s *subscription) hold(target match.Target, name string, event v1alpha1.ObservedEvent) (first bool) {
	if s.pending[target] == nil {
		s.pending[target] = v1alpha1.ObservedEvents{}
	}
	held, waiting := s.pending[target][name]
	if !waiting || version(event.ResourceVersion) > version(held.ResourceVersion) {
		s.pending[target][name] = event
	}
	return !waiting
}

func (d *Dispatcher) work(ctx context.Context) {
	for {
		to, shutdown := d.due.Get()
		if shutdown || ctx.Err() != nil {
			return
		}
		d.flush(ctx, to)
		d.due.Done(to)
	}
}

func (d *Dispatcher) flush(ctx context.Context, to address) {
	batch := d.take(to)
	told, failures := d.deliver(ctx, batch)

	refusedOnly := !slices.ContainsFunc(failures, func(err error) bool { return !isRefusal(err) })
	retry := len(failures) > 0 && (!refusedOnly || d.due.NumRequeues(to) < maxRefusals)
	if len(failures) > 0 && ctx.Err() == nil {
		id := to.subscription.id
		log.FromContext(ctx).Error(errors.Join(failures[:min(len(failures), 3)]...), "Cannot deliver Events",
			"observer", id.Observer, "crd", id.Entry, "failures", len(failures), "retry", retry)
	}
	if slices.ContainsFunc(failures, apierrors.IsForbidden) {
		d.hooks.Health(to.subscription.id)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	s := to.subscription
	s.inFlight--
	for name, event := range batch.events {
		if decl := s.declarations[name]; decl != nil {
			decl.delivered += told[name]
			decl.failed += uint64(len(failures))
		}
		if retry {
			s.hold(to.target, name, event)
		}
	}
	if retry {
		d.due.AddRateLimited(to)
		return
	}
	d.due.Forget(to)
	d.settle(s)
}

// take removes what waits for an address, leaving out declarations that have ended.
func (d *Dispatcher) take(from address) batch {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := from.subscription
	events := s.pending[from.target]
	delete(s.pending, from.target)
	s.inFlight++
	for name := range events {
		if decl := s.declarations[name]; decl != nil {
			d.pacer.delivered(slot{decl, from.target}, time.Now())
		} else {
			delete(events, name)
		}
	}
	return batch{kind: s.kind, target: from.target, events: events}
}

func (d *Dispatcher) horizon() uint64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.stream.horizon
}

func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsRequestEntityTooLargeError(err) || apierrors.IsMethodNotSupported(err)
}
