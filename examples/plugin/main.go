// Command plugin runs the example plugin against the cluster of KUBECONFIG.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/examples/plugin/podidentity"
)

func main() {
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "pod-identity:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), plugins.AddToScheme(scheme)); err != nil {
		return err
	}
	options := podidentity.ManagerOptions()
	options.Scheme, options.Metrics.BindAddress = scheme, "0"
	mgr, err := ctrl.NewManager(config, options)
	if err != nil {
		return err
	}
	// The manager's own client cannot read before it has started.
	direct, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	if err := errors.Join(podidentity.Register(ctx, direct), podidentity.Setup(ctx, mgr)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
