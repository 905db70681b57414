package dispatch

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// callTimeout keeps one stuck call from holding a worker.
const callTimeout = 30 * time.Second

// Sink keeps the Events that each primary has been told.
type Sink interface {
	// Update adds the news to what the primary has. After a conflict it is
	// called again with a fresh copy of the primary.
	Update(ctx context.Context, kind match.Kind, primary *metav1.PartialObjectMetadata, news News) error
}

// News returns the matches to add, given those that a primary already has.
type News func(stored v1alpha1.ObservedEvents) v1alpha1.ObservedEvents

type batch struct {
	kind   match.Kind
	target match.Target
	events v1alpha1.ObservedEvents
}

// deliver returns how many primaries each declaration has reached. One primary
// that fails does not keep the batch from the others.
func (d *Dispatcher) deliver(ctx context.Context, b batch) (told map[string]uint64, failures []error) {
	if len(b.events) == 0 {
		return nil, nil
	}
	told = map[string]uint64{}
	err := d.eachPrimary(ctx, b.kind, b.target, func(primary *metav1.PartialObjectMetadata) {
		news, err := d.tell(ctx, b, primary)
		if err != nil {
			if !apierrors.IsNotFound(err) {
				failures = append(failures, fmt.Errorf("%s %s: %w", b.kind.Name, klog.KObj(primary), err))
			}
			return
		}
		for name := range news {
			told[name]++
		}
	})
	if client.IgnoreNotFound(err) != nil {
		failures = append(failures, fmt.Errorf("read %s: %w", b.kind.Resource.GroupResource(), err))
	}
	return told, failures
}

// eachPrimary reads live, so that no primary kind has to be cached.
func (d *Dispatcher) eachPrimary(ctx context.Context, kind match.Kind, target match.Target, visit func(*metav1.PartialObjectMetadata)) error {
	primaries := d.primaries.Resource(kind.Resource).Namespace(target.Namespace)
	if target.Name != "" {
		// An owner reference may hold a name that no object can have.
		if len(target.Name) > validation.DNS1123SubdomainMaxLength || len(rest.IsValidPathSegmentName(target.Name)) > 0 {
			return nil
		}
		primary, err := primaries.Get(ctx, target.Name, metav1.GetOptions{})
		if err == nil {
			visit(primary)
		}
		return err
	}
	for options := (metav1.ListOptions{Limit: pageSize}); ; {
		page, err := primaries.List(ctx, options)
		if err != nil {
			return err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return nil
		}
	}
}

func (d *Dispatcher) tell(ctx context.Context, b batch, primary *metav1.PartialObjectMetadata) (news v1alpha1.ObservedEvents, _ error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	namespace, name := primary.Namespace, primary.Name
	err := retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		if primary == nil {
			if primary, err = d.primaries.Resource(b.kind.Resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{}); err != nil {
				return err
			}
		}
		err = d.sink.Update(ctx, b.kind, primary, func(stored v1alpha1.ObservedEvents) v1alpha1.ObservedEvents {
			news = untold(b.events, stored, d.horizon())
			return news
		})
		primary = nil
		return err
	})
	return news, err
}

// untold returns the events that are news to a primary. It keeps a delivery
// from being repeated when the process died before its checkpoint was saved.
func untold(events, stored v1alpha1.ObservedEvents, horizon uint64) v1alpha1.ObservedEvents {
	news := v1alpha1.ObservedEvents{}
	for name, event := range events {
		last := stored[name]
		// A version beyond the horizon was restored from another cluster, and says nothing here.
		at := version(last.ResourceVersion)
		overtaken := version(event.ResourceVersion) <= at && at <= horizon
		createdAgain := event.Lifecycle == v1alpha1.LifecycleCreate && event.UID == last.UID
		if !overtaken && !createdAgain {
			news[name] = event
		}
	}
	return news
}
