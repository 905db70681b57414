package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
)

func TestAClaimOutlivesWhatItNamesAndStillGoes(t *testing.T) {
	t.Parallel()
	tenant := newTenant(t)
	claim := tenant.claim("orders")
	claim.Finalizers = []string{fleet.ClaimFinalizer}
	create(t, claim)
	for _, object := range tenant.policy() {
		require.NoError(t, cluster.Client.Delete(t.Context(), object))
	}

	require.NoError(t, patch(t, claim, `{"metadata": {"labels": {"team": "a"}}}`))
	require.NoError(t, cluster.Client.Update(t.Context(), claim))
	require.NoError(t, cluster.Client.Delete(t.Context(), claim))
	require.NoError(t, patch(t, claim, `{"metadata": {"finalizers": null}}`))
	assertGone(t, claim)
}

func TestWhatWasJustAllowedIsNeverDenied(t *testing.T) {
	t.Parallel()
	tenant := newTenant(t)
	for round := range 200 {
		option := fmt.Sprintf("option-%d", round)
		claim := tenant.claim("orders")
		claim.Spec.Plugins[0].Registration = option
		if round == 0 {
			assertRefusedAt(t, cluster.Client.Create(t.Context(), claim, client.DryRunAll), "spec.plugins[0].registration", "NotAllowed")
		}
		require.NoError(t, patch(t, tenant.environment, fmt.Sprintf(`{"spec": {"sections": {"secondary-storage": {"allowed": [%q]}}}}`, option)))
		require.NoError(t, cluster.Client.Create(t.Context(), claim, client.DryRunAll), "round %d", round)
	}
}

func TestAValidFolderDryRunsAndAppliesInAnyOrder(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		tenant := draftTenant()
		create(t, tenant.namespace)
		folder := append(tenant.policy(), tenant.claim("orders"))
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(folder), func(i, j int) { folder[i], folder[j] = folder[j], folder[i] })

		for _, object := range folder {
			require.NoError(t, cluster.Client.Create(t.Context(), object.DeepCopyObject().(client.Object), client.DryRunAll), "seed %d", seed)
		}
		create(t, folder...)
	}
}

func TestWhatIsMissingWarnsUntilItIsThere(t *testing.T) {
	t.Parallel()
	tenant, admin := draftTenant(), cluster.Admin(t)
	create(t, tenant.namespace)
	warnings := func() string {
		require.NoError(t, admin.Create(t.Context(), tenant.claim("orders"), client.DryRunAll))
		return strings.Join(admin.TakeWarnings(), "\n")
	}
	assert.Contains(t, warnings(), "UnknownEnvironment")
	create(t, tenant.environment)
	assert.Contains(t, warnings(), "spec.presetRef: InvalidReference")
	create(t, tenant.preset, tenant.release, tenant.platform, tenant.registration)
	assert.Empty(t, warnings())
}

func TestADryRunGivesTheRealVerdictAndWritesNothing(t *testing.T) {
	t.Parallel()
	tenant := newTenant(t)
	good, bad := tenant.claim("good"), tenant.claim("bad")
	bad.Spec.PresetRef = core.Ref("huge")

	require.NoError(t, cluster.Client.Create(t.Context(), good, client.DryRunAll))
	dry := cluster.Client.Create(t.Context(), bad.DeepCopy(), client.DryRunAll)
	assertRefusedAt(t, dry, "spec.presetRef", "NotAllowed")
	assert.Equal(t, dry, cluster.Client.Create(t.Context(), bad))

	assertGone(t, good)
	var events corev1.EventList
	require.NoError(t, cluster.Client.List(t.Context(), &events, client.InNamespace(tenant.name)))
	assert.Empty(t, events.Items)
}
