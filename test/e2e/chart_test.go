package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	"github.com/fleetgate/fleetgate/cel/policies"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/server"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

func template(helm string, args ...string) (string, error) {
	return run("", helm, append([]string{"template", name, chart, "--namespace", namespace, "--kube-version", "1.30.0",
		"--api-versions", "cert-manager.io/v1", "--set", "image.repository=example.com/fleetgate"}, args...)...)
}

func render(t *testing.T, args ...string) []*unstructured.Unstructured {
	t.Helper()
	rendered, err := template(helm4, args...)
	require.NoError(t, err)
	return testcluster.Objects(t, rendered)
}

func ofKind(objects []*unstructured.Unstructured, kind string) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(objects), func(obj *unstructured.Unstructured) bool { return obj.GetKind() != kind })
}

func TestChartRendersTheSameEveryTime(t *testing.T) {
	for _, helm := range []string{helm3, helm4} {
		_, err := run("", helm, "lint", "--strict", chart, "--values", "testdata/everything.yaml")
		require.NoError(t, err)
		for _, mode := range []string{"cert-manager", "self-managed"} {
			first, err := template(helm, "--set", "certificates.mode="+mode)
			require.NoError(t, err)
			second, err := template(helm, "--set", "certificates.mode="+mode)
			require.NoError(t, err)
			assert.True(t, first == second, "two renders differ")
			assert.False(t, strings.Contains(first, "\n    caBundle:") || strings.Contains(first, "\n      caBundle:"), "a GitOps tool would fight the injector over caBundle")
		}
	}
}

func TestChartHoldsOnlyValidObjects(t *testing.T) {
	scheme, err := server.NewScheme()
	require.NoError(t, err)
	strict := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	for _, args := range [][]string{nil, {"--values", "testdata/everything.yaml"}} {
		for _, obj := range render(t, args...) {
			group := obj.GroupVersionKind().Group
			assert.NotRegexp(t, `camunda\.io$|celld|fleetgate`, group, "our own webhook would have to admit it before it runs")
			encoded, err := json.Marshal(obj)
			require.NoError(t, err)
			assert.Less(t, len(encoded), apivalidation.TotalAnnotationSizeLimitB*8/10, "%s is too near the limit of kubectl apply", obj.GetName())
			if obj.GetKind() != "CustomResourceDefinition" {
				assert.NotRegexp(t, `\de\+\d`, string(encoded), "a number became a float")
			}
			if group != "monitoring.coreos.com" {
				_, _, err = strict.Decode(encoded, nil, nil)
				assert.NoError(t, err, "%s %s", obj.GetKind(), obj.GetName())
			}
		}
	}
}

func TestChartCarriesWhatTheSourcesDefine(t *testing.T) {
	objects := render(t)

	definitions, err := crds.Definitions()
	require.NoError(t, err)
	rendered := ofKind(objects, "CustomResourceDefinition")
	assert.Len(t, rendered, len(definitions))
	for _, crd := range rendered {
		assert.Subset(t, crd.GetAnnotations(), map[string]string{
			"helm.sh/resource-policy":           "keep",
			"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
			"kustomize.toolkit.fluxcd.io/prune": "disabled",
		}, crd.GetName())
	}

	var configuration admissionregistrationv1.ValidatingWebhookConfiguration
	encoded, err := json.Marshal(ofKind(objects, "ValidatingWebhookConfiguration")[0])
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &configuration))
	want := webhooks.Configuration().Webhooks
	for _, webhook := range want {
		service := webhook.ClientConfig.Service
		service.Name, service.Namespace, service.Port = name, namespace, new(int32(10250))
	}
	assert.Equal(t, want, configuration.Webhooks)
}

func TestChartInstallsThePoliciesThatItsModeCanHonour(t *testing.T) {
	for values, sets := range map[string][]policies.Set{
		"controllers.enabled=true":                     {policies.Protection, policies.Tenancy, policies.Ordering},
		"controllers.enabled=false":                    {policies.Protection, policies.Tenancy},
		"controllers.enabled=false,crds.install=false": {policies.Protection},
	} {
		pairs, err := policies.Objects(sets...)
		require.NoError(t, err)
		var want []string
		for _, pair := range pairs {
			want = append(want, pair.Policy.Name)
		}
		objects := render(t, "--set", values)
		for _, kind := range []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"} {
			var got []string
			for _, obj := range ofKind(objects, kind) {
				got = append(got, obj.GetName())
			}
			assert.ElementsMatch(t, want, got, values)
		}
	}
}

func TestChartRefusesBadValues(t *testing.T) {
	for values, message := range map[string]string{
		"hostNetwork=true":                      "port 10250 is the kubelet's",
		"probes.port=8443":                      "must differ",
		"image.repository=":                     "Set image.repository",
		"certificates.mode=secret":              "needs certificates.secret.name",
		"enforcement=deny":                      "enforcement",
		"replica=3":                             "replica",
		"webhook.port=443":                      "port",
		"image.repository=/fleetgate":           "Give it as REGISTRY/NAME",
		"image.repository=r:5000/fleetgate:1.2": "Give it as REGISTRY/NAME",
		"operatorVersion=latest":                "operatorVersion",
		"controllers.gracePeriod=0m0s":          "gracePeriod",
		"certificates.secret.caBundle=-----BEGIN CERTIFICATE----- -----BEGIN EC PRIVATE KEY-----": "holds a private key",
	} {
		_, err := template(helm4, "--set", values)
		if assert.Error(t, err, values) {
			_, printed, _ := strings.Cut(err.Error(), "\n")
			assert.Contains(t, printed, message)
		}
	}
}
