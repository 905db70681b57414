// Package testcluster gives a test package one real control plane to share.
//
//	var cluster *testcluster.Cluster
//
//	func TestMain(m *testing.M) {
//		cluster = testcluster.MustStart(testcluster.Options{})
//		defer cluster.MustStop()
//		m.Run()
//	}
//
// Set FLEETGATE_TEST_LOG=1 to see what managers and webhooks log.
package testcluster

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"os"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/devcluster"
)

// Options says what the control plane starts with.
type Options struct {
	// CRDs are installed at start. Nil means all of fleetgate's; an empty slice means none.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// ControllerManager turns on garbage collection, namespace deletion and role aggregation.
	ControllerManager bool
	// ExtraControllers names more of kube-controller-manager's controllers to run.
	ExtraControllers []string
	// APIServerFlags adds to or replaces kube-apiserver's flags, named without dashes.
	APIServerFlags map[string]string
	// AddToScheme adds types beyond Kubernetes' and fleetgate's own.
	AddToScheme []func(*runtime.Scheme) error
}

// Cluster is a running control plane.
type Cluster struct {
	*devcluster.Cluster
	// Scheme knows Kubernetes' types, CRDs and fleetgate's kinds.
	Scheme *runtime.Scheme
	// Client is an uncached admin client.
	Client client.WithWatch
}

// MustStart starts a control plane for TestMain, or ends the test binary with the reason.
func MustStart(opts Options) *Cluster {
	c, err := start(opts)
	if err != nil {
		log.Fatalf("start the test cluster: %v", err)
	}
	return c
}

// MustStop ends a control plane from MustStart.
func (c *Cluster) MustStop() {
	if err := c.Stop(); err != nil {
		log.Fatalf("stop the test cluster: %v", err)
	}
}

// Start starts a control plane that ends with the test.
func Start(t testing.TB, opts Options) *Cluster {
	t.Helper()
	c, err := start(opts)
	require.NoError(t, err, "start the test cluster")
	t.Cleanup(func() { require.NoError(t, c.Stop()) })
	return c
}

func start(opts Options) (*Cluster, error) {
	setLogger()
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, crds.AddToScheme)
	builder.Register(opts.AddToScheme...)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}
	if opts.CRDs == nil {
		var err error
		if opts.CRDs, err = crds.Definitions(); err != nil {
			return nil, err
		}
	}

	plane, err := devcluster.Start(context.Background(), devcluster.Options{
		CRDs:              opts.CRDs,
		ControllerManager: opts.ControllerManager,
		ExtraControllers:  opts.ExtraControllers,
		APIServerFlags:    opts.APIServerFlags,
	})
	if err != nil {
		return nil, err
	}
	if opts.ControllerManager && !plane.CollectsGarbage() {
		return nil, errors.Join(errors.New("these tests need kube-controller-manager"), plane.Stop())
	}
	admin, err := client.NewWithWatch(plane.Config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, errors.Join(err, plane.Stop())
	}
	return &Cluster{Cluster: plane, Scheme: scheme, Client: admin}, nil
}

var setLogger = sync.OnceFunc(func() {
	logger := logr.Discard()
	if os.Getenv("FLEETGATE_TEST_LOG") != "" {
		logger = logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil))
	}
	ctrllog.SetLogger(logger)
	klog.SetLogger(logger)
})

// Namespace creates a namespace that no other test uses, and returns its name.
func (c *Cluster) Namespace(t testing.TB, labels map[string]string) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-", Labels: labels}}
	require.NoError(t, c.Client.Create(t.Context(), namespace))
	return namespace.Name
}
