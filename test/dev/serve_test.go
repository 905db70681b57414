package dev

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fleetgate/fleetgate/certs"
	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/crds/builtin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/devgate"
	"github.com/fleetgate/fleetgate/internal/server"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// holdBack delays reads of Environments until release is closed.
func holdBack(config *rest.Config, release <-chan struct{}) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if strings.HasSuffix(r.URL.Path, "/environments") {
				select {
				case <-release:
				case <-r.Context().Done():
				}
			}
			return next.RoundTrip(r)
		})
	})
	return config
}

func assertStopsUnsynced(t *testing.T, cluster *testcluster.Cluster) {
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	require.NoError(t, err)
	for _, user := range config.AuthInfos {
		user.Impersonate = "nobody"
	}
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, kubeconfig))

	patient, cancel := context.WithTimeout(t.Context(), testcluster.Patience)
	defer cancel()
	serve := exec.CommandContext(patient, fleetgate, "serve", "--kubeconfig", kubeconfig, "--certificates=secret", "--cert-dir", t.TempDir(),
		"--bind-address=127.0.0.1", "--webhook-port", strconv.Itoa(testcluster.FreePort(t)), "--probe-port=0", "--metrics-port=0")
	stderr, err := serve.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, serve.Start())
	// A second signal could come after the program has let go of its handler.
	terminate := sync.OnceFunc(func() { require.NoError(t, serve.Process.Signal(syscall.SIGTERM)) })
	for log := bufio.NewScanner(stderr); log.Scan(); {
		if strings.Contains(log.Text(), "Failed to watch") {
			terminate()
		}
	}
	require.NoError(t, serve.Wait())
}

func TestReadyMeansACertificateAndSyncedCachesAndNotDraining(t *testing.T) {
	t.Parallel()
	cluster := testcluster.Start(t, testcluster.Options{})
	gate, err := devgate.Install(t.Context(), cluster.Config, builtin.OperatorVersion)
	require.NoError(t, err)
	t.Run("SIGTERM ends a replica whose caches cannot sync", func(t *testing.T) { assertStopsUnsynced(t, cluster) })

	var issued atomic.Bool
	environments := make(chan struct{})
	running, sigterm := context.WithCancel(t.Context())
	defer sigterm()
	replica, err := server.New(running, holdBack(cluster.Config, environments), server.Options{
		Webhooks:    webhooks.Options{OperatorVersion: builtin.OperatorVersion, Namespace: server.DefaultNamespace},
		BindAddress: "127.0.0.1",
		WebhookPort: testcluster.FreePort(t),
		DrainDelay:  2 * time.Second,
		Certificate: &certs.Keeper{Interval: 10 * time.Millisecond, Source: func(context.Context) (*tls.Certificate, error) {
			if !issued.Load() {
				return nil, errors.New("not issued")
			}
			return gate.Certificate, nil
		}},
	})
	require.NoError(t, err)
	stopped := make(chan error, 1)
	go func() { stopped <- replica.Run(running) }()
	awaitUnready := func(reason string) {
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.ErrorContains(c, replica.Ready(), reason) })
	}

	awaitUnready("not issued")
	issued.Store(true)
	awaitUnready("have not synced")
	assert.Never(t, func() bool { return replica.Ready() == nil }, time.Second, 50*time.Millisecond)

	close(environments)
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, replica.Ready()) })

	sigterm()
	awaitUnready("draining")
	require.NoError(t, <-stopped)
}

func TestAReplicaWaitsForCRDsThatArriveAfterIt(t *testing.T) {
	t.Parallel()
	cluster := testcluster.Start(t, testcluster.Options{CRDs: []*apiextensionsv1.CustomResourceDefinition{}})
	opts := server.Options{
		Controllers: &controllers.Options{OperatorVersion: builtin.OperatorVersion, Namespace: server.DefaultNamespace, ServiceAccount: server.Name},
		Certificate: &certs.Keeper{},
	}

	impatient, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := server.New(impatient, cluster.Config, opts)
	require.ErrorContains(t, err, "lacks the CRDs of CamundaClusterPreset, CamundaPlatformConfig,")

	definitions, err := crds.Definitions()
	require.NoError(t, err)
	late := slices.IndexFunc(definitions, func(d *apiextensionsv1.CustomResourceDefinition) bool {
		return d.Spec.Names.Kind == "PointInTimeRestore"
	})
	prepared := make(chan error, 1)
	go func() {
		_, err := server.New(t.Context(), cluster.Config, opts)
		prepared <- err
	}()
	require.NoError(t, cluster.InstallCRDs(slices.Delete(slices.Clone(definitions), late, late+1)...))
	require.NoError(t, <-prepared)

	// Admission does not wait for a kind that only the reconcilers need.
	gate, err := devgate.Install(t.Context(), cluster.Config, builtin.OperatorVersion)
	require.NoError(t, err)
	replica, err := gate.StartReplica(t.Context(), opts)
	require.NoError(t, err)
	require.NoError(t, cluster.InstallCRDs(definitions[late]))
	registration := &plugins.PluginRegistration{ObjectMeta: metav1.ObjectMeta{Name: builtin.Elasticsearch}}
	cluster.Await(t, registration, func(c *assert.CollectT) { assert.NotEmpty(c, registration.Status.Conditions) })
	require.NoError(t, replica.Stop())
}
