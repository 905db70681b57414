package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Run plays the case on a target. The error says where and how it failed.
func (c *Case) Run(ctx context.Context, target Target) (err error) {
	session, err := target.Open(ctx, c.fixture)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Position, err)
	}
	defer func() {
		if closeErr := session.Close(ctx); closeErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: clean up: %w", c.Position, closeErr))
		}
	}()

	play := playback{session: session, base: c.base, readOnly: !slices.ContainsFunc(c.steps, func(s step) bool {
		return s.object == nil && !s.dryRun
	})}
	if c.steps[0].verb != Create {
		if err := play.createBase(ctx); err != nil {
			return fmt.Errorf("%s: %w", c.Position, err)
		}
	}
	for i, s := range c.steps {
		if err := play.step(ctx, s); err != nil {
			if len(c.steps) > 1 {
				return fmt.Errorf("%s: step %d: %w", s.Position, i+1, err)
			}
			return fmt.Errorf("%s: %w", s.Position, err)
		}
	}
	return nil
}

type playback struct {
	session Session
	base    *unstructured.Unstructured
	// subject is the object last created from base, which later steps write.
	subject *unstructured.Unstructured
	// readOnly is set if no step changes base, which may then be anyone's.
	readOnly bool
}

func (p *playback) createBase(ctx context.Context) (err error) {
	if p.readOnly {
		p.subject, err = p.existing(ctx, p.base)
	} else {
		p.subject, err = establish(ctx, p.session, p.base)
	}
	if err != nil {
		return fmt.Errorf("base: %w", err)
	}
	return nil
}

// existing returns the stored object, after creating it if there is none.
func (p *playback) existing(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if stored, err := p.session.Get(ctx, object); stored != nil || err != nil {
		return stored, err
	}
	return establish(ctx, p.session, object)
}

func (p *playback) step(ctx context.Context, s step) error {
	object, err := p.objectOf(ctx, s)
	if err != nil {
		return err
	}
	outcome, err := settle(ctx, p.session, s, object)
	if err != nil {
		return err
	}
	if faults := s.want.faults(outcome); len(faults) > 0 {
		return errors.New(strings.Join(faults, "\n"))
	}
	if outcome.Stored == nil {
		return nil
	}
	if s.verb == Create && s.object == nil && !s.dryRun {
		p.subject = outcome.Stored
	}
	return p.vacuous(s, outcome.Stored)
}

func (p *playback) objectOf(ctx context.Context, s step) (*unstructured.Unstructured, error) {
	switch {
	case s.verb == Create && s.object != nil:
		return s.object, nil
	case s.verb == Create:
		return p.base, nil
	case s.object != nil:
		return p.existing(ctx, s.object)
	case p.subject == nil:
		if err := p.createBase(ctx); err != nil {
			return nil, err
		}
	}
	return p.subject, nil
}

// establish creates an object as the administrator and writes its status.
func establish(ctx context.Context, session Session, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	outcome, err := insist(ctx, session, step{verb: Create}, object)
	if status, ok := object.Object["status"]; ok && err == nil && outcome.Stored != nil && len(lacks("", outcome.Stored.Object["status"], status)) > 0 {
		outcome, err = insist(ctx, session, step{verb: Update, subresource: "status", mergePatch: map[string]any{"status": status}}, outcome.Stored)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", identify(object), err)
	}
	if len(outcome.Causes) > 0 {
		return nil, fmt.Errorf("%s was refused:%s", identify(object), indented(outcome.Causes))
	}
	return outcome.Stored, nil
}

// insist repeats a write until it is admitted or the session's patience ends.
func insist(ctx context.Context, session Session, s step, object *unstructured.Unstructured) (outcome Outcome, err error) {
	poll(ctx, session.Patience(), func() bool {
		outcome, err = send(ctx, session, s, object)
		return errors.Is(err, errNotOurs) || err == nil && len(outcome.Causes) == 0
	})
	return outcome, err
}

// settle makes a step's write. Where caches lag it waits for a dry run to get
// the expected answer first, since a write admitted too early cannot be undone.
func settle(ctx context.Context, session Session, s step, object *unstructured.Unstructured) (outcome Outcome, err error) {
	if session.Patience() == 0 {
		return send(ctx, session, s, object)
	}
	expected := func() bool { return err == nil && len(s.want.verdictFaults(outcome)) == 0 }
	rehearsal := s
	rehearsal.dryRun = true
	written := false
	poll(ctx, session.Patience(), func() bool {
		if outcome, err = send(ctx, session, rehearsal, object); !expected() {
			return false
		}
		if !s.dryRun {
			outcome, err = send(ctx, session, s, object)
		}
		written = expected() || errors.Is(err, errNotOurs) || err == nil && len(outcome.Causes) == 0
		return written
	})
	if !written {
		return send(ctx, session, s, object)
	}
	return outcome, err
}

func send(ctx context.Context, session Session, s step, object *unstructured.Unstructured) (Outcome, error) {
	if s.verb != Create {
		stored, err := session.Get(ctx, object)
		if err != nil {
			return Outcome{}, err
		}
		if stored == nil {
			return Outcome{}, fmt.Errorf("%s no longer exists", identify(object))
		}
		object = stored
	}
	result, err := s.patched(object)
	if err != nil {
		return Outcome{}, err
	}
	if s.verb != Create && identify(result) != identify(object) {
		return Outcome{}, fmt.Errorf("an update cannot turn %s into %s", identify(object), identify(result))
	}
	return session.Write(ctx, Write{Verb: s.verb, Subresource: s.subresource, Object: result, As: s.as, DryRun: s.dryRun, Propagation: s.propagation})
}

// poll calls done at least once, and then until it is true or time is up.
func poll(ctx context.Context, patience time.Duration, done func() bool) {
	deadline := time.Now().Add(patience)
	for pause := 2 * time.Millisecond; !done() && time.Now().Before(deadline); pause = min(2*pause, 200*time.Millisecond) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
