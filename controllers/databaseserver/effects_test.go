package databaseserver

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/effects"
)

func TestNoFieldIsSilentlyIgnored(t *testing.T) {
	effects.Walk{
		Actor:     effects.DatabaseServer,
		Scenarios: []effects.Objects{effects.Load(t, "testdata/effects.yaml")},
		Render: func(objects effects.Objects) any {
			stored := &core.DatabaseServer{}
			if err := objects.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "postgres"}, stored); err != nil {
				return err.Error()
			}
			s, images, err := (&reconciler{client: objects.Client()}).effective(t.Context(), stored)
			if err != nil {
				return err.Error()
			}
			return []any{renderCluster(s, images), renderAccount(s), renderContract(s)}
		},
	}.Run(t)
}
