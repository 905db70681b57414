package cluster

import (
	"bytes"
	"context"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/effects"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var scenarioNames = []string{"standalone", "embedded-gcs", "embedded-azure", "embedded-s3", "minimal"}

func scenario(t *testing.T, name string) effects.Objects {
	t.Helper()
	return effects.Load(t, filepath.Join("testdata", name+".yaml"))
}

func inputsOf(objects effects.Objects) (inputs, error) {
	ctx, cluster := context.Background(), &core.CamundaCluster{}
	if err := objects.Get(ctx, client.ObjectKey{Namespace: "shop", Name: "orders"}, cluster); err != nil {
		return inputs{}, err
	}
	return readInputs(ctx, objects, cluster)
}

func scenarioInputs(t *testing.T, name string) inputs {
	t.Helper()
	in, err := inputsOf(scenario(t, name))
	require.NoError(t, err)
	return in
}

func TestRenderMatchesGoldenFiles(t *testing.T) {
	for _, name := range scenarioNames {
		t.Run(name, func(t *testing.T) {
			in := scenarioInputs(t, name)
			var published core.CamundaClusterStatus
			in.publish(&published)

			var got bytes.Buffer
			write := func(title string, value any) {
				encoded, err := yaml.Marshal(value)
				require.NoError(t, err)
				got.WriteString("--- # " + title + "\n" + string(encoded))
			}
			write("status", published)
			for _, obj := range render(in, false).objects() {
				write(reflect.TypeOf(obj).Elem().Name(), obj)
			}

			golden := filepath.Join("testdata", name+".golden")
			if *update {
				require.NoError(t, os.WriteFile(golden, got.Bytes(), 0o600))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), got.String())
		})
	}
}

func TestEverySecretOfAPodIsCheckedOrOwned(t *testing.T) {
	for _, name := range scenarioNames {
		in := scenarioInputs(t, name)
		known := []secretUse{{name: "tuning"}, {"orders-camunda-admin", passwordKey}, {"orders-camunda-admin", emailKey}}
		for _, needed := range in.neededKeys() {
			ref := in.localRef(needed.SecretKeyRef, needed.mirror)
			known = append(known, secretUse{ref.Name, ref.Key})
		}
		for _, template := range render(in, false).podTemplates() {
			assert.Subset(t, known, secretsInUse(template.Spec), name)
		}
	}
}

func TestLongNamesStayValidAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{strings.Repeat("a", 47), strings.Repeat("a", 253), strings.Repeat("a", 252) + "b", strings.Repeat("a-", 100) + "a"} {
		in := scenarioInputs(t, "standalone")
		in.Name = name
		rendered := render(in, false)

		for _, obj := range rendered.objects() {
			assert.Empty(t, validation.IsDNS1035Label(obj.GetName()))
			for _, value := range obj.GetLabels() {
				assert.Empty(t, validation.IsValidLabelValue(value))
			}
		}
		assert.Empty(t, validation.IsValidLabelValue(rendered.brokers.Name+"-0123456789"), "the revision label of the pods")
		assert.False(t, seen[rendered.brokers.Name])
		seen[rendered.brokers.Name] = true
	}
}

func TestConfigHashFollowsTheKeysInUse(t *testing.T) {
	hash := func(secret, key string) string {
		template := &render(scenarioInputs(t, "embedded-gcs"), false).brokers.Spec.Template
		template.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: "whole"},
		}}}
		require.NoError(t, stampConfigHash(template, func(name string) (*corev1.Secret, error) {
			if name == secret {
				return &corev1.Secret{Data: map[string][]byte{key: []byte("changed")}}, nil
			}
			return &corev1.Secret{}, nil
		}))
		return template.Annotations[configHashAnnotation]
	}
	unchanged := hash("", "")

	assert.NotEqual(t, unchanged, hash("search-user", "password"), "a variable")
	assert.NotEqual(t, unchanged, hash("search-ca", "ca.crt"), "a file")
	assert.NotEqual(t, unchanged, hash("whole", "any"), "a whole Secret")
	assert.Equal(t, unchanged, hash("search-ca", "tls.key"), "a key that no pod reads")
}

func TestBackendIsTheSameUnderEachSpelling(t *testing.T) {
	backend := func(namespace, endpoint string) string {
		return inputs{namespace: namespace, elasticsearch: &core.ElasticsearchStorage{Endpoint: endpoint}}.backendID()
	}
	search := backend("shop", "https://search")

	for _, same := range []string{"https://search.shop:443/", "HTTPS://Search.shop.svc", "https://search.shop.svc.cluster.local./path"} {
		assert.Equal(t, search, backend("bank", same), same)
	}
	for _, other := range []string{"https://search", "http://search.shop", "https://search.shop:9200"} {
		assert.NotEqual(t, search, backend("bank", other), other)
	}

	first, second := scenarioInputs(t, "standalone"), scenarioInputs(t, "standalone")
	second.database.DatabaseName = "other"
	assert.NotEqual(t, first.backendID(), second.backendID(), "two databases of one server")
}
