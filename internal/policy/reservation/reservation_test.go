package reservation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/reservation"
)

func TestSoleOwner(t *testing.T) {
	type spec = celld.ReservationSpec
	whole, pool := spec{Bucket: "a"}, spec{Bucket: "a", OwnerKind: celld.OwnerKindPool, FleetNamespace: "x"}
	prefix := spec{Bucket: "a", Prefix: "p", FleetNamespace: "x"}
	for name, tc := range map[string]struct {
		a, b     spec
		conflict bool
	}{
		"two buckets":                        {whole, spec{Bucket: "b"}, false},
		"one bucket at two endpoints":        {whole, spec{Bucket: "a", Endpoint: "https://minio.example"}, true},
		"a whole bucket and a prefix":        {whole, prefix, true},
		"a whole bucket and a pool":          {whole, pool, true},
		"two pools":                          {pool, pool, true},
		"a pool and its prefix":              {pool, prefix, false},
		"a pool and a prefix from elsewhere": {pool, spec{Bucket: "a", Prefix: "p", FleetNamespace: "y"}, true},
		"two prefixes":                       {prefix, spec{Bucket: "a", Prefix: "pp"}, false},
		"one prefix twice":                   {prefix, prefix, true},
	} {
		t.Run(name, func(t *testing.T) {
			for _, order := range [][2]spec{{tc.a, tc.b}, {tc.b, tc.a}} {
				violations := reservation.SoleOwner(&celld.CelldStorageReservation{Spec: order[0]}, []*celld.CelldStorageReservation{{Spec: order[1]}})
				assert.Equal(t, tc.conflict, len(violations) > 0)
			}
		})
	}
}
