// Package webhooks is the admission that needs more than the object itself:
// other objects, the clock or a parser. One table lists its kinds. Ratcheting,
// live confirmation and the Warn mode are written once, for all of them.
package webhooks

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/go-logr/logr"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/crds/builtin"
	"github.com/fleetgate/fleetgate/internal/bucketlock"
)

// Options configure a Gate.
type Options struct {
	// Cached answers first. Live confirms whatever Cached finds wrong or missing;
	// leave it nil if Cached cannot lag. Setup fills in both.
	Cached, Live client.Reader
	// Enforcement applies where a namespace does not set its own. The default is Deny.
	Enforcement Enforcement
	// OperatorVersion is what a registration's operatorVersions must include.
	OperatorVersion string
	// Controllers says that fleetgate's own reconcilers act on the objects, so
	// that what they ignore deserves a warning.
	Controllers bool
	// IgnoreSecrets makes Setup's readers leave Secrets alone, where fleetgate's role does not cover them.
	IgnoreSecrets bool
	// Namespace holds the Leases that Setup uses to serialise the reservations of a bucket.
	Namespace string
	// Clock defaults to the real one.
	Clock clock.Clock
	// Log gets one line for each denial and each failure.
	Log logr.Logger
}

// A Gate judges admission requests. It is safe for concurrent use.
type Gate struct {
	options Options
	// locks is nil unless requests can race, as they do on a server.
	locks *bucketlock.Locks
}

// New returns a Gate for requests that come one at a time, as from files. For a server, use Setup.
func New(options Options) *Gate {
	options.Enforcement = cmp.Or(options.Enforcement, Deny)
	options.OperatorVersion = cmp.Or(options.OperatorVersion, builtin.OperatorVersion)
	if options.Clock == nil {
		options.Clock = clock.RealClock{}
	}
	return &Gate{options: options}
}

// Handlers returns the handler of each path in Configuration.
func (g *Gate) Handlers() map[string]admission.Handler {
	handlers := map[string]admission.Handler{}
	for _, h := range hooks {
		handlers[h.path()] = admission.HandlerFunc(func(ctx context.Context, req admission.Request) admission.Response {
			d, err := recovered(func() (decision, error) { return h.decide(g, ctx, req) })
			if err != nil {
				return g.failed(req, h, err)
			}
			return g.respond(req, d)
		})
	}
	return handlers
}

func recovered(decide func() (decision, error)) (d decision, err error) {
	defer func() {
		if r := recover(); r != nil {
			panics.Inc()
			err = panicError{value: r, stack: debug.Stack()}
		}
	}()
	return decide()
}

type panicError struct {
	value any
	stack []byte
}

func (p panicError) Error() string { return fmt.Sprintf("panic: %v", p.value) }

// live is the reader that cannot lag.
func (g *Gate) live() client.Reader {
	if g.options.Live != nil {
		return g.options.Live
	}
	return g.options.Cached
}
