package observe

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/dispatch"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Source enqueues the primaries that matching Events reach. It matches, routes
// and paces like an EventObserver, but keeps each match in memory and so begins
// with the Events that follow its start. It serves one controller, which needs
// list and watch on events.k8s.io events in all namespaces.
type Source struct {
	cluster      cluster.Cluster
	primary      client.Object
	declarations map[string]v1alpha1.EventDeclaration

	memory     *memory
	dispatcher *dispatch.Dispatcher
	deletions  source.SyncingSource
	// health signals that the dispatcher's state has changed.
	health chan struct{}
}

var _ source.SyncingSource = (*Source)(nil)

// NewSource returns a Source for objects of the kind of primary. Pass it to
// the builder's WatchesRawSource. The cluster is usually the manager.
func NewSource(cluster cluster.Cluster, primary client.Object, declarations map[string]v1alpha1.EventDeclaration) (*Source, error) {
	if len(declarations) == 0 {
		return nil, errors.New("a Source needs at least one declaration")
	}
	s := &Source{cluster: cluster, primary: primary, declarations: declarations, memory: newMemory(), health: make(chan struct{}, 1)}
	s.deletions = source.Kind[client.Object](cluster.GetCache(), primary, handler.Funcs{
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, _ queue) { s.memory.forget(e.Object.GetUID()) },
	})
	var err error
	s.dispatcher, err = dispatch.New(cluster.GetConfig(), cluster.GetHTTPClient(), s.memory, dispatch.Hooks{
		Health: func(dispatch.ID) {
			select {
			case s.health <- struct{}{}:
			default:
			}
		},
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Events returns the latest match of each declaration that has reached the
// primary. A match stays until a newer one replaces it or the primary is deleted.
func (s *Source) Events(primary client.Object) v1alpha1.ObservedEvents {
	return s.memory.events(primary.GetUID())
}

// Start is called by the controller.
func (s *Source) Start(ctx context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	kind, err := s.kind()
	if err != nil {
		return fmt.Errorf("look up the primary kind: %w", err)
	}
	if err := s.memory.connect(requests); err != nil {
		return err
	}
	s.dispatcher.Subscribe(dispatch.ID{}, dispatch.Subscription{Kind: kind, Declarations: s.declarations})
	go s.dispatcher.Run(ctx)
	return s.deletions.Start(ctx, requests)
}

// WaitForSync is called by the controller. It returns once Events are watched,
// so no reconciliation begins that could miss one.
func (s *Source) WaitForSync(ctx context.Context) error {
	for {
		state, _ := s.dispatcher.State(dispatch.ID{})
		if state.Live {
			return s.deletions.WaitForSync(ctx)
		}
		select {
		case <-s.health:
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				return nil
			}
			return fmt.Errorf("wait for Events: %w", errors.Join(ctx.Err(), state.Err))
		}
	}
}

// String names the Source in the controller's log.
func (s *Source) String() string {
	return fmt.Sprintf("Events observed by %T", s.primary)
}

func (s *Source) kind() (match.Kind, error) {
	gvk, err := apiutil.GVKForObject(s.primary, s.cluster.GetScheme())
	if err != nil {
		return match.Kind{}, err
	}
	mapping, err := s.cluster.GetRESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return match.Kind{}, err
	}
	return match.Kind{Resource: mapping.Resource, Name: gvk.Kind, Namespaced: mapping.Scope.Name() == meta.RESTScopeNameNamespace}, nil
}
