package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/internal/report"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// readOnly points the kubeconfig at a proxy that fails the test on any write.
func readOnly(t *testing.T, config *rest.Config) {
	t.Helper()
	target, err := url.Parse(config.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(config)
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method, r.URL)
		assert.False(t, strings.HasSuffix(r.URL.Path, "/secrets"), "Secrets are listed")
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "test", Contexts: map[string]*clientcmdapi.Context{"test": {Cluster: "test", Namespace: "shop"}},
		Clusters: map[string]*clientcmdapi.Cluster{"test": {Server: server.URL}},
	}, path))
	t.Setenv("KUBECONFIG", path)
}

// The cluster has our CRDs and no webhook, so it stores what today's rules refuse.
func TestCheckAndAuditWithACluster(t *testing.T) {
	const (
		gadgets = 505
		storage = `apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: search, namespace: shop}
spec:
  type: elasticsearch
  elasticsearch: {endpoint: "https://search:9200", credentialsSecretRef: {name: absent}}
`
	)
	cluster := testcluster.Start(t, testcluster.Options{})
	cluster.Apply(t, "", stream(
		with(shopNamespace, "staging}", "staging, fleetgate.io/enforcement: Warn}"), with(shopNamespace, "shop", "strict"),
		stagingEnvironment, gadgetCRD, gadgetPolicy, storage, ordersClaim, with(ordersClaim, "orders", "large", "small", "large"),
		reservationOf("a", "one"), reservationOf("b", "one"), reservationOf("c", "two")))
	dryRun := func(manifest string) error {
		return cluster.Client.Create(t.Context(), testcluster.Objects(t, manifest)[0], client.DryRunAll, client.FieldValidation("Strict"))
	}
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.ErrorContains(c, dryRun(gadget("a", "size: 7")), "not seven") })
	var last *unstructured.Unstructured
	for i := range gadgets {
		last = testcluster.Objects(t, gadget(fmt.Sprintf("g%03d", i), "size: 2"))[0]
		require.NoError(t, cluster.Client.Create(t.Context(), last))
	}
	last.Object["status"] = map[string]any{"phase": "Done"}
	require.NoError(t, cluster.Client.Status().Update(t.Context(), last))
	readOnly(t, cluster.Config)

	t.Run("the server's verdicts and fields", func(t *testing.T) {
		manifests := []string{
			gadget("defaulted", "size: 10"), gadget("rule", "size: 11"), gadget("nulls", "size: 1, limit: null, note: null"), gadget("type", "size: a"),
			gadget("long", "size: 11, note: far too long"), gadget("Name", "size: 1"), gadget("policy", "size: 7"), gadget("unknown", "sise: 1"),
			with(ordersClaim, "orders", "1st"), reservationOf("d", "Not_A_Bucket"),
		}
		for i, result := range resultsOf(t, stream(manifests...), "check", "--cluster") {
			err := dryRun(manifests[i])
			require.Equal(t, err == nil, result.Verdict == report.Admitted, "%s: %v", result.Name, err)
			if status, ok := err.(apierrors.APIStatus); ok && status.Status().Details != nil {
				var want, got []string
				for _, cause := range status.Status().Details.Causes {
					want = append(want, strings.TrimPrefix(cause.Field, "<nil>"))
				}
				for _, problem := range result.Problems {
					got = append(got, problem.Field)
				}
				assert.ElementsMatch(t, want, got, result.Name)
			}
		}
	})

	t.Run("context and old objects", func(t *testing.T) {
		input := stream(gadget("g000", "size: 1"), with(ordersClaim, "shop", "strict", "small", "large"), reservationOf("d", "two"), storage)
		results := resultsOf(t, input, "check", "--cluster")
		assert.Equal(t, []string{"g000 update refused spec.size", "orders create refused spec.presetRef", "d create refused spec.bucket", "search update admitted"}, verdicts(results))
	})

	t.Run("namespaces and kinds", func(t *testing.T) {
		unplaced := with(gadget("g000", "size: 1"), ", namespace: shop", "")
		assert.Equal(t, []string{"g000 update refused spec.size"}, verdicts(resultsOf(t, unplaced, "check", "--cluster")))
		results := resultsOf(t, stream(unplaced, with(gadget("a", ""), "Gadget", "Sprocket")), "check", "--cluster", "-n", "absent")
		assert.Equal(t, []string{"g000 create admitted", "a refused kind"}, verdicts(results))
		assert.Contains(t, said(results[0]), `have the namespace "absent"`)
	})

	t.Run("git holds what the cluster does not", func(t *testing.T) {
		committed(t, fileTree{"g.yaml": gadget("never", "size: 11"), "gone.yaml": stream(reservationOf("z", "nine"), gadgetPolicy)})
		fileTree{"g.yaml": gadget("never", "size: 7"), "gone.yaml": ""}.write(t, ".")
		assert.Equal(t, []string{"never create admitted", "z delete skipped", "odd delete skipped", "odd delete skipped"},
			verdicts(resultsOf(t, "", "check", ".", "--base", "main", "--cluster")))
	})

	t.Run("audit", func(t *testing.T) {
		results := resultsOf(t, "", "audit")
		assert.Equal(t, []string{
			"a refused spec.bucket", "b refused spec.bucket", "c admitted", "search admitted", "large refused spec.presetRef", "orders admitted", "staging admitted",
		}, verdicts(results))
		assert.Contains(t, said(results[3]), "MissingSecret")
		assert.Equal(t, []string{"search admitted", "large refused spec.presetRef", "orders admitted"}, verdicts(resultsOf(t, "", "audit", "-n", "shop")))
		assert.Contains(t, author(t, exitCannotRun, "audit", "-n", "shpo"), `no namespace "shpo"`)
	})

	t.Run("audit of every page and of status", func(t *testing.T) {
		all := verdicts(resultsOf(t, with(gadgetCRD, "[Pending, Done]", "[Pending]"), "audit", "--crds", "-"))
		all = slices.DeleteFunc(all, func(verdict string) bool { return !strings.HasPrefix(verdict, "g") })
		require.Len(t, all, gadgets)
		assert.Equal(t, []string{"g503 admitted", "g504 refused status.phase"}, all[gadgets-2:])
	})

	t.Run("few rights", func(t *testing.T) {
		read := rbacv1.PolicyRule{APIGroups: []string{"core.camunda.io"}, Resources: []string{"*"}, Verbs: []string{"get", "list"}}
		readOnly(t, cluster.UserWith(t, testcluster.Permission{Rule: read}).Config)
		text := said(resultsOf(t, with(storage, "name: search", "name: other"), "check", "--cluster")[0])
		assert.NotContains(t, text, "MissingSecret")
		assert.Contains(t, text, "the cluster's own admission policies")

		for _, got := range []answer{ask(t, ordersClaim, "check", "--cluster"), ask(t, "", "audit")} {
			assert.Equal(t, exitCannotRun, got.status)
			assert.Contains(t, got.stderr, "forbidden")
		}
	})
}
