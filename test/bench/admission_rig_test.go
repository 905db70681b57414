package bench

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/certs"
	"github.com/fleetgate/fleetgate/crds/builtin"
	"github.com/fleetgate/fleetgate/internal/devgate"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

const (
	claimGroup    = "fleet.camunda.io"
	claimResource = "camundaclusterclaims"
	armLabel      = "bench.fleetgate.io/webhook"

	rigEnvironments  = 50
	rigRegistrations = 200
	rigClients       = 8
)

// admissionRig is a populated cluster, with fleetgate and the floor each in a process of its own.
type admissionRig struct {
	*testcluster.Cluster
	b *testing.B
	// dir holds the two programs and their certificate.
	dir                         string
	caBundle                    []byte
	tenants                     []string
	gateURL, noopURL, claimPath string
	profileURL                  string
	apiClient, webhookClient    *http.Client
}

// admissionArm is one way for a claim to reach storage, and what was measured of it.
type admissionArm struct {
	url     string
	body    string
	latency latencies
	busy    time.Duration
}

type admissionArms struct {
	gate, floor, floorAgain *admissionArm
	// withoutCEL is the floor on a copy of the CRD that has no rules.
	withoutCEL *admissionArm
}

func (a admissionArms) all() []*admissionArm {
	return []*admissionArm{a.gate, a.floor, a.floorAgain, a.withoutCEL}
}

func newAdmissionRig(b *testing.B) *admissionRig {
	r := &admissionRig{Cluster: testcluster.Start(b, testcluster.Options{}), b: b, dir: b.TempDir()}
	built, err := exec.Command("go", "build", "-o", r.dir, "../../cmd/fleetgate", "./noop").CombinedOutput()
	require.NoError(b, err, "%s", built)
	_, err = devgate.Install(b.Context(), r.Config, builtin.OperatorVersion)
	require.NoError(b, err)
	r.apiClient, err = rest.HTTPClientFor(r.Config)
	require.NoError(b, err)
	r.claimPath = *claimWebhook().ClientConfig.Service.Path
	r.issueCertificate()
	r.populate()

	port := r.freePort()
	r.noopURL = "https://127.0.0.1:" + port
	r.run("noop", r.dir, port)
	r.awaitOK(r.noopURL)
	return r
}

func claimWebhook() admissionregistrationv1.ValidatingWebhook {
	all := webhooks.Configuration().Webhooks
	return all[slices.IndexFunc(all, func(w admissionregistrationv1.ValidatingWebhook) bool {
		return slices.ContainsFunc(w.Rules, func(rule admissionregistrationv1.RuleWithOperations) bool {
			return slices.Contains(rule.Resources, claimResource)
		})
	})]
}

func (r *admissionRig) issueCertificate() {
	authority, err := certs.NewAuthority(time.Now(), 24*time.Hour)
	require.NoError(r.b, err)
	serving, err := authority.Issue("127.0.0.1", time.Now(), 24*time.Hour)
	require.NoError(r.b, err)
	require.NoError(r.b, os.WriteFile(filepath.Join(r.dir, "tls.crt"), serving.Certificate, 0o600))
	require.NoError(r.b, os.WriteFile(filepath.Join(r.dir, "tls.key"), serving.Key, 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority.Certificate)
	r.caBundle = authority.Certificate
	r.webhookClient = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func (r *admissionRig) fixture(name string) string {
	content, err := os.ReadFile(filepath.Join("testdata", "admission", name))
	require.NoError(r.b, err)
	return string(content)
}

func (r *admissionRig) populate() {
	numbered := func(name string, i int) string { return strings.ReplaceAll(r.fixture(name), "NUMBER", strconv.Itoa(i)) }
	r.Apply(r.b, "", r.fixture("platform.yaml"))
	for i := range rigRegistrations {
		r.Apply(r.b, "", numbered("registration.yaml", i))
	}
	for i := range rigEnvironments {
		r.Apply(r.b, "", numbered("environment.yaml", i))
		r.tenants = append(r.tenants, r.Namespace(r.b, map[string]string{"fleet.camunda.io/environment": fmt.Sprintf("environment-%d", i)}))
	}
}

func (r *admissionRig) claim(group, namespace string) *unstructured.Unstructured {
	claim := testcluster.Objects(r.b, r.fixture("claim.yaml"))[0]
	claim.SetAPIVersion(group + "/v1alpha1")
	claim.SetNamespace(namespace)
	return claim
}

func (r *admissionRig) arm(group, namespace string) *admissionArm {
	body, err := json.Marshal(r.claim(group, namespace))
	require.NoError(r.b, err)
	return &admissionArm{body: string(body), url: fmt.Sprintf("%sapis/%s/v1alpha1/namespaces/%s/%s", r.Config.Host, group, namespace, claimResource)}
}

func (r *admissionRig) create(arm *admissionArm) error {
	// Thousands of generated names in one namespace would collide.
	body := strings.Replace(arm.body, "orders-NAME", "orders-"+utilrand.String(12), 1)
	response, err := r.apiClient.Post(arm.url, "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if warning := response.Header.Get("Warning"); response.StatusCode != http.StatusCreated || warning != "" {
		return fmt.Errorf("%s %s: %s", response.Status, warning, answer)
	}
	return err
}

func (r *admissionRig) createMany(n int, arm func(int) *admissionArm) {
	var clients errgroup.Group
	clients.SetLimit(rigClients)
	for i := range n {
		clients.Go(func() error { return r.create(arm(i)) })
	}
	require.NoError(r.b, clients.Wait())
}

func (r *admissionRig) storeClaims(n int) {
	var arms []*admissionArm
	for _, namespace := range r.tenants {
		arms = append(arms, r.arm(claimGroup, namespace))
	}
	r.createMany(n, func(i int) *admissionArm { return arms[i%len(arms)] })
}

// routeArms sends claims to fleetgate or to the floor by a label on their namespace.
func (r *admissionRig) routeArms() admissionArms {
	const stripped = "no-cel.bench.fleetgate.io"
	require.NoError(r.b, r.InstallCRDs(r.claimCRDWithoutRules(stripped)))

	configuration := webhooks.Configuration()
	floor := admissionregistrationv1.ValidatingWebhook{
		Name: "floor.bench.fleetgate.io",
		Rules: []admissionregistrationv1.RuleWithOperations{{
			Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
			Rule:       admissionregistrationv1.Rule{APIGroups: []string{claimGroup, stripped}, APIVersions: []string{"*"}, Resources: []string{claimResource}},
		}},
		SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
	}
	route := func(webhook *admissionregistrationv1.ValidatingWebhook, label, url string) {
		webhook.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{armLabel: label}}
		webhook.ClientConfig = admissionregistrationv1.WebhookClientConfig{URL: &url, CABundle: r.caBundle}
	}
	route(&floor, "floor", r.noopURL)
	for i := range configuration.Webhooks {
		webhook := &configuration.Webhooks[i]
		route(webhook, "gate", r.gateURL+*webhook.ClientConfig.Service.Path)
	}
	configuration.Webhooks = append(configuration.Webhooks, floor)
	require.NoError(r.b, r.Client.Create(r.b.Context(), configuration))

	arm := func(group, webhook string) *admissionArm {
		return r.arm(group, r.Namespace(r.b, map[string]string{"fleet.camunda.io/environment": "environment-0", armLabel: webhook}))
	}
	arms := admissionArms{
		gate: arm(claimGroup, "gate"), floor: arm(claimGroup, "floor"), floorAgain: arm(claimGroup, "floor"),
		withoutCEL: arm(stripped, "floor"),
	}
	require.NoError(r.b, devgate.AwaitAdmission(r.b.Context(), r.Client))
	forbidden := *arms.gate
	forbidden.body = strings.Replace(forbidden.body, `"small"`, `"huge"`, 1)
	require.ErrorContains(r.b, r.create(&forbidden), "NotAllowed", "fleetgate is not judging its arm")
	return arms
}

func (r *admissionRig) claimCRDWithoutRules(group string) *apiextensionsv1.CustomResourceDefinition {
	var crd apiextensionsv1.CustomResourceDefinition
	require.NoError(r.b, r.Client.Get(r.b.Context(), client.ObjectKey{Name: claimResource + "." + claimGroup}, &crd))
	crd.Spec.Group = group
	dropRules(crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	return &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: claimResource + "." + group}, Spec: crd.Spec}
}

func dropRules(schema *apiextensionsv1.JSONSchemaProps) {
	if schema == nil {
		return
	}
	schema.XValidations = nil
	for name, property := range schema.Properties {
		dropRules(&property)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		dropRules(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil {
		dropRules(schema.AdditionalProperties.Schema)
	}
}

type rigProcess struct {
	b    *testing.B
	pid  int
	stop func()
}

func (r *admissionRig) startGate() rigProcess {
	port, probes, profiles := r.freePort(), r.freePort(), r.freePort()
	r.profileURL = "http://127.0.0.1:" + profiles + "/debug/pprof/profile?seconds=5"
	r.gateURL = "https://127.0.0.1:" + port
	gate := r.run("fleetgate", "serve", "--kubeconfig", r.Kubeconfig, "--certificates=secret", "--cert-dir", r.dir,
		"--bind-address=127.0.0.1", "--webhook-port", port, "--probe-port", probes, "--metrics-port=0", "--profile-port", profiles)
	r.awaitOK("http://127.0.0.1:" + probes + "/readyz")
	return gate
}

func (r *admissionRig) run(program string, args ...string) rigProcess {
	cmd := exec.Command(filepath.Join(r.dir, program), args...)
	require.NoError(r.b, cmd.Start())
	stop := sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	r.b.Cleanup(stop)
	return rigProcess{b: r.b, pid: cmd.Process.Pid, stop: stop}
}

// mebibytes reads a field of Linux's process status.
func (p rigProcess) mebibytes(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	require.NoError(p.b, err)
	kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(p.b, err)
	return kibibytes / 1024
}

func (r *admissionRig) awaitOK(url string) {
	testcluster.Eventually(r.b, func(c *assert.CollectT) {
		response, err := r.webhookClient.Get(url)
		require.NoError(c, err)
		defer response.Body.Close()
		assert.Equal(c, http.StatusOK, response.StatusCode)
	})
}

func (r *admissionRig) freePort() string { return strconv.Itoa(testcluster.FreePort(r.b)) }
