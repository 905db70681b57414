package e2e

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	apiutil "github.com/cert-manager/cert-manager/pkg/api/util"
	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	cmmeta "github.com/cert-manager/cert-manager/pkg/apis/meta/v1"
	"github.com/cert-manager/cert-manager/pkg/controller"
	"github.com/cert-manager/cert-manager/pkg/controller/cainjector"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/approver"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/ca"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/selfsigned"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/issuing"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/keymanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/readiness"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/requestmanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/trigger"
	_ "github.com/cert-manager/cert-manager/pkg/controller/clusterissuers"
	_ "github.com/cert-manager/cert-manager/pkg/controller/issuers"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/ca"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/selfsigned"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

func installCertManagerCRDs(t *testing.T, cluster *testcluster.Cluster) {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/cert-manager/cert-manager").Output()
	require.NoError(t, err)
	_, err = envtest.InstallCRDs(cluster.Config, envtest.CRDInstallOptions{
		Paths:              []string{filepath.Join(strings.TrimSpace(string(module)), "deploy", "crds")},
		ErrorIfPathMissing: true,
		MaxTime:            testcluster.Patience,
	})
	require.NoError(t, err)
}

// runCertManager runs cert-manager's own controllers and CA injector until the test ends.
func runCertManager(t *testing.T, cluster *testcluster.Cluster) {
	t.Helper()
	// The test's context ends just before its cleanups run.
	ctx := t.Context()
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	run := func(name string, start func(context.Context) error) {
		running.Go(func() { assert.NoError(t, start(ctx), name) })
	}

	factory, err := controller.NewContextFactory(ctx, controller.ContextOptions{
		Kubeconfig:    cluster.Kubeconfig,
		IssuerOptions: controller.IssuerOptions{ClusterResourceNamespace: "default"},
		CertificateOptions: controller.CertificateOptions{
			CertificateRequestMinimumBackoffDuration: time.Second,
			CertificateRequestMaximumBackoffDuration: time.Second,
		},
	})
	require.NoError(t, err)
	for name, build := range controller.Known() {
		built, err := build(factory)
		require.NoError(t, err, name)
		run(name, func(ctx context.Context) error { return built.Run(1, ctx) })
	}
	shared, err := factory.Build()
	require.NoError(t, err)
	shared.SharedInformerFactory.Start(ctx.Done())
	shared.KubeSharedInformerFactory.Start(ctx.Done())

	injector, err := manager.New(rest.AddUserAgent(rest.CopyConfig(cluster.Config), "cainjector"), manager.Options{
		Scheme:     cluster.Scheme,
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	require.NoError(t, err)
	require.NoError(t, cainjector.RegisterAllInjectors(ctx, injector, cainjector.SetupOptions{
		EnableCertificatesDataSource: true,
		EnabledReconcilersFor:        map[string]bool{cainjector.ValidatingWebhookConfigurationName: true},
	}))
	run("cainjector", injector.Start)
}

// renew asks for a new certificate now, as `cmctl renew` does.
func (s *site) renew(t *testing.T, name string) {
	t.Helper()
	testcluster.Eventually(t, func(c *assert.CollectT) {
		var certificate certmanagerv1.Certificate
		require.NoError(c, s.Client.Get(t.Context(), own(name), &certificate))
		apiutil.SetCertificateCondition(&certificate, certificate.Generation,
			certmanagerv1.CertificateConditionIssuing, cmmeta.ConditionTrue, "ManuallyTriggered", "Renewal was asked for")
		require.NoError(c, s.Client.Status().Update(t.Context(), &certificate))
	})
}
