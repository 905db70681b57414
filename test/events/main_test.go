// Package events_test runs EventObservers and Sources against a real API server.
package events_test

import (
	"testing"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

var cluster *testcluster.Cluster

func TestMain(m *testing.M) {
	cluster = testcluster.MustStart(testcluster.Options{
		// A watch that falls behind by a few seconds then really has to list again.
		APIServerFlags: map[string]string{"etcd-compaction-interval": "2s"},
	})
	defer cluster.MustStop()
	m.Run()
}
