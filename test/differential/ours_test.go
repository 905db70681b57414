package differential_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

func TestRuleCasesAndTheirMutants(t *testing.T) {
	t.Parallel()
	files, err := suite.Load("../rules")
	require.NoError(t, err)
	definitions, err := crds.Definitions()
	require.NoError(t, err)
	offline, err := check.NewEngine(check.Options{})
	require.NoError(t, err)
	cluster := testcluster.Start(t, testcluster.Options{})
	t.Cleanup(cluster.MustServe(testcluster.ServeOptions{Webhooks: webhooks.Options{Controllers: true}}).MustStop)

	compare(t, offline, serverOf(t, cluster), len(definitions), func(target suite.Target) {
		for _, file := range files {
			for _, c := range file.Cases {
				assert.NoError(t, c.Run(t.Context(), target), c.Name)
			}
		}
	})
}
