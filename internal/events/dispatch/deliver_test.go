package dispatch

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

func TestUntold(t *testing.T) {
	type observed = v1alpha1.ObservedEvent
	event := observed{UID: "a", ResourceVersion: "50", Lifecycle: "create"}
	for name, tc := range map[string]struct {
		last observed
		news bool
	}{
		"nothing yet":                    {observed{}, true},
		"an older Event":                 {observed{UID: "b", ResourceVersion: "9"}, true},
		"the same":                       {event, false},
		"a newer Event":                  {observed{UID: "b", ResourceVersion: "100"}, false},
		"its creation before a repeat":   {observed{UID: "a", ResourceVersion: "40"}, false},
		"a version from another cluster": {observed{UID: "b", ResourceVersion: "101"}, true},
	} {
		news := untold(v1alpha1.ObservedEvents{"ready": event}, v1alpha1.ObservedEvents{"ready": tc.last}, 100)
		assert.Equal(t, tc.news, len(news) == 1, name)
	}
}
