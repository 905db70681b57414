package e2e

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// assertConforms runs every rule case. The cases write statuses of their own, so no replica leads meanwhile.
func (s *site) assertConforms(t *testing.T) {
	files, err := suite.Load(repository + "/test/rules")
	require.NoError(t, err)
	target, err := suite.NewCluster(s.Config)
	require.NoError(t, err)

	lease := s.takeLease(t)
	cases := 0
	for _, file := range files {
		for _, c := range file.Cases {
			assert.NoError(t, c.Run(t.Context(), target), c.Name)
			cases++
		}
	}
	t.Logf("%d cases", cases)
	require.NoError(t, target.Close(t.Context()))
	require.NoError(t, s.Client.Delete(t.Context(), lease))
}

// takeLease deposes the leader, which must drain instead of dying, and replaces its pod as the kubelet would.
func (s *site) takeLease(t *testing.T) *coordinationv1.Lease {
	t.Helper()
	pods := s.livePods()
	leader := pods[slices.IndexFunc(pods, (*pod).hasLed)]
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	s.Await(t, lease, func(c *assert.CollectT) {
		lease.Spec.HolderIdentity, lease.Spec.LeaseDurationSeconds = new("test"), new(int32(math.MaxInt32))
		assert.NoError(c, s.Client.Update(t.Context(), lease))
	})
	replacement := s.startPod(t)
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.True(c, leader.exited(), "the deposed leader still runs") })
	assert.Contains(t, leader.log(), `"msg":"Draining"`)
	replacement.awaitReady(t)
	return lease
}
