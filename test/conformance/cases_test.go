package conformance_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

const ruleCases = "../rules/"

func TestRuleCases(t *testing.T) {
	t.Parallel()
	files, err := suite.Load(ruleCases)
	require.NoError(t, err)

	// Some cases need a cluster without any Environment.
	own := testcluster.Start(t, testcluster.Options{})
	t.Cleanup(own.MustServe(testcluster.ServeOptions{Webhooks: webhooks.Options{Controllers: true}}).MustStop)
	target, err := suite.NewCluster(own.Config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, target.Close(context.WithoutCancel(t.Context()))) })

	for _, file := range files {
		t.Run(strings.TrimPrefix(file.Path, ruleCases), func(t *testing.T) {
			for _, c := range file.Cases {
				t.Run(c.Name, func(t *testing.T) { assert.NoError(t, c.Run(t.Context(), target)) })
			}
		})
	}
}
