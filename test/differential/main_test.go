// Package differential_test sends the same writes to the offline engine and to
// a real API server, and fails wherever their answers differ.
package differential_test

import (
	"context"
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

var (
	mutants = flag.Int("mutants", 2000, "how many mutated writes each test sends")
	seed    = flag.Uint64("seed", 1, "the seed of the mutations")
)

func serverOf(t *testing.T, cluster *testcluster.Cluster) suite.Target {
	t.Helper()
	server, err := suite.NewCluster(cluster.Config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close(context.WithoutCancel(t.Context()))) })
	return server
}
