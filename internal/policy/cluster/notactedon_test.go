package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
)

func TestAMissingPresetMayGiveAComponentPods(t *testing.T) {
	in := cluster.Input{Spec: core.ClusterSpec{PresetRef: "large", Operate: core.Component{Workload: core.Workload{Replicas: new(int32(2))}}}}
	assert.Empty(t, cluster.NotActedOnWithPreset(in))

	in.Preset = &core.CamundaClusterPreset{}
	assert.Equal(t, []cluster.Problem{{
		Field:   "spec.operate.replicas",
		Message: "the field is not acted on: an embedded component has no pods of its own",
	}}, cluster.NotActedOnWithPreset(in))
}
