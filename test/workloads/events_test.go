package workloads_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/controllers/observe"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

func TestADatabasesEventsReachAClaim(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	objects := cluster.Apply(t, s.name, fmt.Sprintf(`
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata: {name: orders}
spec: {presetRef: absent}
---
apiVersion: fleetgate.io/v1alpha1
kind: EventObserver
metadata: {name: %[1]s}
spec:
  crds:
    claims:
      apiTypes: {group: fleet.camunda.io, version: v1alpha1, kind: CamundaClusterClaim}
      operatorBox:
        observe:
          events:
            dbReady: {reason: DatabaseReady, regarding: &db {apiVersion: core.camunda.io/v1, kind: Database, name: db, namespace: %[1]s}}
            dbFailed: {reason: DatabaseFailed, type: Warning, regarding: *db}`, s.name))
	claim, observer := objects[0], objects[1]
	defer s.delete(observer)
	delivered := func(declaration string) (event v1alpha1.ObservedEvent) {
		cluster.Await(t, claim, func(c *assert.CollectT) {
			events, err := observe.FromAnnotation(claim)
			require.NoError(c, err)
			require.Contains(c, events, declaration)
			event = events[declaration]
		})
		return event
	}

	s.withPostgres()
	s.core("Database", "db", "{serverRef: server, databaseName: orders}")
	assert.Equal(t, "Database orders is ready", delivered("dbReady").Note)

	s.delete(s.ref("DatabaseServerConfig", "server"))
	assert.Contains(t, delivered("dbFailed").Note, "InvalidReference")
}
