package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/controllers/observe"
	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/devgate"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const reservation = `
apiVersion: celld.eric.dev/v1alpha1
kind: CelldStorageReservation
metadata: {name: kept}
spec: {bucket: kept-bucket, fleetName: orders, fleetNamespace: shop, fleetUID: 7d9c1c0e, specHash: 9f2c}
`

func TestSelfManagedFromInstallToGateOnly(t *testing.T) {
	t.Parallel()
	s := newSite(t, helm3)
	selfManaged := []string{"--set", "certificates.mode=self-managed"}
	require.NoError(t, s.release(chart, selfManaged...))
	s.startPods(t)
	s.awaitReady(t)
	s.awaitBuiltins(t)
	step(t, "conformance", s.assertConforms)
	s.applyPlatform(t)

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "fleetgate-self-managed-tls"}}
	step(t, "a claim's whole life", s.liveAClaim)
	step(t, "a leaf renewal fails no call", func(t *testing.T) {
		s.assertRotates(t, false, func() { require.NoError(t, s.Client.Patch(t.Context(), secret, mergePatch(`{"data":{"tls.crt":""}}`))) })
	})
	step(t, "a CA rotation fails no call", func(t *testing.T) {
		s.assertRotates(t, true, func() { require.NoError(t, s.Client.Delete(t.Context(), secret)) })
	})

	claimed := s.claimACluster(t)
	children := s.children(t, claimed)
	s.Apply(t, "", reservation)
	kept := &celld.CelldStorageReservation{ObjectMeta: metav1.ObjectMeta{Name: "kept"}}

	step(t, "an upgrade adds a field to a CRD and fails no call", func(t *testing.T) {
		setField := func(options ...client.PatchOption) error {
			environment := &fleet.Environment{ObjectMeta: metav1.ObjectMeta{Name: "production"}}
			return s.Client.Patch(t.Context(), environment, mergePatch(`{"spec":{"displayName":"Production"}}`), append(options, client.FieldValidation(metav1.FieldValidationStrict))...)
		}
		require.NoError(t, s.release(chartWithoutField(t, "fleet.camunda.io_environments.yaml", "displayName"), selfManaged...))
		testcluster.Eventually(t, func(c *assert.CollectT) {
			assert.ErrorContains(c, setField(client.DryRunAll), `unknown field "spec.displayName"`)
		})
		s.underLoad(t, func() { require.NoError(t, s.release(chart, selfManaged...)) })
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, setField()) })
		assert.Equal(t, children, s.children(t, claimed))
	})
	step(t, "the release fits its Secret", func(t *testing.T) {
		var release corev1.Secret
		require.NoError(t, s.Client.Get(t.Context(), own("sh.helm.release.v1.fleetgate.v3"), &release))
		t.Logf("%d of %d bytes", len(release.Data["release"]), corev1.MaxSecretSize)
		assert.Less(t, len(release.Data["release"]), corev1.MaxSecretSize*8/10)
	})
	step(t, "no RBAC denial", s.assertNoRBACDenial)

	step(t, "uninstalling keeps every object, and reservations protected", func(t *testing.T) {
		for _, p := range s.livePods() {
			p.kill()
		}
		_, err := s.helm("uninstall", name)
		require.NoError(t, err)
		require.NoError(t, devgate.AwaitAdmission(t.Context(), s.Client))

		assert.Equal(t, children, s.children(t, claimed))
		require.NoError(t, s.Client.Get(t.Context(), client.ObjectKey{Namespace: claimed, Name: "orders"}, &fleet.CamundaClusterClaim{}))
		require.ErrorContains(t, s.Client.Delete(t.Context(), kept), "ValidatingAdmissionPolicy")
		require.ErrorContains(t, s.shell(t, "kubectl delete crd celldstoragereservations.celld.eric.dev --wait=false"), "ValidatingAdmissionPolicy")
	})

	step(t, "the runbook frees a stuck namespace", func(t *testing.T) {
		stuck := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: claimed}}
		require.NoError(t, s.Client.Delete(t.Context(), stuck))
		claim := &fleet.CamundaClusterClaim{ObjectMeta: ordersIn(claimed)}
		s.Await(t, claim, func(c *assert.CollectT) { assert.NotNil(c, claim.DeletionTimestamp) })
		require.NoError(t, s.shell(t, strings.ReplaceAll(runbook(t, "--all --wait=false"), "-n orders", "-n "+claimed)))
		s.AwaitGone(t, stuck)
	})

	step(t, "gate only writes nothing outside its namespace and webhook configuration", func(t *testing.T) {
		earlier := len(s.requests(t))
		require.NoError(t, s.release(chart, append(selfManaged, "--set", "crds.install=false,controllers.enabled=false")...))
		s.serviceAddress = ""
		s.startPods(t)
		s.awaitReady(t)

		ns := s.claimACluster(t)
		require.True(t, apierrors.IsInvalid(s.Client.Create(t.Context(), newClaim(t, ns, forbiddenPreset))))
		s.Apply(t, "", strings.ReplaceAll(reservation, "kept", "another"))

		var written []string
		for _, request := range s.requests(t)[earlier:] {
			if !slices.Contains([]string{"get", "list", "watch"}, request.Verb) && request.ObjectRef.Namespace != namespace {
				written = append(written, request.ObjectRef.Resource+"/"+request.ObjectRef.Name)
			}
		}
		assert.Equal(t, []string{"validatingwebhookconfigurations/fleetgate"}, slices.Compact(written))
		s.assertNoRBACDenial(t)
	})
}

func TestWithOwnSecret(t *testing.T) {
	t.Parallel()
	s := newSite(t, helm4)
	secret := s.newOwnSecret(t)
	values := append(secret.values(t), "--set", "eventObserver.primaries[0].apiGroups[0]=,eventObserver.primaries[0].resources[0]=configmaps")
	require.NoError(t, s.release(chart, values...))
	s.startPods(t)
	s.awaitReady(t)
	s.awaitBuiltins(t)
	step(t, "conformance", s.assertConforms)
	s.applyPlatform(t)

	step(t, "a claim's whole life", s.liveAClaim)
	step(t, "a new certificate fails no call", func(t *testing.T) {
		s.assertRotates(t, false, func() {
			secret.issue(t)
			require.NoError(t, s.Client.Update(t.Context(), secret.Secret))
		})
	})
	step(t, "an Event reaches a kind that the values grant", s.assertDeliversEvents)
	step(t, "no RBAC denial", s.assertNoRBACDenial)

	step(t, "reconcilers without permissions hold up neither admission nor SIGTERM", func(t *testing.T) {
		binding := &rbacv1.ClusterRoleBinding{}
		require.NoError(t, s.Client.Get(t.Context(), client.ObjectKey{Name: "fleetgate-controllers"}, binding))
		require.NoError(t, s.Client.Delete(t.Context(), binding))
		s.rollOut(t)
		ns := s.claimACluster(t)
		pods := s.livePods()
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.Contains(c, pods[0].log(), "is forbidden") })
		pods[0].terminate(t)

		binding.ResourceVersion = ""
		require.NoError(t, s.Client.Create(t.Context(), binding))
		s.children(t, ns)
		assert.True(t, pods[1].hasLed())
	})

	step(t, "the runbook lets writes through an outage", func(t *testing.T) {
		claim := newClaim(t, s.tenantNamespace(t), allowedPreset)
		for _, p := range s.livePods() {
			p.kill()
		}
		require.ErrorContains(t, s.Client.Create(t.Context(), claim), `failed calling webhook "deny.fleetgate.io"`)
		require.NoError(t, s.shell(t, runbook(t, "failurePolicy")))
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, s.Client.Create(t.Context(), claim)) })
	})
}

func (s *site) assertDeliversEvents(t *testing.T) {
	require.NoError(t, s.shell(t, "kubectl apply -f "+repository+"/examples/events"))
	primary := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	s.Await(t, primary, func(c *assert.CollectT) {
		events, err := observe.FromAnnotation(primary)
		require.NoError(c, err)
		assert.Equal(c, "DatabaseReady", events["dbReady"].Reason)
	})
}

// runbook returns the block of shell commands in the runbooks that holds the text.
func runbook(t *testing.T, text string) string {
	t.Helper()
	page, err := os.ReadFile(repository + "/docs/runbooks.md")
	require.NoError(t, err)
	for _, block := range strings.Split(string(page), "```") {
		if commands, isShell := strings.CutPrefix(block, "sh\n"); isShell && strings.Contains(commands, text) {
			return commands
		}
	}
	require.FailNow(t, "no runbook has "+text)
	return ""
}

func mergePatch(patch string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(patch))
}

// chartWithoutField stands in for an older chart, in which one CRD lacks a field of its spec.
func chartWithoutField(t *testing.T, file, field string) string {
	t.Helper()
	older := t.TempDir()
	require.NoError(t, os.CopyFS(older, os.DirFS(chart)))
	path := filepath.Join(older, "charts", "crds", "files", file)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	var crd apiextensionsv1.CustomResourceDefinition
	require.NoError(t, yaml.UnmarshalStrict(content, &crd))
	delete(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties, field)
	content, err = yaml.Marshal(crd)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return older
}
