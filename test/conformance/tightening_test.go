package conformance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestTighteningNamesTheClaimsThatItHarms(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t), cluster.Admin(t)
	short, long := tenant.claim("short"), tenant.claim("long")
	long.Spec.Plugins[0].Parameters = jsonOf(`{"retentionDays": 90}`)
	create(t, short, long)

	// The advice is read from the cache, which may lag behind the objects above.
	warned := func(t *testing.T, want string, write func() error) {
		testcluster.Eventually(t, func(c *assert.CollectT) {
			require.NoError(c, write())
			assert.Contains(c, strings.Join(admin.TakeWarnings(), "\n")+"\n", want)
		})
	}
	dryPatch := func(object client.Object, text string) func() error {
		return func() error { return admin.Patch(t.Context(), object, mergePatch(text), client.DryRunAll) }
	}
	both := tenant.name + "/long, " + tenant.name + "/short\n"

	warned(t, "would fail their check: "+both, dryPatch(tenant.environment.DeepCopy(), `{"spec": {"presets": null}}`))
	warned(t, "could not be created again: "+tenant.name+"/long\n", dryPatch(tenant.registration.DeepCopy(),
		`{"spec": {"parameters": {"properties": {"retentionDays": {"maximum": 30}}}}}`))
	for _, object := range []client.Object{tenant.environment, tenant.registration} {
		warned(t, "would fail their check: "+both, func() error { return admin.Delete(t.Context(), object, client.DryRunAll) })
	}

	require.NoError(t, dryPatch(tenant.environment.DeepCopy(), `{"spec": {"displayName": "Harmless"}}`)())
	assert.Empty(t, admin.TakeWarnings())
}

// Each object of a deletecollection reaches admission without a name.
func TestDeletingACollectionIsJudgedObjectByObject(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t), cluster.Admin(t)
	claim := tenant.claim("orders")
	claim.Annotations = map[string]string{"fleetgate.io/protect": "true"}
	create(t, claim)
	named := client.MatchingFields{"metadata.name": tenant.name}

	for _, kind := range []client.Object{&fleet.Environment{}, &plugins.PluginRegistration{}} {
		testcluster.Eventually(t, func(c *assert.CollectT) {
			require.NoError(c, admin.DeleteAllOf(t.Context(), kind, named, client.DryRunAll))
			assert.Contains(c, strings.Join(admin.TakeWarnings(), "\n"), tenant.name+"/orders")
		})
	}
	assertForbidden(t, admin.DeleteAllOf(t.Context(), &fleet.CamundaClusterClaim{}, client.InNamespace(tenant.name)), "fleetgate.io/protect")
	assertReservationsStay(t, newReservation(t, wholeBucket(newBucket())))
}

func TestAPluginCanMakeAParameterImmutable(t *testing.T) {
	t.Parallel()
	tenant := draftTenant()
	tenant.registration.Spec.Parameters = jsonOf(`{"type": "object", "properties": {"retentionDays": {"type": "integer",
		"x-kubernetes-validations": [{"rule": "self == oldSelf", "message": "retention is locked once the bucket exists"}]}}}`)
	claim := tenant.claim("orders")
	create(t, append(tenant.policy(), tenant.namespace, claim)...)

	claim.Spec.Plugins[0].Parameters = jsonOf(`{"retentionDays": 8}`)
	assertRefusedAt(t, cluster.Client.Update(t.Context(), claim), "spec.plugins[0].parameters.retentionDays", "retention is locked once the bucket exists")
}
