package server

import (
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/http"
	"strconv"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/webhooks"
)

// disabled is controller-runtime's address for a port that stays closed.
const disabled = "0"

// NewScheme returns a scheme of every kind that a replica reads or writes.
func NewScheme() (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	return scheme, errors.Join(
		clientgoscheme.AddToScheme(scheme),
		apiextensionsv1.AddToScheme(scheme),
		certmanagerv1.AddToScheme(scheme),
		crds.AddToScheme(scheme),
	)
}

func (s *Server) newWebhookManager(ctx context.Context, restConfig *rest.Config) (manager.Manager, error) {
	scheme, err := NewScheme()
	if err != nil {
		return nil, err
	}
	secure := []func(*tls.Config){func(c *tls.Config) {
		c.GetCertificate = s.opts.Certificate.GetCertificate
		// The API server calls a Service over HTTP/1.1, so HTTP/2 would only be more to attack.
		c.NextProtos = []string{"http/1.1"}
	}}
	mgr, err := manager.New(restConfig, manager.Options{
		Scheme: scheme,
		Cache:  webhooks.CacheOptions(),
		WebhookServer: drainingServer{
			Server:  webhook.NewServer(webhook.Options{Host: s.opts.BindAddress, Port: s.opts.WebhookPort, TLSOpts: secure}),
			replica: s,
		},
		HealthProbeBindAddress: address(s.opts.BindAddress, s.opts.ProbePort),
		// Profiles ask for no credentials, so only a port-forward may reach them.
		PprofBindAddress: address("127.0.0.1", s.opts.ProfilePort),
		Metrics: metricsserver.Options{
			BindAddress:    address(s.opts.BindAddress, s.opts.MetricsPort),
			SecureServing:  true,
			TLSOpts:        secure,
			FilterProvider: filters.WithAuthenticationAndAuthorization,
		},
	})
	if err != nil {
		return nil, err
	}
	// Asking for the webhook server is what adds it to the manager.
	mgr.GetWebhookServer()
	return mgr, errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("serving", func(*http.Request) error { return s.Ready() }),
		webhooks.Setup(ctx, mgr, s.opts.Webhooks),
	)
}

func (s *Server) newControllerManager(ctx context.Context, restConfig *rest.Config) (manager.Manager, error) {
	scheme, err := NewScheme()
	if err != nil {
		return nil, err
	}
	mgr, err := manager.New(restConfig, manager.Options{
		Scheme:                        scheme,
		Cache:                         controllers.CacheOptions(),
		Client:                        controllers.ClientOptions(),
		LeaderElection:                s.opts.LeaderElection,
		LeaderElectionID:              Name,
		LeaderElectionNamespace:       s.opts.Controllers.Namespace,
		LeaderElectionReleaseOnCancel: true,
		// Both managers count into one registry, which the webhooks' manager serves.
		Metrics: metricsserver.Options{BindAddress: disabled},
		Controller: config.Controller{
			// Names are unique within a replica, but one process may run replicas one after another.
			SkipNameValidation: new(true),
			// A kind that cannot be listed must not end the process, and admission with it.
			CacheSyncTimeout: math.MaxInt64,
		},
	})
	if err != nil {
		return nil, err
	}
	return mgr, controllers.Setup(ctx, mgr, *s.opts.Controllers)
}

func address(host string, port int) string {
	if port == 0 {
		return disabled
	}
	return net.JoinHostPort(host, strconv.Itoa(port))
}

// drainingServer asks callers to hang up once the replica drains. The API server
// keeps connections open, so it would otherwise call us right up to the moment we close them.
type drainingServer struct {
	webhook.Server
	replica *Server
}

func (d drainingServer) Register(path string, hook http.Handler) {
	d.Server.Register(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if d.replica.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		hook.ServeHTTP(w, r)
	}))
}
