package webhooks

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy/reservation"
)

// ownerTimeout lets the wait for a busy bucket end in an answer of ours, before
// the API server's own timeout turns it into a 500.
const ownerTimeout = 20 * time.Second

func decodeReservation(req admission.Request) (*celld.CelldStorageReservation, error) {
	object, err := reservations.decodeOne(req.Object)
	if object == nil {
		return nil, cmp.Or(err, errors.New("the request holds no reservation"))
	}
	return object.(*celld.CelldStorageReservation), nil
}

// decideOwner ignores the enforcement mode: a shared bucket costs data.
func (g *Gate) decideOwner(ctx context.Context, req admission.Request) (decision, error) {
	d := decision{mode: Deny}
	r, err := decodeReservation(req)
	if err != nil {
		return d, err
	}
	ctx, cancel := context.WithTimeout(ctx, ownerTimeout)
	defer cancel()
	if stored, err := gather.Reservation(ctx, g.live(), r.Name); stored != nil || err != nil {
		return d, err
	}

	var rivals []*celld.CelldStorageReservation
	switch {
	case g.locks == nil:
		rivals, err = gather.Rivals(ctx, g.live(), r)
	case isDryRun(req):
		rivals, err = gather.CurrentRivals(ctx, g.options.Cached, g.options.Live, r)
	default:
		rivals, err = g.lockOrFindRivals(ctx, r)
	}
	if err == nil && !reservation.NameTaken(r, rivals) {
		d.denials = reservation.SoleOwner(r, rivals)
	}
	return d, err
}

// lockOrFindRivals returns what keeps r from being stored. If nothing does, r
// holds the lock of its bucket past this call.
func (g *Gate) lockOrFindRivals(ctx context.Context, r *celld.CelldStorageReservation) ([]*celld.CelldStorageReservation, error) {
	leave, err := g.locks.Queue(ctx, r.Spec.Bucket)
	if err != nil {
		return nil, err
	}
	defer leave()
	if owner, err := g.knownOwner(ctx, r); owner != nil || err != nil {
		return []*celld.CelldStorageReservation{owner}, err
	}

	keep := false
	defer func() {
		if !keep {
			g.unlock(ctx, r.UID)
		}
	}()
	if err := g.locks.Acquire(ctx, r); err != nil {
		return nil, err
	}
	rivals, err := gather.CurrentRivals(ctx, g.options.Cached, g.options.Live, r)
	keep = err == nil && !reservation.NameTaken(r, rivals) && reservation.Owner(r, rivals) == nil
	return rivals, err
}

// knownOwner finds a conflict in the cache and confirms it live. A refusal needs no lock.
func (g *Gate) knownOwner(ctx context.Context, r *celld.CelldStorageReservation) (*celld.CelldStorageReservation, error) {
	rivals, err := gather.Rivals(ctx, g.options.Cached, r)
	owner := reservation.Owner(r, rivals)
	if owner == nil || err != nil {
		return nil, err
	}
	stored, err := gather.Reservation(ctx, g.options.Live, owner.Name)
	if stored == nil || stored.UID != owner.UID {
		return nil, err
	}
	return owner, nil
}

func (g *Gate) unlock(ctx context.Context, reservation types.UID) {
	if err := g.locks.Release(ctx, reservation); err != nil {
		g.options.Log.Error(err, "Cannot release the lock of a bucket; the next create takes it over", "reservationUID", reservation)
	}
}

func (g *Gate) decideDeadline(_ context.Context, req admission.Request) (decision, error) {
	d := decision{mode: g.options.Enforcement}
	r, err := decodeReservation(req)
	if err == nil {
		d.sort(reservation.ClaimedInTime(r, g.options.Clock.Now()), nil)
	}
	return d, err
}
