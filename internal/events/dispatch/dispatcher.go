// Package dispatch follows the cluster's Events over one watch and hands each
// match to the primaries that it reaches. It keeps no Event in memory, only
// the latest match per declaration and target that is still to be delivered.
package dispatch

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	eventsclient "k8s.io/client-go/kubernetes/typed/events/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"

	"github.com/fleetgate/fleetgate/internal/events/match"
)

const workers = 4

// Hooks tell the owner of a subscription that its State has changed. They must
// not block or call the Dispatcher. Either may be nil.
type Hooks struct {
	// Health: Live or Err has changed, or a delivery was forbidden.
	Health func(ID)
	// Progress: the Checkpoint has moved.
	Progress func(ID)
}

// Dispatcher delivers Events to its subscriptions. While it has none, it does not watch.
type Dispatcher struct {
	events    eventsclient.EventInterface
	primaries metadata.Interface
	sink      Sink
	hooks     Hooks

	// changed wakes the stream when a subscription comes or goes.
	changed chan struct{}
	due     workqueue.TypedRateLimitingInterface[address]

	mu            sync.Mutex
	subscriptions map[ID]*subscription
	// index is built on demand; nil means that it is out of date.
	index  *match.Index[*declaration]
	stream streamState
	pacer  *pacer
}

// New returns a Dispatcher that delivers to sink while it runs.
func New(config *rest.Config, httpClient *http.Client, sink Sink, hooks Hooks) (*Dispatcher, error) {
	config = rest.CopyConfig(config)
	config.ContentType = runtime.ContentTypeProtobuf
	events, err := eventsclient.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, fmt.Errorf("create Events client: %w", err)
	}
	primaries, err := metadata.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, fmt.Errorf("create metadata client: %w", err)
	}
	if hooks.Health == nil {
		hooks.Health = func(ID) {}
	}
	if hooks.Progress == nil {
		hooks.Progress = func(ID) {}
	}
	return &Dispatcher{
		events:    events.Events(""),
		primaries: primaries,
		sink:      sink,
		hooks:     hooks,
		changed:   make(chan struct{}, 1),
		due: workqueue.NewTypedRateLimitingQueue(
			workqueue.NewTypedItemExponentialFailureRateLimiter[address](firstGap, longestGap)),
		subscriptions: map[ID]*subscription{},
		pacer:         newPacer(),
	}, nil
}

// Run watches and delivers until ctx ends.
func (d *Dispatcher) Run(ctx context.Context) {
	var running sync.WaitGroup
	for range workers {
		running.Go(func() { d.work(ctx) })
	}
	d.follow(ctx)
	d.due.ShutDown()
	running.Wait()
}

// pause reports whether the duration has passed before ctx ended.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
