package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/fleetgate/fleetgate/certs"
	"github.com/fleetgate/fleetgate/internal/server"
)

const certificateCheckInterval = 2 * time.Second

func serveCommand() *cobra.Command {
	var (
		replica                  replicaFlags
		opts                     server.Options
		kubeconfig, certificates string
		certDir, logLevel        string
		checkSecrets             bool
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the admission webhooks and, if asked, run the reconcilers",
		Long: `Serve the admission webhooks and, with --controllers, run the reconcilers on
the replica that is leader. This is what the chart's Deployment runs; to try
fleetgate on your own machine, use "fleetgate dev".`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := replica.fill(&opts); err != nil {
				return err
			}
			opts.Webhooks.IgnoreSecrets = !checkSecrets
			if opts.WebhookPort < 1 || opts.WebhookPort > math.MaxUint16 {
				return fmt.Errorf("--webhook-port is %d; choose from 1 to %d", opts.WebhookPort, math.MaxUint16)
			}
			var level slog.Level
			if err := level.UnmarshalText([]byte(logLevel)); err != nil {
				return fmt.Errorf("--log-level is %q; choose debug, info or error", logLevel)
			}
			logAsJSON(cmd.ErrOrStderr(), level)

			config, err := replicaConfig(kubeconfig)
			if err != nil {
				return err
			}
			if opts.Certificate, err = certificateKeeper(config, certificates, certDir, replica.namespace); err != nil {
				return err
			}
			if err := metrics.Registry.Register(opts.Certificate.ExpiryMetric()); err != nil {
				return err
			}
			s, err := server.New(cmd.Context(), config, opts)
			if err != nil {
				return err
			}
			ctrllog.Log.Info("Starting", "version", version, "enforcement", replica.enforcement, "controllers", replica.controllers)
			if err := s.Run(cmd.Context()); err != nil {
				ctrllog.Log.Error(err, "Stopping")
				return exitCannotRun
			}
			return nil
		},
	}
	flags := cmd.Flags()
	replica.add(flags, false)
	flags.StringVar(&replica.namespace, "namespace", server.DefaultNamespace, "fleetgate's own namespace, for its Leases and its certificate")
	flags.BoolVar(&checkSecrets, "check-secrets", true, "warn about a missing Secret or key; this needs get on Secrets in all namespaces")
	flags.StringVar(&kubeconfig, "kubeconfig", "", "the cluster to guard (default: as kubectl finds it, else the one that this pod is in)")
	flags.StringVar(&certificates, "certificates", "cert-manager", "who provides the serving certificate: cert-manager, self-managed or secret")
	flags.StringVar(&certDir, "cert-dir", "/etc/fleetgate/tls", "where tls.crt and tls.key are, unless self-managed")
	flags.StringVar(&opts.BindAddress, "bind-address", "", "the IP address to listen on (default: all)")
	flags.IntVar(&opts.WebhookPort, "webhook-port", 10250, "the port of the webhooks")
	flags.IntVar(&opts.ProbePort, "probe-port", 8081, "the port of /healthz and /readyz, or 0 for none")
	flags.IntVar(&opts.MetricsPort, "metrics-port", 8443, "the port of /metrics, or 0 for none")
	flags.IntVar(&opts.ProfilePort, "profile-port", 0, "the port of /debug/pprof on 127.0.0.1, or 0 for none")
	flags.DurationVar(&opts.DrainDelay, "drain-delay", 10*time.Second, "how long to keep serving after SIGTERM")
	flags.StringVar(&logLevel, "log-level", "info", "debug, info or error")
	opts.LeaderElection = true
	return cmd
}

func logAsJSON(w io.Writer, level slog.Level) {
	if level == slog.LevelDebug {
		// slog's debug is logr's verbosity 4, at which client-go drowns out the rest.
		level = -1
	}
	handler := slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level})
	// net/http reports a failed handshake to the standard logger.
	slog.SetLogLoggerLevel(slog.LevelError)
	slog.SetDefault(slog.New(handler))
	logger := logr.FromSlogHandler(handler)
	ctrllog.SetLogger(logger)
	klog.SetLogger(logger)
}

func replicaConfig(kubeconfig string) (*rest.Config, error) {
	config, _, err := loadKubeconfig(kubeconfig)
	if errors.Is(err, errNoKubeconfig) {
		return nil, errors.New(`no cluster to guard: pass --kubeconfig, set KUBECONFIG, or use "fleetgate dev"`)
	}
	return config, err
}

func certificateKeeper(config *rest.Config, mode, dir, namespace string) (*certs.Keeper, error) {
	scheme, err := server.NewScheme()
	if err != nil {
		return nil, err
	}
	live, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, err
	}
	keeper := &certs.Keeper{Trust: certs.TrustedBy(live, server.Name), Interval: certificateCheckInterval}
	switch mode {
	case "cert-manager":
		keeper.Source = certs.CertManager(dir, live, client.ObjectKey{Namespace: namespace, Name: server.Name})
	case "secret":
		keeper.Source = certs.Files(dir)
	case "self-managed":
		secret := client.ObjectKey{Namespace: namespace, Name: server.Name + "-self-managed-tls"}
		keeper.Source = certs.SelfManaged(live, secret, server.Name, server.Name+"."+namespace+".svc")
	default:
		return nil, fmt.Errorf("--certificates is %q; choose cert-manager, self-managed or secret", mode)
	}
	return keeper, nil
}
