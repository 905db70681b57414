package conformance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds"
	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

// foreignCRDs stand for those of other operators: they have none of our rules, and fields that we do not know.
func foreignCRDs(t *testing.T) []*apiextensionsv1.CustomResourceDefinition {
	definitions, err := crds.Definitions()
	require.NoError(t, err)
	for _, crd := range definitions {
		crd.Spec.Versions[0].Schema.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	}
	return slices.DeleteFunc(definitions, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return crd.Spec.Group == "fleetgate.io" || strings.HasPrefix(crd.Name, "database")
	})
}

// The steps follow one adoption: under Warn beside other operators, then Deny, then with our own CRDs.
func TestAdoption(t *testing.T) {
	t.Parallel()
	own := testcluster.Start(t, testcluster.Options{CRDs: foreignCRDs(t)})
	admin := own.Admin(t)

	tenant := draftTenant()
	oldClaim := tenant.claim("a-name-that-is-longer-than-forty-characters")
	oldClaim.Finalizers = []string{fleet.ClaimFinalizer}
	oldClaim.Spec.Cluster = &core.ClusterSpec{Version: "8.9.0"}
	oldSeed := seed(2)
	oldSeed.Spec.Prefix = "two/segments"
	oldPool := prefixOf(newBucket(), "pool")
	oldPool.Spec.OwnerKind = celld.OwnerKindPool
	oldRequest := tenant.request(strings.Repeat("x", 50))
	stored := []client.Object{oldClaim, oldSeed, oldPool, oldRequest}
	for _, object := range slices.Concat(tenant.policy(), []client.Object{tenant.namespace}, stored) {
		require.NoError(t, admin.Create(t.Context(), object))
	}
	claimSeed(oldSeed)
	oldSeed.Status.Manifest = manifestOf(oldSeed.Spec.Initialization.Selection.Objects[:1], "partial")
	require.NoError(t, admin.Status().Update(t.Context(), oldSeed))

	t.Cleanup(own.MustServe(testcluster.ServeOptions{Webhooks: webhooks.Options{Enforcement: webhooks.Warn}}).MustStop)
	forbidden := func() client.Object {
		return testcluster.Objects(t, `
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata: {name: forbidden, namespace: `+tenant.name+`}
spec: {presetRef: huge, fieldOfALaterRelease: {a: 1}}`)[0]
	}

	t.Run("Warn admits what Deny would refuse, and says so", func(t *testing.T) {
		require.NoError(t, admin.Create(t.Context(), forbidden(), client.DryRunAll))
		assert.Contains(t, strings.Join(admin.TakeWarnings(), "\n"), "spec.presetRef: NotAllowed")
	})

	t.Run("Warn never shares a bucket", func(t *testing.T) {
		assertRefusedAt(t, admin.Create(t.Context(), wholeBucket(oldSeed.Spec.Bucket)), "spec.bucket", "BucketReserved")
	})

	t.Run("a namespace moves to Deny by its label", func(t *testing.T) {
		require.NoError(t, admin.Patch(t.Context(), tenant.namespace, mergePatch(`{"metadata": {"labels": {"fleetgate.io/enforcement": "Deny"}}}`)))
		assertRefusedAt(t, admin.Create(t.Context(), forbidden()), "spec.presetRef", "NotAllowed")
	})

	t.Run("a reference to a kind that the cluster lacks is no error", func(t *testing.T) {
		config := testcluster.Objects(t, `
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: storage, namespace: `+tenant.name+`}
spec: {type: rdbms, rdbms: {databaseConfigRef: database}}`)[0]
		admin.TakeWarnings()
		require.NoError(t, admin.Create(t.Context(), config))
		assert.Empty(t, admin.TakeWarnings())
	})

	t.Run("stricter CRDs freeze nothing that is stored", func(t *testing.T) {
		installOurs(t, own, "CamundaClusterClaim", "CelldStorageReservation", "PluginRequest")
		testcluster.Eventually(t, func(c *assert.CollectT) {
			assertRefusedAt(c, admin.Create(t.Context(), tenant.claim(oldClaim.Name+"-too"), client.DryRunAll), "metadata.name", "at most 40 characters")
			assertRefusedAt(c, admin.Create(t.Context(), prefixOf(newBucket(), "a/b"), client.DryRunAll), "spec.prefix", "one path segment")
			assertRefusedAt(c, admin.Create(t.Context(), tenant.request(strings.Repeat("y", 50)), client.DryRunAll), "metadata.name", "at most 63 characters")
		})

		for _, object := range stored {
			assert.NoError(t, admin.Patch(t.Context(), object, mergePatch(`{"metadata": {"labels": {"team": "a"}}}`)))
		}
		oldSeed.Status.Phase = celld.PhaseCanceled
		assert.NoError(t, admin.Status().Update(t.Context(), oldSeed))
		assert.NoError(t, admin.Status().Patch(t.Context(), oldPool, mergePatch(`{"status": {"message": "noted"}}`)))
		for _, object := range []client.Object{oldClaim, oldRequest} {
			assert.NoError(t, admin.Status().Patch(t.Context(), object, mergePatch(`{"status": {"observedGeneration": 1}}`)))
		}
		assert.NoError(t, admin.Patch(t.Context(), oldClaim, mergePatch(`{"spec": {"suspend": true}}`)))
		assert.NoError(t, admin.Delete(t.Context(), oldClaim))
		assert.NoError(t, admin.Patch(t.Context(), oldClaim, mergePatch(`{"metadata": {"finalizers": null}}`)))
	})
}

func installOurs(t *testing.T, c *testcluster.Cluster, kinds ...string) {
	definitions, err := crds.Definitions()
	require.NoError(t, err)
	for _, ours := range definitions {
		if slices.Contains(kinds, ours.Spec.Names.Kind) {
			stored := &apiextensionsv1.CustomResourceDefinition{}
			require.NoError(t, c.Client.Get(t.Context(), client.ObjectKeyFromObject(ours), stored))
			stored.Spec.Versions = ours.Spec.Versions
			require.NoError(t, c.Client.Update(t.Context(), stored))
		}
	}
}
