// Package bucketlock lets one reservation of a bucket at a time be on its way
// from admission to storage, across all replicas. Without it, two creates could
// each list the reservations before the other is stored.
package bucketlock

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
)

const (
	// abandonedAfter outlasts the API server's own limit on a create, so a holder
	// that is not stored by then never will be.
	abandonedAfter = 60 * time.Second

	reservationAnnotation = "fleetgate.io/reservation"
)

// Locks are Leases in one namespace, one for each bucket with a create under way.
type Locks struct {
	client    client.Client
	namespace string
	clock     clock.Clock

	// turns maps a bucket to a channel that closes when the turn of its current create ends.
	turns sync.Map
	// held maps the UID of each reservation that this process admitted to its bucket.
	held *cache.Expiring
	// sightings maps each holder to when this process first saw it, since
	// replicas cannot trust each other's clocks.
	sightings   *cache.Expiring
	sightingsMu sync.Mutex
}

// New returns the locks of a namespace. The client must not read from a cache.
func New(c client.Client, namespace string, clock clock.Clock) *Locks {
	return &Locks{client: c, namespace: namespace, clock: clock, held: cache.NewExpiring(), sightings: cache.NewExpiring()}
}

// Acquire waits until the reservation holds the lock of its bucket, or ctx ends.
func (l *Locks) Acquire(ctx context.Context, r *celld.CelldStorageReservation) error {
	l.held.Set(r.UID, r.Spec.Bucket, 2*abandonedAfter)
	retry := wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.5, Jitter: 1, Steps: 10, Cap: 100 * time.Millisecond}
	err := retry.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		acquired, err := l.try(ctx, r)
		if lostRace(err) {
			return false, nil
		}
		return acquired, err
	})
	if ctx.Err() != nil && err != nil {
		return errBusy(r.Spec.Bucket)
	}
	return err
}

// lostRace tells another replica's write from a failure. NotFound needs a closer
// look, since a missing namespace gives it too.
func lostRace(err error) bool {
	var status *apierrors.StatusError
	gone := apierrors.IsNotFound(err) && errors.As(err, &status) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Kind == "leases"
	return gone || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

func (l *Locks) try(ctx context.Context, r *celld.CelldStorageReservation) (bool, error) {
	lease := l.lease(r.Spec.Bucket)
	err := l.client.Get(ctx, client.ObjectKeyFromObject(lease), lease)
	if apierrors.IsNotFound(err) {
		return true, l.client.Create(ctx, heldBy(lease, r))
	}
	if err != nil {
		return false, err
	}
	if holder(lease) == r.UID {
		return true, nil
	}
	if free, err := l.free(ctx, lease); !free {
		return false, err
	}
	return true, l.client.Update(ctx, heldBy(lease, r))
}

func (l *Locks) free(ctx context.Context, lease *coordinationv1.Lease) (bool, error) {
	if l.clock.Since(l.firstSeen(holder(lease))) >= abandonedAfter {
		return true, nil
	}
	stored, err := gather.Reservation(ctx, l.client, lease.Annotations[reservationAnnotation])
	return stored != nil && stored.UID == holder(lease), err
}

func (l *Locks) firstSeen(holder types.UID) time.Time {
	l.sightingsMu.Lock()
	defer l.sightingsMu.Unlock()
	if at, ok := l.sightings.Get(holder); ok {
		return at.(time.Time)
	}
	now := l.clock.Now()
	l.sightings.Set(holder, now, 24*time.Hour)
	return now
}

// Release frees the lock that this process took for a reservation, if it did.
// Call it once the reservation is refused or stored.
func (l *Locks) Release(ctx context.Context, reservation types.UID) error {
	bucket, ok := l.held.Get(reservation)
	if !ok {
		return nil
	}
	l.held.Delete(reservation)

	// A refusal may come with the caller's deadline, and must free the lock all the same.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	lease := l.lease(bucket.(string))
	if err := l.client.Get(ctx, client.ObjectKeyFromObject(lease), lease); err != nil || holder(lease) != reservation {
		return client.IgnoreNotFound(err)
	}
	err := l.client.Delete(ctx, lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion})
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

func (l *Locks) lease(bucket string) *coordinationv1.Lease {
	hash := sha256.Sum256([]byte(bucket))
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: l.namespace, Name: "bucket-" + hex.EncodeToString(hash[:20])}}
}

func holder(lease *coordinationv1.Lease) types.UID {
	return types.UID(ptr.Deref(lease.Spec.HolderIdentity, ""))
}

func heldBy(lease *coordinationv1.Lease, r *celld.CelldStorageReservation) *coordinationv1.Lease {
	metav1.SetMetaDataAnnotation(&lease.ObjectMeta, reservationAnnotation, r.Name)
	lease.Spec = coordinationv1.LeaseSpec{HolderIdentity: ptr.To(string(r.UID))}
	return lease
}
