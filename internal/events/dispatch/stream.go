package dispatch

import (
	"context"
	"fmt"
	"time"

	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

// client-go's Reflector is of no use here: it holds a whole list in memory.
const (
	pageSize       = 500
	watchTimeout   = 5 * time.Minute
	reconnectDelay = 500 * time.Millisecond
	longestDelay   = 8 * time.Second
)

type streamState struct {
	// resumeAt is the version of the last change that the watch has seen;
	// empty when the next watch has to begin with a list.
	resumeAt string
	// horizon is the newest version that this cluster is known to have reached.
	horizon  uint64
	watching bool
	err      error
}

var lifecycles = map[watch.EventType]v1alpha1.Lifecycle{
	watch.Added:    v1alpha1.LifecycleCreate,
	watch.Modified: v1alpha1.LifecycleUpdate,
	watch.Deleted:  v1alpha1.LifecycleDelete,
}

// follow keeps one watch open for as long as there are subscriptions.
func (d *Dispatcher) follow(ctx context.Context) {
	delay := reconnectDelay
	for d.awaitSubscription(ctx) {
		err := d.watch(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			delay = reconnectDelay
		case apierrors.IsResourceExpired(err), apierrors.IsGone(err):
			d.startOver()
		default:
			log.FromContext(ctx).Error(err, "Cannot read Events")
			d.setHealth(err)
			delay = min(2*delay, longestDelay)
		}
		if !pause(ctx, wait.Jitter(delay, 0.2)) {
			return
		}
	}
}

func (d *Dispatcher) awaitSubscription(ctx context.Context) bool {
	for d.stopIfIdle() {
		select {
		case <-ctx.Done():
			return false
		case <-d.changed:
		}
	}
	return true
}

// watch serves one connection. It returns nil if that ended in good order.
func (d *Dispatcher) watch(ctx context.Context) error {
	resumeAt, err := d.catchUp(ctx)
	if err != nil || resumeAt == "" {
		return err
	}
	watcher, err := d.events.Watch(ctx, metav1.ListOptions{
		ResourceVersion:     resumeAt,
		AllowWatchBookmarks: true,
		TimeoutSeconds:      ptr.To(int64(watchTimeout.Seconds())),
	})
	if err != nil {
		return fmt.Errorf("watch Events: %w", err)
	}
	defer watcher.Stop()
	d.setHealth(nil)

	for {
		select {
		case <-d.changed:
			if d.stopIfIdle() {
				return nil
			}
			if _, err := d.catchUp(ctx); err != nil {
				return err
			}
		case change, open := <-watcher.ResultChan():
			if !open {
				return nil
			}
			event, ok := change.Object.(*eventsv1.Event)
			if !ok {
				return fmt.Errorf("watch Events: %w", apierrors.FromObject(change.Object))
			}
			d.observe(change.Type, event)
		}
	}
}

func (d *Dispatcher) observe(changeType watch.EventType, event *eventsv1.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	at := version(event.ResourceVersion)
	d.stream.resumeAt, d.stream.horizon = event.ResourceVersion, max(d.stream.horizon, at)
	change, ok := lifecycles[changeType]
	if !ok {
		return
	}
	for _, decl := range d.currentIndex().Match(event) {
		// The list of a subscription that joined late may be ahead of the watch.
		if s := decl.subscription; s.gap == nil && at > version(s.seen.ResourceVersion) {
			d.offer(decl, event, change)
		}
	}
}

// catchUp lists Events for the subscriptions that have a gap, and returns the
// version at which the watch continues.
func (d *Dispatcher) catchUp(ctx context.Context) (resumeAt string, _ error) {
	behind := d.subscriptionsBehind()
	options := metav1.ListOptions{Limit: pageSize}
	var listedAt string
	for more := len(behind) > 0; more; more = options.Continue != "" {
		page, err := d.events.List(ctx, options)
		if err != nil {
			return "", fmt.Errorf("list Events: %w", err)
		}
		d.replay(page, behind)
		listedAt, options.Continue = page.ResourceVersion, page.Continue
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stream.resumeAt == "" {
		d.stream.resumeAt = listedAt
	}
	for s := range behind {
		if from := version(s.checkpoint.ResourceVersion); from == 0 || from > version(listedAt) {
			s.moved = true
		}
		s.gap, s.seen.ResourceVersion = nil, listedAt
		d.settle(s)
		d.hooks.Health(s.id)
	}
	return d.stream.resumeAt, nil
}

func (d *Dispatcher) subscriptionsBehind() map[*subscription]bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	behind := map[*subscription]bool{}
	for _, s := range d.subscriptions {
		if s.gap != nil {
			behind[s] = true
		}
	}
	return behind
}

func (d *Dispatcher) replay(page *eventsv1.EventList, behind map[*subscription]bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stream.horizon = version(page.ResourceVersion)
	for i := range page.Items {
		event := &page.Items[i]
		for _, decl := range d.currentIndex().Match(event) {
			if s := decl.subscription; behind[s] {
				d.offer(decl, event, s.gap.missed(event, d.stream.horizon)...)
			}
		}
	}
}

// startOver gives every subscription a gap, since the server no longer has the
// history that the watch would need.
func (d *Dispatcher) startOver() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range d.subscriptions {
		if s.gap == nil {
			s.gap = &gap{from: d.position(s)}
		}
	}
	d.stream.resumeAt = ""
}

func (d *Dispatcher) stopIfIdle() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.subscriptions) > 0 {
		return false
	}
	d.stream = streamState{}
	return true
}

func (d *Dispatcher) setHealth(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil && d.stream.watching {
		return
	}
	d.stream.watching, d.stream.err = err == nil, err
	for id := range d.subscriptions {
		d.hooks.Health(id)
	}
}

func (d *Dispatcher) wakeStream() {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}
