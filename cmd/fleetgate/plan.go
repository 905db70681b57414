package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/explain"
	"github.com/fleetgate/fleetgate/internal/manifest"
)

type planFlags struct {
	namespace string
	cluster   bool
}

func planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan PATH... | NAMESPACE/CLAIM",
		Short: "Show a claim's requests, its cluster, and what blocks it",
		Long: `Plan shows what the reconciler makes of each claim in the files, or of a stored
one: its requests and their order, where each parameter comes from, its cluster,
how its recorded policy differs from today's, and what blocks it.

It changes nothing. It exits with 1 if somebody has to act, and with 0 if the
claim at most waits.`,
		Example: `  fleetgate plan my-cluster-ns/my-cluster
  fleetgate plan claim.yaml --cluster
  fleetgate plan platform/ tenants/shop/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			reports, err := f.plan(cmd, args)
			if errors.Is(err, explain.ErrRefused) {
				cmd.PrintErrln(err)
				return exitRefused
			}
			if err != nil {
				return err
			}
			texts := make([]string, len(reports))
			for i, report := range reports {
				texts[i] = report.String()
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(texts, "\n")); err != nil {
				return err
			}
			if slices.ContainsFunc(reports, func(r *explain.Report) bool { return len(r.Blockers) > 0 }) {
				return exitRefused
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&f.cluster, "cluster", false, "plan as if the files were applied to the cluster of your kubeconfig")
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", `the namespace of a stored claim, or of objects that name none (default: "default", or with --cluster that of your kubeconfig)`)
	return cmd
}

func (f planFlags) plan(cmd *cobra.Command, args []string) ([]*explain.Report, error) {
	if key, stored := f.storedClaim(args); stored {
		report, err := planStored(cmd, key)
		if err != nil {
			return nil, fmt.Errorf("%s is no file, and as a stored claim: %w", args[0], err)
		}
		return []*explain.Report{report}, nil
	}
	objects, err := manifest.Load(args, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	var live client.Reader
	current := metav1.NamespaceDefault
	if f.cluster {
		if live, current, err = tenantReader(); err != nil {
			return nil, err
		}
	}
	return explain.Files(cmd.Context(), objects, cmp.Or(f.namespace, current), live)
}

// storedClaim reads the only argument as NAMESPACE/CLAIM, or as CLAIM beside -n, unless a file has that name.
func (f planFlags) storedClaim(args []string) (client.ObjectKey, bool) {
	namespace, name, qualified := strings.Cut(args[0], "/")
	if !qualified {
		namespace, name = f.namespace, args[0]
	}
	_, err := os.Lstat(args[0])
	return client.ObjectKey{Namespace: namespace, Name: name}, len(args) == 1 && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) &&
		len(validation.IsDNS1123Label(namespace)) == 0 && len(validation.IsDNS1123Label(name)) == 0
}

func planStored(cmd *cobra.Command, key client.ObjectKey) (*explain.Report, error) {
	live, _, err := tenantReader()
	if err != nil {
		return nil, err
	}
	var claim fleet.CamundaClusterClaim
	if err := live.Get(cmd.Context(), key, &claim); err != nil {
		return nil, err
	}
	return explain.Claim(cmd.Context(), live, &claim)
}
