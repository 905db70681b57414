package database

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/effects"
)

func TestNoFieldIsSilentlyIgnored(t *testing.T) {
	effects.Walk{
		Actor:     effects.Database,
		Scenarios: []effects.Objects{effects.Load(t, "testdata/effects.yaml")},
		Render: func(objects effects.Objects) any {
			d := &core.Database{}
			if err := objects.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "camunda"}, d); err != nil {
				return err.Error()
			}
			return []any{logical(d), renderConfig(d), renderSecondaryStorage(d)}
		},
	}.Run(t)
}
