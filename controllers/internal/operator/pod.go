package operator

import (
	"cmp"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// MergePod returns own, with each field that it does not set taken whole from preset.
func MergePod(own, preset core.Pod) core.Pod {
	if len(own.PodLabels) == 0 {
		own.PodLabels = preset.PodLabels
	}
	if len(own.PodAnnotations) == 0 {
		own.PodAnnotations = preset.PodAnnotations
	}
	own.Scheduling = cmp.Or(own.Scheduling, preset.Scheduling, &core.Scheduling{})
	return own
}
