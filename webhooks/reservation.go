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

	// Only a create that will be stored keeps the lock past this call.
	keep := false
	if g.locks != nil && !isDryRun(req) {
		defer func() {
			if !keep {
				g.unlock(ctx, r.UID)
			}
		}()
		if err := g.locks.Acquire(ctx, r); err != nil {
			return d, err
		}
	}
	rivals, err := gather.Rivals(ctx, g.live(), r)
	if err != nil || reservation.NameTaken(r, rivals) {
		return d, err
	}
	d.denials = reservation.SoleOwner(r, rivals)
	keep = len(d.denials) == 0
	return d, nil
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
