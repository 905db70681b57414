package cluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/meta"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// justApplied is the outcome of the first reconciliation of a cluster that has only brokers.
func justApplied(in inputs) outcome {
	brokers := render(in, false).brokers
	brokers.Generation = 1
	return outcome{applied: &in, stored: stored{brokers: brokers}}
}

func TestGracePeriodOfTheBrokers(t *testing.T) {
	in := scenarioInputs(t, "embedded-s3")
	in.Zeebe.Replicas = new(int32(3))
	cluster, out := &core.CamundaCluster{}, justApplied(in)
	clock := clocktesting.NewFakePassiveClock(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))
	after := func(d time.Duration) (string, time.Duration) {
		clock.SetTime(clock.Now().Add(d))
		remaining := report(cluster, out, status.Grace{Clock: clock})
		return meta.FindStatusCondition(cluster.Status.Conditions, "ZeebeReady").Reason, remaining
	}
	expect := func(d time.Duration, reason string, remaining time.Duration) {
		t.Helper()
		gotReason, gotRemaining := after(d)
		assert.Equal(t, reason, gotReason)
		assert.Equal(t, remaining, gotRemaining)
	}

	expect(0, status.Creating, 30*time.Minute)
	expect(29*time.Minute, status.Creating, time.Minute)
	expect(time.Minute, status.Down, 0)
	assert.Equal(t, status.Down, meta.FindStatusCondition(cluster.Status.Conditions, status.Ready).Reason)

	out.brokers.Status.Replicas, out.brokers.Status.ReadyReplicas = 3, 1
	expect(0, status.Degraded, 0)
	out.stopped = true
	expect(time.Hour, status.Suspending, 0)
	out.stopped = false
	expect(time.Hour, status.Creating, 30*time.Minute)
}

func TestReadySaysWhenElasticsearchIsNotBackedUp(t *testing.T) {
	in := scenarioInputs(t, "embedded-s3")
	assert.NotContains(t, readyCondition(&core.CamundaCluster{}, justApplied(in), nil).Message, "not backed up")

	in.elasticsearch.SnapshotRepository = ""
	ready := readyCondition(&core.CamundaCluster{}, justApplied(in), nil)

	assert.Equal(t, status.Healthy, ready.Reason)
	assert.Contains(t, ready.Message, "the secondary storage is not backed up yet")
}
