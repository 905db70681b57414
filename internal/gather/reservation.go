package gather

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
)

// Reservation reads a reservation, or returns nil if none has that name.
func Reservation(ctx context.Context, reader client.Reader, name string) (*celld.CelldStorageReservation, error) {
	return get[celld.CelldStorageReservation](ctx, reader, name)
}

// Rivals reads the reservations that have the bucket or the name of r. The
// reader must not be a cache, which cannot page and may lag.
func Rivals(ctx context.Context, reader client.Reader, r *celld.CelldStorageReservation) ([]*celld.CelldStorageReservation, error) {
	var rivals []*celld.CelldStorageReservation
	for next := ""; ; {
		var page celld.CelldStorageReservationList
		if err := list(ctx, reader, &page, client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, err
		}
		for _, stored := range page.Items {
			if stored.Spec.Bucket == r.Spec.Bucket || stored.Name == r.Name {
				rivals = append(rivals, &stored)
			}
		}
		if next = page.Continue; next == "" {
			return rivals, nil
		}
	}
}
