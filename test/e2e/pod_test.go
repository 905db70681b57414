package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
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
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

// kubeletPeriod is how often probes run and Secrets are mounted anew.
const kubeletPeriod = 200 * time.Millisecond

type pod struct {
	ip        string
	dir       string
	container corev1.Container
	cmd       *exec.Cmd
	ready     atomic.Bool
	done      chan struct{}
}

// startPod runs the Deployment's container as a process.
func (s *site) startPod(t *testing.T) *pod {
	t.Helper()
	template := s.deployment(t).Spec.Template
	s.started++
	p := &pod{
		ip:        fmt.Sprintf("%s.%d", s.network, 128+s.started),
		dir:       s.owner.TempDir(),
		container: template.Spec.Containers[0],
		done:      make(chan struct{}),
	}
	// The namespace enforces the restricted level, so this is its verdict on the template.
	admitted := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: template.Spec}
	require.NoError(t, s.Client.Create(t.Context(), admitted, client.DryRunAll))
	require.Equal(t, []string{"/fleetgate"}, p.container.Command)

	alive, died := context.WithCancel(context.Background())
	var kubelet sync.WaitGroup
	args := append(slices.Clone(p.container.Args), "--bind-address="+p.ip)
	for i, mount := range p.container.VolumeMounts {
		require.Equal(t, mount.Name, template.Spec.Volumes[i].Name)
		volume := &secretVolume{dir: s.owner.TempDir(), secret: own(template.Spec.Volumes[i].Secret.SecretName)}
		for j := range args {
			args[j] = strings.ReplaceAll(args[j], mount.MountPath, volume.dir)
		}
		kubelet.Go(func() {
			wait.UntilWithContext(alive, func(ctx context.Context) { assert.NoError(s.owner, volume.sync(ctx, s.Client)) }, kubeletPeriod)
		})
	}
	kubelet.Go(func() { wait.UntilWithContext(alive, p.probe, kubeletPeriod) })

	log, err := os.Create(filepath.Join(p.dir, "log"))
	require.NoError(t, err)
	defer log.Close()
	p.cmd = exec.Command(binary, args...)
	p.cmd.Env = []string{"KUBECONFIG=" + s.kubeconfig(t, template.Spec.ServiceAccountName)}
	p.cmd.Stdout, p.cmd.Stderr = log, log
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait()
		died()
		kubelet.Wait()
		close(p.done)
	}()
	s.owner.Cleanup(func() {
		p.kill()
		if s.owner.Failed() {
			s.owner.Logf("errors in the log of pod %s:\n%s", p.ip, p.lastErrors())
		}
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	s.pods = append(s.pods, p)
	return p
}

func (s *site) token(t *testing.T, serviceAccount string) string {
	t.Helper()
	var request authenticationv1.TokenRequest
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: serviceAccount}}
	require.NoError(t, s.Client.SubResource("token").Create(t.Context(), account, &request))
	return request.Status.Token
}

func (s *site) kubeconfig(t *testing.T, serviceAccount string) string {
	t.Helper()
	path := filepath.Join(s.owner.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"site": {Server: s.Config.Host, CertificateAuthorityData: s.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"pod": {Token: s.token(t, serviceAccount)}},
		Contexts:       map[string]*clientcmdapi.Context{"pod": {Cluster: "site", AuthInfo: "pod"}},
		CurrentContext: "pod",
	}, path))
	return path
}

func (p *pod) address(portName string) string {
	i := slices.IndexFunc(p.container.Ports, func(port corev1.ContainerPort) bool { return port.Name == portName })
	return net.JoinHostPort(p.ip, strconv.Itoa(int(p.container.Ports[i].ContainerPort)))
}

func (p *pod) passes(ctx context.Context, probe *corev1.Probe) bool {
	url := "http://" + p.address(probe.HTTPGet.Port.StrVal) + probe.HTTPGet.Path
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (p *pod) probe(ctx context.Context) { p.ready.Store(p.passes(ctx, p.container.ReadinessProbe)) }

func (p *pod) awaitReady(t *testing.T) {
	t.Helper()
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.True(c, p.ready.Load() || p.exited(), "pod %s is not ready", p.ip) })
	require.False(t, p.exited(), "pod %s exited:\n%s", p.ip, p.log())
}

func (p *pod) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// terminate leaves the pod in the Service until it fails its probe, which is later than a cluster would.
func (p *pod) terminate(t *testing.T) {
	t.Helper()
	require.NoError(t, p.cmd.Process.Signal(syscall.SIGTERM))
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.True(c, p.exited(), "pod %s still runs", p.ip) })
	assert.Zero(t, p.cmd.ProcessState.ExitCode(), "exit status after SIGTERM:\n%s", p.lastErrors())
}

func (p *pod) kill() {
	_ = p.cmd.Process.Kill()
	<-p.done
}

func (p *pod) log() string {
	content, _ := os.ReadFile(filepath.Join(p.dir, "log"))
	return string(content)
}

func (p *pod) hasLed() bool {
	return strings.Contains(strings.ToLower(p.log()), "successfully acquired lease")
}

func (p *pod) lastErrors() string {
	lines := slices.DeleteFunc(strings.Split(p.log(), "\n"), func(line string) bool { return strings.Contains(line, `"level":"INFO"`) })
	return strings.Join(lines[max(0, len(lines)-10):], "\n")
}

// certificate returns what the pod serves now, trusted or not.
func (p *pod) certificate(t require.TestingT) *x509.Certificate {
	conn, err := tls.Dial("tcp", p.address("webhook"), &tls.Config{InsecureSkipVerify: true})
	require.NoError(t, err)
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0]
}

// secretVolume keeps a Secret as files the way the kubelet does, by swapping one symlink.
type secretVolume struct {
	dir     string
	secret  client.ObjectKey
	version string
}

func (v *secretVolume) sync(ctx context.Context, c client.Client) error {
	var secret corev1.Secret
	if err := c.Get(ctx, v.secret, &secret); err != nil || secret.ResourceVersion == v.version {
		return nil
	}
	v.version = secret.ResourceVersion
	in := func(names ...string) string { return filepath.Join(v.dir, filepath.Join(names...)) }
	errs := []error{os.Mkdir(in(v.version), 0o700)}
	for key, content := range secret.Data {
		errs = append(errs, os.WriteFile(in(v.version, key), content, 0o600))
		if err := os.Symlink(filepath.Join("..data", key), in(key)); !os.IsExist(err) {
			errs = append(errs, err)
		}
	}
	return errors.Join(append(errs, os.Symlink(v.version, in("..next")), os.Rename(in("..next"), in("..data")))...)
}
