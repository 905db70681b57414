package conformance_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/server"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const racers = 20

// race sends all creates at once, and returns those that were stored.
func race(t *testing.T, racer func(i int) *celld.CelldStorageReservation) (stored []*celld.CelldStorageReservation) {
	t.Helper()
	var (
		start   = make(chan struct{})
		running sync.WaitGroup
		all     [racers]*celld.CelldStorageReservation
		errs    [racers]error
	)
	for i := range racers {
		all[i] = racer(i)
		running.Go(func() {
			<-start
			errs[i] = cluster.Client.Create(t.Context(), all[i])
		})
	}
	close(start)
	running.Wait()
	for i, err := range errs {
		if err == nil {
			stored = append(stored, all[i])
		} else {
			require.ErrorContains(t, err, "BucketReserved")
		}
	}
	return stored
}

func TestOfRacingReservationsOneIsStored(t *testing.T) {
	t.Parallel()
	for round := range 50 {
		bucket := newBucket()
		stored := race(t, func(int) *celld.CelldStorageReservation { return wholeBucket(bucket) })
		require.Len(t, stored, 1, "round %d", round)
		release(t, stored[0])
	}
}

func TestOfAWholeBucketRacingAPrefixOneIsStored(t *testing.T) {
	t.Parallel()
	for round := range 50 {
		bucket := newBucket()
		stored := race(t, func(i int) *celld.CelldStorageReservation { return prefixOf(bucket, []string{"", "preview"}[i%2]) })
		require.Len(t, stored, 1, "round %d", round)
		release(t, stored[0])
	}
}

func TestRacingPrefixesOfAPoolAreAllStored(t *testing.T) {
	t.Parallel()
	pool := wholeBucket(newBucket())
	pool.Spec.OwnerKind = celld.OwnerKindPool
	create(t, pool)

	stored := race(t, func(i int) *celld.CelldStorageReservation {
		return prefixOf(pool.Spec.Bucket, fmt.Sprintf("preview-%d", i))
	})
	assert.Len(t, stored, racers)
	cluster.AwaitGone(t, lockOf(pool.Spec.Bucket))
}

func TestABucketIsFreeOnceItsReservationIsOverridden(t *testing.T) {
	t.Parallel()
	bucket := newBucket()
	for range 5 {
		r := wholeBucket(bucket)
		create(t, r)
		cluster.AwaitGone(t, lockOf(bucket))
		release(t, r)
	}
}

func lockOf(bucket string) *coordinationv1.Lease {
	hash := sha256.Sum256([]byte(bucket))
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: server.DefaultNamespace, Name: fmt.Sprintf("bucket-%x", hash[:20])}}
}

// abandonLock leaves a lock as a create does that was admitted and then never stored.
func abandonLock(t *testing.T, bucket string) *coordinationv1.Lease {
	lock := lockOf(bucket)
	lock.Annotations = map[string]string{"fleetgate.io/reservation": "never-stored"}
	lock.Spec.HolderIdentity = new("uid-of-" + bucket)
	create(t, lock)
	return lock
}

func TestADryRunTakesNoLock(t *testing.T) {
	t.Parallel()
	bucket := newBucket()
	require.NoError(t, cluster.Client.Create(t.Context(), wholeBucket(bucket), client.DryRunAll))
	assertGone(t, lockOf(bucket))

	create(t, wholeBucket(bucket))
	cluster.AwaitGone(t, lockOf(bucket))
	abandonLock(t, bucket)
	assertRefusedAt(t, cluster.Client.Create(t.Context(), wholeBucket(bucket), client.DryRunAll), "spec.bucket", "BucketReserved")
}

// An operator creates its reservation on every reconcile, and relies on this answer.
func TestAStoredNameGetsAlreadyExistsEvenWhileItsBucketIsLocked(t *testing.T) {
	t.Parallel()
	r := wholeBucket(newBucket())
	create(t, r.DeepCopy())
	cluster.AwaitGone(t, lockOf(r.Spec.Bucket))
	abandonLock(t, r.Spec.Bucket)

	err := cluster.Client.Create(t.Context(), r)
	assert.True(t, apierrors.IsAlreadyExists(err), "got %v", err)
}

func TestAnAbandonedLockIsTakenOverAfterAMinute(t *testing.T) {
	r := wholeBucket(newBucket())
	abandonLock(t, r.Spec.Bucket)
	try := func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		return cluster.Client.Create(ctx, r.DeepCopy())
	}
	require.Error(t, try())
	clock.Step(59 * time.Second)
	require.Error(t, try())
	assertGone(t, r)

	testcluster.Eventually(t, func(c *assert.CollectT) {
		clock.Step(time.Minute)
		assert.NoError(c, client.IgnoreAlreadyExists(try()))
	})
}
