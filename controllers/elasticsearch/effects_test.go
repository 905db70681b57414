package elasticsearch

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/effects"
)

func TestNoFieldIsSilentlyIgnored(t *testing.T) {
	effects.Walk{
		Actor:     effects.Elasticsearch,
		Scenarios: []effects.Objects{effects.Load(t, "testdata/effects.yaml")},
		Render: func(objects effects.Objects) any {
			stored := &core.ElasticsearchCluster{}
			if err := objects.Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "search"}, stored); err != nil {
				return err.Error()
			}
			c, err := (&reconciler{client: objects.Client()}).effective(t.Context(), stored)
			if err != nil {
				return err.Error()
			}
			return []any{renderCluster(c), renderAccount(c), renderContract(c)}
		},
	}.Run(t)
}
