package conformance_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
)

const fleetUID = "fleet-uid"

func newBucket() string { return "bucket-" + rand.String(10) }

func wholeBucket(bucket string) *celld.CelldStorageReservation {
	name := "r-" + rand.String(12)
	return &celld.CelldStorageReservation{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       celld.ReservationSpec{Bucket: bucket, FleetName: name, FleetNamespace: "fleets", FleetUID: fleetUID, SpecHash: "hash"},
	}
}

func prefixOf(bucket, prefix string) *celld.CelldStorageReservation {
	r := wholeBucket(bucket)
	r.Spec.Prefix = prefix
	return r
}

// seed asks for a copy of that many objects, each with the longest names allowed.
func seed(objects int) *celld.CelldStorageReservation {
	r := prefixOf(newBucket(), "preview")
	r.Spec.Initialization = &celld.Initialization{
		Deadline:    metav1.NewTime(clock.Now().Add(24 * time.Hour)),
		Executor:    "copier",
		Selection:   celld.Selection{Source: "production"},
		SourceFleet: celld.SourceFleet{Name: "production", Namespace: "fleets", UID: "source-uid"},
		Target: celld.Target{
			FleetName:       "preview",
			PreviewFleetRef: celld.PoolReference{Name: "pool", UID: "pool-uid"},
			PreviewName:     "preview",
			PreviewUID:      "preview-uid",
			StorageURL:      "s3://" + r.Spec.Bucket + "/preview",
		},
	}
	for i := range objects {
		selection := &r.Spec.Initialization.Selection
		selection.Objects = append(selection.Objects, celld.DurableObject{Class: strings.Repeat("C", 128), ID: fmt.Sprintf("%0256d", i)})
	}
	return r
}

// manifestOf lists the objects in reverse, since their order must not matter.
func manifestOf(objects []celld.DurableObject, version string) *celld.Manifest {
	manifest := &celld.Manifest{Objects: make([]celld.Snapshot, len(objects))}
	for i, object := range objects {
		manifest.Objects[len(objects)-1-i] = celld.Snapshot{
			DurableObject: object,
			Digest:        fmt.Sprintf("%x", sha256.Sum256([]byte(object.ID))),
			SnapshotID:    object.ID,
			SourceVersion: version,
		}
	}
	return manifest
}

// newReservation stores a reservation until the test ends.
func newReservation(t *testing.T, r *celld.CelldStorageReservation) *celld.CelldStorageReservation {
	t.Helper()
	create(t, r)
	t.Cleanup(func() { release(t, r) })
	return r
}

func release(t *testing.T, r *celld.CelldStorageReservation) {
	t.Helper()
	require.NoError(t, patch(t, r, `{"metadata": {"annotations": {"fleetgate.io/override": "a test has ended"}}}`))
	require.NoError(t, cluster.Client.Delete(context.WithoutCancel(t.Context()), r))
}

// assertReservationsStay tries each way to delete a reservation.
func assertReservationsStay(t *testing.T, r *celld.CelldStorageReservation) {
	t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: "celldstoragereservations.celld.eric.dev"}}
	for _, attempt := range []struct {
		object client.Object
		answer string
	}{{r, "a reservation is never deleted"}, {crd, "would erase every reservation"}} {
		assertForbidden(t, cluster.Client.Delete(t.Context(), attempt.object), attempt.answer)
		named := client.MatchingFields{"metadata.name": attempt.object.GetName()}
		assertForbidden(t, cluster.Client.DeleteAllOf(t.Context(), attempt.object, named), attempt.answer)
	}
}
