package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/internal/devgate"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// site is a cluster to install the chart in. What it starts lives as long as the test that made it.
type site struct {
	*testcluster.Cluster
	owner    *testing.T
	helmPath string
	auditLog string
	// network is the first three bytes of this site's loopback addresses.
	network        string
	serviceAddress string

	mu          sync.Mutex
	pods        []*pod
	started     int
	connections int
}

func own(name string) client.ObjectKey { return client.ObjectKey{Namespace: namespace, Name: name} }

// newSite starts a cluster without fleetgate's CRDs, whose namespace for it enforces the restricted Pod Security level.
func newSite(t *testing.T, helm string) *site {
	t.Helper()
	s := &site{
		owner:    t,
		helmPath: helm,
		auditLog: filepath.Join(t.TempDir(), "audit.log"),
		network:  fmt.Sprintf("127.%d.%d", 1+rand.N(250), rand.N(250)),
	}
	s.Cluster = testcluster.Start(t, testcluster.Options{
		CRDs:              []*apiextensionsv1.CustomResourceDefinition{},
		ControllerManager: true,
		AddToScheme:       []func(*runtime.Scheme) error{certmanagerv1.AddToScheme},
		APIServerFlags: map[string]string{
			"service-cluster-ip-range": s.network + ".0/25",
			"audit-policy-file":        "testdata/audit-policy.yaml",
			"audit-log-path":           s.auditLog,
		},
	})
	s.Apply(t, "", fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}}`, namespace))
	return s
}

func (s *site) helm(args ...string) (string, error) {
	return run("", s.helmPath, append(args, "--kubeconfig", s.Kubeconfig, "--namespace", namespace)...)
}

// shell runs commands as the cluster's admin.
func (s *site) shell(t *testing.T, commands string) error {
	_, err := run("", "env", "KUBECACHEDIR="+t.TempDir(), "sh", "-ec", s.ShellExports()+"\n"+commands)
	return err
}

// release installs or upgrades a chart.
func (s *site) release(chart string, args ...string) error {
	_, err := s.helm(append([]string{"upgrade", "--install", name, chart,
		"--set", "image.repository=example.com/fleetgate", "--set", "webhook.drainSeconds=2"}, args...)...)
	return err
}

func (s *site) deployment(t *testing.T) *appsv1.Deployment {
	t.Helper()
	var deployment appsv1.Deployment
	require.NoError(t, s.Client.Get(t.Context(), own(name), &deployment))
	return &deployment
}

// startPods starts as many pods as the Deployment asks for, and the Service in front of them.
func (s *site) startPods(t *testing.T) {
	t.Helper()
	if s.serviceAddress == "" {
		s.startService(t)
	}
	for range *s.deployment(t).Spec.Replicas {
		s.startPod(t)
	}
}

func (s *site) awaitReady(t *testing.T) {
	t.Helper()
	for _, p := range s.livePods() {
		p.awaitReady(t)
	}
	require.NoError(t, devgate.AwaitAdmission(t.Context(), s.Client))
}

// rollOut replaces the pods as maxSurge 1 and maxUnavailable 0 do.
func (s *site) rollOut(t *testing.T) {
	t.Helper()
	strategy := s.deployment(t).Spec.Strategy.RollingUpdate
	require.Equal(t, 0, strategy.MaxUnavailable.IntValue())
	for _, old := range s.livePods() {
		s.startPod(t).awaitReady(t)
		old.terminate(t)
	}
}

func (s *site) livePods() []*pod {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.pods), (*pod).exited)
}

// startService plays kube-proxy: each new connection goes to the next pod that passes its probe, and stays there.
func (s *site) startService(t *testing.T) {
	t.Helper()
	var service corev1.Service
	require.NoError(t, s.Client.Get(t.Context(), own(name), &service))
	require.Subset(t, s.deployment(t).Spec.Template.Labels, service.Spec.Selector)
	port := service.Spec.Ports[0]
	s.serviceAddress = net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(port.Port)))
	listener, err := net.Listen("tcp", s.serviceAddress)
	require.NoError(t, err)
	s.owner.Cleanup(func() { listener.Close() })
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			go s.forward(caller, port.TargetPort.StrVal)
		}
	}()
}

func (s *site) forward(caller net.Conn, portName string) {
	defer caller.Close()
	ready := slices.DeleteFunc(s.livePods(), func(p *pod) bool { return !p.ready.Load() })
	if len(ready) == 0 {
		return
	}
	s.mu.Lock()
	s.connections++
	target := ready[s.connections%len(ready)]
	s.mu.Unlock()
	backend, err := net.Dial("tcp", target.address(portName))
	if err != nil {
		return
	}
	go func() {
		defer backend.Close()
		_, _ = io.Copy(backend, caller)
	}()
	_, _ = io.Copy(caller, backend)
}

// requests returns what fleetgate's ServiceAccount has asked of the API server so far.
func (s *site) requests(t *testing.T) []auditv1.Event {
	t.Helper()
	content, err := os.ReadFile(s.auditLog)
	require.NoError(t, err)
	var events []auditv1.Event
	for line := range bytes.Lines(content[:bytes.LastIndexByte(content, '\n')+1]) {
		var event auditv1.Event
		require.NoError(t, json.Unmarshal(line, &event))
		events = append(events, event)
	}
	require.NotEmpty(t, events)
	return events
}

func (s *site) assertNoRBACDenial(t *testing.T) {
	t.Helper()
	var denied []string
	for _, request := range s.requests(t) {
		if request.Annotations["authorization.k8s.io/decision"] == "forbid" {
			path, _, _ := strings.Cut(request.RequestURI, "?")
			denied = append(denied, request.Verb+" "+path)
		}
	}
	slices.Sort(denied)
	assert.Empty(t, slices.Compact(denied), "the chart's roles lack these")
}
