package gather

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
)

// Reservation reads a reservation, or returns nil if none has that name.
func Reservation(ctx context.Context, reader client.Reader, name string) (*celld.CelldStorageReservation, error) {
	return get[celld.CelldStorageReservation](ctx, reader, name)
}

// Rivals reads the reservations that have the bucket or the name of r.
func Rivals(ctx context.Context, reader client.Reader, r *celld.CelldStorageReservation) ([]*celld.CelldStorageReservation, error) {
	var all celld.CelldStorageReservationList
	err := list(ctx, reader, &all)
	stored := make([]*celld.CelldStorageReservation, len(all.Items))
	for i := range all.Items {
		stored[i] = &all.Items[i]
	}
	return rivalsAmong(stored, r), err
}

// CurrentRivals is Rivals without a cache's lag. It lists only identities live:
// a spec never changes, so the cache can supply that of each UID that it knows.
func CurrentRivals(ctx context.Context, cached, live client.Reader, r *celld.CelldStorageReservation) ([]*celld.CelldStorageReservation, error) {
	var identities metav1.PartialObjectMetadataList
	identities.SetGroupVersionKind(celld.GroupVersion.WithKind("CelldStorageReservationList"))
	if err := list(ctx, live, &identities); err != nil {
		return nil, err
	}
	stored := make([]*celld.CelldStorageReservation, 0, len(identities.Items))
	for _, identity := range identities.Items {
		found, err := Reservation(ctx, cached, identity.Name)
		if err == nil && (found == nil || found.UID != identity.UID) {
			found, err = Reservation(ctx, live, identity.Name)
		}
		if err != nil {
			return nil, err
		}
		if found != nil {
			stored = append(stored, found)
		}
	}
	return rivalsAmong(stored, r), nil
}

func rivalsAmong(stored []*celld.CelldStorageReservation, r *celld.CelldStorageReservation) []*celld.CelldStorageReservation {
	return slices.DeleteFunc(stored, func(other *celld.CelldStorageReservation) bool {
		return other.Spec.Bucket != r.Spec.Bucket && other.Name != r.Name
	})
}
