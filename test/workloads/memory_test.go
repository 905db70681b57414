package workloads_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/client-go/util/workqueue"
)

// This test measures the whole process, so it is not parallel.
func TestUnreferencedSecretsAreNotCached(t *testing.T) {
	const secrets, bytesEach = 200, 200 << 10
	s := newSpace(t)
	bucket := s.core("ObjectStorageConfig", "bucket",
		"{type: GCS, gcs: {bucketName: b, auth: {type: credentials, credentials: {secretRef: {name: key, key: k}}}}}")
	s.ready(bucket, "False/MissingSecret")
	before := liveHeap()

	workqueue.ParallelizeUntil(t.Context(), 4, secrets, func(i int) {
		secret := s.secretRef("unrelated-" + strconv.Itoa(i))
		// An annotation would weigh on a cache of only the metadata too.
		secret.Annotations = map[string]string{"example.com/ballast": strings.Repeat("x", bytesEach)}
		assert.NoError(t, cluster.Client.Create(t.Context(), secret))
	})
	// Changes arrive in order, so the manager has seen all the others by then.
	s.secret("key", "k", "v")
	s.ready(bucket, "True/Healthy")

	assert.Less(t, liveHeap()-before, int64(secrets*bytesEach/2))
}

func liveHeap() int64 {
	// The second collection empties the sync.Pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
