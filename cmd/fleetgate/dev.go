package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/cel/policies"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/devcluster"
	"github.com/fleetgate/fleetgate/internal/devgate"
	"github.com/fleetgate/fleetgate/internal/server"
)

func devCommand() *cobra.Command {
	replica := replicaFlags{namespace: server.DefaultNamespace}
	plane := devcluster.Options{ControllerManager: true}
	cmd := &cobra.Command{
		Use:   "dev [flags] [-- COMMAND...]",
		Short: "Run a real API server on this machine, guarded by fleetgate",
		Long: `Run etcd, kube-apiserver and kube-controller-manager on loopback, with
fleetgate's CRDs, policies, webhooks and reconcilers. No pod runs there.

Once all of it enforces, COMMAND runs with an admin KUBECONFIG and with kubectl
and fleetgate on its PATH, and dev exits with its status. Without a command,
dev stays up until it is interrupted.

The binaries come from KUBEBUILDER_ASSETS if that is set. Otherwise the first
run fetches them: with micromamba if it is on PATH, else from envtest's releases.`,
		Example: `  fleetgate dev -- kubectl get pluginregistrations
  fleetgate dev --dir ~/fleetgate-data -- bash`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("put -- before the command: fleetgate dev -- %s", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var opts server.Options
			if err := replica.fill(&opts); err != nil {
				return err
			}
			plane.Progress = cmd.ErrOrStderr()
			err := runDev(cmd, plane, opts, args)
			if errors.Is(err, context.Canceled) {
				return errors.New("interrupted")
			}
			return err
		},
	}
	replica.add(cmd.Flags(), true)
	cmd.Flags().StringVar(&plane.DataDir, "dir", "", "keep the cluster's objects in this directory between runs")
	cmd.Flags().StringVar(&plane.Version, "kubernetes", "", "the Kubernetes version, such as 1.30 (default: $FLEETGATE_KUBERNETES_VERSION, else "+devcluster.DefaultVersion+")")
	return cmd
}

func runDev(cmd *cobra.Command, plane devcluster.Options, opts server.Options, command []string) (err error) {
	ctx := cmd.Context()
	if plane.CRDs, err = crds.Definitions(); err != nil {
		return err
	}
	// controller-runtime prints a stack trace if it has no logger after 30 s, and a download takes longer.
	var log lateFile
	logAsJSON(&log, slog.LevelInfo)

	cmd.PrintErrln("Starting a Kubernetes control plane with fleetgate...")
	cluster, err := devcluster.Start(ctx, plane)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()

	file, err := os.Create(filepath.Join(cluster.Dir, "fleetgate.log"))
	if err != nil {
		return err
	}
	defer file.Close()
	log.file.Store(file)

	gate, err := devgate.Install(ctx, cluster.Config, opts.Webhooks.OperatorVersion)
	if err != nil {
		return err
	}
	if opts.Controllers == nil {
		if err := gate.Lift(ctx, policies.Ordering); err != nil {
			return err
		}
	}
	replica, err := gate.StartReplica(ctx, opts)
	if err != nil {
		return err
	}
	defer func() {
		if failure := replica.Stop(); failure != nil {
			err = failure
		}
	}()
	if err := gate.Enforce(ctx, replica.Address); err != nil {
		return err
	}

	if len(command) > 0 {
		status, err := cluster.Exec(ctx, command, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		return exitStatus(status)
	}
	cmd.PrintErrf("Ready. The logs are in %s. Press Ctrl-C to stop. In another shell:\n\n", cluster.Dir)
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), cluster.ShellExports()); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-replica.Done:
	}
	return nil
}

// lateFile discards what is written before it has a file.
type lateFile struct{ file atomic.Pointer[os.File] }

func (l *lateFile) Write(p []byte) (int, error) {
	if file := l.file.Load(); file != nil {
		return file.Write(p)
	}
	return len(p), nil
}
