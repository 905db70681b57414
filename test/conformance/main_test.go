// Package conformance_test holds admission to its promises on a real API server.
// The rule cases cover one write at a time; the other tests cover what a case
// cannot say: races, outages, upgrades and long random sequences.
//
// A test that disturbs the whole cluster does not call t.Parallel, and so runs alone.
package conformance_test

import (
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"

	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

var (
	cluster   *testcluster.Cluster
	fleetgate *testcluster.Fleetgate
	// clock is the webhooks'. While it stands still, a lock that leaks is never taken over.
	clock = clocktesting.NewFakeClock(time.Now())
)

func TestMain(m *testing.M) {
	cluster = testcluster.MustStart(testcluster.Options{})
	defer cluster.MustStop()
	fleetgate = cluster.MustServe(testcluster.ServeOptions{Replicas: 2, Webhooks: webhooks.Options{Clock: clock}})
	defer fleetgate.MustStop()
	m.Run()
}
