package events_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestTheExampleWorksWithKubectl(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	kubectl := func(args ...string) {
		output, err := exec.CommandContext(t.Context(), cluster.Kubectl, append(args, "--kubeconfig", cluster.Kubeconfig, "--cache-dir", t.TempDir())...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	f.start(cluster.Config)
	kubectl("apply", "-f", "../../examples/events/observer.yaml")
	kubectl("label", "eventobserver/databases", "test="+f.name)
	kubectl("apply", "-f", "../../examples/events")
	kubectl("wait", "configmap/shop", "--namespace=default", "--timeout=90s", `--for=jsonpath={.metadata.annotations.fleetgate\.io/events}`)

	primary := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	require.Equal(t, "The database accepts connections", f.delivered(primary)["dbReady"].Note)
}
