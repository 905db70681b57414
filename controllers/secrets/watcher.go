// Package secrets reads Secrets for reconcilers, and wakes a reconciler when a
// Secret that it read changes. No Secret is cached: reads are live, and memory
// holds only the names of the Secrets that something references.
package secrets

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	toolswatch "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch

const rewatchDelay = 2 * time.Second

// Watcher holds one watch on the metadata of all Secrets, and passes each
// change to its Trackers without storing it.
type Watcher struct {
	live    client.Reader
	secrets metadata.ResourceInterface

	mu       sync.Mutex
	trackers []*Tracker
}

// NewWatcher returns a Watcher that runs with the manager's reconcilers.
func NewWatcher(mgr manager.Manager) (*Watcher, error) {
	metadataClient, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("create the client that watches Secrets: %w", err)
	}
	w := &Watcher{live: mgr.GetAPIReader(), secrets: metadataClient.Resource(corev1.SchemeGroupVersion.WithResource("secrets"))}
	return w, mgr.Add(manager.RunnableFunc(w.run))
}

// NewTracker returns the Tracker for one controller.
func (w *Watcher) NewTracker() *Tracker {
	tracker := newTracker(w.live)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trackers = append(w.trackers, tracker)
	return tracker
}

func (w *Watcher) run(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := w.watch(ctx); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "The watch on Secrets ended and will be started again")
		}
	}, rewatchDelay)
	return nil
}

func (w *Watcher) watch(ctx context.Context) error {
	// One item is enough to learn the version to watch from.
	list, err := w.secrets.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	changes, err := toolswatch.NewRetryWatcherWithContext(ctx, list.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: w.secrets.Watch})
	if err != nil {
		return err
	}
	defer changes.Stop()

	// Any Secret that was read before that version may have changed unseen.
	w.eachTracker((*Tracker).wakeAll)

	for change := range changes.ResultChan() {
		if change.Type == watch.Error {
			return apierrors.FromObject(change.Object)
		}
		if secret, ok := change.Object.(metav1.Object); ok {
			name := types.NamespacedName{Namespace: secret.GetNamespace(), Name: secret.GetName()}
			w.eachTracker(func(t *Tracker) { t.wake(name) })
		}
	}
	return nil
}

func (w *Watcher) eachTracker(do func(*Tracker)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, tracker := range w.trackers {
		do(tracker)
	}
}
