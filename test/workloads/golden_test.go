package workloads_test

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// golden compares the labels and spec of a stored object, its schema's defaults included, with a file.
func (s space) golden(obj *unstructured.Unstructured, file string) {
	s.t.Helper()
	s.await(obj)
	got, err := yaml.Marshal(map[string]any{"labels": obj.GetLabels(), "spec": obj.Object["spec"]})
	require.NoError(s.t, err)
	path := filepath.Join("testdata", file)
	if *update {
		require.NoError(s.t, os.WriteFile(path, got, 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(s.t, err)
	assert.Equal(s.t, string(want), string(got), "run with -update if the change is meant")
}
