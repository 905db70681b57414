package devcluster_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/fleetgate/fleetgate/internal/devcluster"
)

func TestDataDirKeepsObjectsAndServesOneClusterAtATime(t *testing.T) {
	opts := devcluster.Options{DataDir: t.TempDir()}
	first, err := devcluster.Start(t.Context(), opts)
	require.NoError(t, err)
	kept := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "kept"}}
	_, err = corev1client.NewForConfigOrDie(first.Config).ConfigMaps("default").Create(t.Context(), kept, metav1.CreateOptions{})
	require.NoError(t, err)

	_, err = devcluster.Start(t.Context(), opts)
	require.ErrorContains(t, err, "another cluster is using "+opts.DataDir)

	require.NoError(t, first.Stop())
	assert.NoDirExists(t, filepath.Dir(first.Kubeconfig))

	second, err := devcluster.Start(t.Context(), opts)
	require.NoError(t, err)
	defer func() { require.NoError(t, second.Stop()) }()
	_, err = corev1client.NewForConfigOrDie(second.Config).ConfigMaps("default").Get(t.Context(), kept.Name, metav1.GetOptions{})
	require.NoError(t, err)
}

func TestStartSaysWhatIsWrong(t *testing.T) {
	t.Run("a flag that the server refuses", func(t *testing.T) {
		_, err := devcluster.Start(t.Context(), devcluster.Options{APIServerFlags: map[string]string{"no-such-flag": "1"}})
		require.ErrorContains(t, err, "unknown flag: --no-such-flag")
	})
	t.Run("assets that lack a binary", func(t *testing.T) {
		t.Setenv("KUBEBUILDER_ASSETS", t.TempDir())
		_, err := devcluster.Start(t.Context(), devcluster.Options{})
		require.ErrorContains(t, err, "must hold etcd, kube-apiserver and kubectl")
	})
	t.Run("a version that is none", func(t *testing.T) {
		t.Setenv("KUBEBUILDER_ASSETS", "")
		_, err := devcluster.Start(t.Context(), devcluster.Options{Version: "../latest"})
		require.ErrorContains(t, err, `"../latest" is not a Kubernetes version`)
	})
	t.Run("a fetch that fails halfway", func(t *testing.T) {
		home, tools := t.TempDir(), t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(tools, "micromamba"), []byte("#!/bin/sh\n/bin/mkdir -p \"$4/bin\"\nexit 1\n"), 0o700))
		for name, value := range map[string]string{"KUBEBUILDER_ASSETS": "", "HOME": home, "XDG_CACHE_HOME": home, "PATH": tools} {
			t.Setenv(name, value)
		}
		_, err := devcluster.Start(t.Context(), devcluster.Options{Version: "1.30"})
		require.ErrorContains(t, err, "fetch Kubernetes 1.30.3 with micromamba")

		cache, err := os.UserCacheDir()
		require.NoError(t, err)
		left, err := filepath.Glob(filepath.Join(cache, "fleetgate", "*", "bin"))
		require.NoError(t, err)
		assert.Empty(t, left)
	})
}
