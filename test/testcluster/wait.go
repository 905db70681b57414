package testcluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// Patience is how long a test waits for something that should happen. It allows for a busy machine.
	Patience     = 90 * time.Second
	pollInterval = 50 * time.Millisecond
)

// Eventually retries check until its assertions hold, and fails the test with the last ones that did not.
func Eventually(t testing.TB, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, Patience, pollInterval)
}

// Await reads obj, by its name, until the assertions of check hold for it.
func (c *Cluster) Await(t testing.TB, obj client.Object, check func(*assert.CollectT)) {
	t.Helper()
	key := client.ObjectKeyFromObject(obj)
	Eventually(t, func(collect *assert.CollectT) {
		require.NoError(collect, c.Client.Get(t.Context(), key, obj))
		check(collect)
	})
}

// AwaitGone waits until nothing is stored under the name of obj.
func (c *Cluster) AwaitGone(t testing.TB, obj client.Object) {
	t.Helper()
	key := client.ObjectKeyFromObject(obj)
	Eventually(t, func(collect *assert.CollectT) {
		err := c.Client.Get(t.Context(), key, obj)
		assert.True(collect, apierrors.IsNotFound(err), "%s is still there (finalizers %v, error %v)", key, obj.GetFinalizers(), err)
	})
}
