package conformance_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestTwoManagersCanOwnDifferentConditions(t *testing.T) {
	t.Parallel()
	registration := newTenant(t).registration
	apply := func(manager string, types ...string) error {
		document := fmt.Sprintf("apiVersion: plugins.camunda.io/v1alpha1\nkind: PluginRegistration\nmetadata: {name: %s}\nstatus:\n  conditions:\n", registration.Name)
		for _, conditionType := range types {
			document += fmt.Sprintf("  - {type: %s, status: 'True', reason: Healthy, message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}\n", conditionType)
		}
		return cluster.Client.Status().Apply(t.Context(), client.ApplyConfigurationFromUnstructured(testcluster.Objects(t, document)[0]), client.FieldOwner(manager))
	}
	require.NoError(t, apply("operator", "Accepted"))
	require.NoError(t, apply("plugin", "Ready"))
	require.NoError(t, cluster.Client.Get(t.Context(), client.ObjectKeyFromObject(registration), registration))
	assert.Len(t, registration.Status.Conditions, 2)

	assert.ErrorContains(t, apply("plugin", "Ready", "Ready"), "duplicate entries")
}

func TestATimeThatGoCannotDecodeIsRefused(t *testing.T) {
	t.Parallel()
	request := newTenant(t).request("orders")
	create(t, request)
	require.NoError(t, patchStatus(t, request, `{"summaryTime": "2026-01-02T03:04:05+01:00"}`))
	for _, value := range []string{`[]`, `["2026-01-02T03:04:05Z"]`, `"2026-01-02t03:04:05z"`} {
		// Older servers leave "status." out of the path.
		assert.ErrorContains(t, patchStatus(t, request, `{"summaryTime": `+value+`}`), "summaryTime: ")
	}
}
