package workloads_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// operatorCRDs returns the real CRDs of ECK and CloudNativePG, from their Go modules.
var operatorCRDs = sync.OnceValues(func() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	var definitions []*apiextensionsv1.CustomResourceDefinition
	for _, source := range []struct{ module, file, kind string }{
		{"github.com/elastic/cloud-on-k8s/v3@v3.5.0", "config/crds/v1/all-crds.yaml", "Elasticsearch"},
		{"github.com/cloudnative-pg/cloudnative-pg@v1.30.2", "config/crd/bases/postgresql.cnpg.io_clusters.yaml", "Cluster"},
	} {
		definition, err := downloadCRD(source.module, source.file, source.kind)
		if err != nil {
			return nil, fmt.Errorf("get the CRD of %s: %w", source.module, err)
		}
		definitions = append(definitions, definition)
	}
	return definitions, nil
})

func downloadCRD(module, file, kind string) (*apiextensionsv1.CustomResourceDefinition, error) {
	download := exec.Command("go", "mod", "download", "-json", module)
	// Outside our module, so that go.mod and go.sum stay as they are.
	download.Dir = os.TempDir()
	output, err := download.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(output, &downloaded); err != nil {
		return nil, err
	}
	manifest, err := os.ReadFile(filepath.Join(downloaded.Dir, file))
	if err != nil {
		return nil, err
	}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest)); ; {
		definition := &apiextensionsv1.CustomResourceDefinition{}
		if err := decoder.Decode(definition); err != nil || definition.Spec.Names.Kind == kind {
			return definition, err
		}
	}
}

func eckObject(namespace, name string) *unstructured.Unstructured {
	return untyped("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", namespace, name)
}

func cnpgObject(namespace, name string) *unstructured.Unstructured {
	return untyped("postgresql.cnpg.io/v1", "Cluster", namespace, name)
}

func untyped(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetAPIVersion(apiVersion)
	obj.SetKind(kind)
	obj.SetNamespace(namespace)
	obj.SetName(name)
	return obj
}
