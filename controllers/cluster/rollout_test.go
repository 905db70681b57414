package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
)

func TestRolloutCondition(t *testing.T) {
	for name, tc := range map[string]struct {
		generation, observed            int64
		wanted, present, updated, ready int32
		failure, previous, want         string
	}{
		"just created":                {1, 0, 2, 0, 0, 0, "", "", status.Creating},
		"first pods start":            {1, 1, 2, 2, 2, 1, "", status.Creating, status.Creating},
		"ready":                       {1, 1, 2, 2, 2, 2, "", status.Creating, status.Healthy},
		"change not yet seen":         {2, 1, 2, 2, 2, 2, "", status.Healthy, status.Updating},
		"old pods are ready":          {2, 2, 2, 2, 0, 2, "", status.Updating, status.Updating},
		"one old pod is left":         {2, 2, 2, 3, 2, 2, "", status.Updating, status.Updating},
		"last new pod starts":         {2, 2, 2, 2, 2, 1, "", status.Updating, status.Updating},
		"more replicas wanted":        {2, 1, 3, 2, 2, 2, "", status.Healthy, status.Scaling},
		"added pod starts":            {2, 2, 3, 3, 3, 2, "", status.Scaling, status.Scaling},
		"resumed":                     {3, 2, 2, 0, 0, 0, "", status.Suspended, status.Scaling},
		"no replicas wanted":          {2, 2, 0, 0, 0, 0, "", status.Scaling, status.Healthy},
		"a pod fails with no change":  {1, 1, 2, 2, 2, 1, "", status.Healthy, status.Failing},
		"and keeps failing":           {1, 1, 2, 2, 2, 0, "", status.Failing, status.Failing},
		"pods cannot be created":      {1, 1, 2, 0, 0, 0, "exceeded quota", status.Creating, status.Failing},
		"failure of an earlier state": {2, 1, 2, 2, 2, 0, "deadline", status.Failing, status.Updating},
	} {
		t.Run(name, func(t *testing.T) {
			state := rollout{"Deployment a", tc.generation, tc.observed, tc.wanted, tc.present, tc.updated, tc.ready, tc.failure}

			got := state.condition("GatewayReady", tc.previous)

			assert.Equal(t, tc.want, got.Reason)
			assert.Equal(t, tc.want == status.Healthy, got.Status == metav1.ConditionTrue)
		})
	}
}
