package main

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/internal/scaffold"
	"github.com/fleetgate/fleetgate/internal/server"
)

// maxClaimName is the limit of the claim's CRD.
const maxClaimName = 40

func newCommand() *cobra.Command {
	var namespace string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Print a claim to start from, with the options that a namespace offers",
		Long: `New asks the cluster of your kubeconfig what a claim in the namespace can use,
and prints one with the defaults selected. The other options that are Accepted
and Ready are comments, with their editable parameters and choices.
It creates nothing.`,
		Example: "  fleetgate new my-cluster -n my-cluster-ns > claim.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if len(name) > maxClaimName || len(validation.IsDNS1035Label(name)) > 0 {
				return fmt.Errorf("%.80q cannot name a claim: use at most %d lower-case letters, digits and hyphens, starting with a letter", name, maxClaimName)
			}
			live, current, err := tenantReader()
			if err != nil {
				return err
			}
			text, err := scaffold.Claim(cmd.Context(), live, client.ObjectKey{Namespace: cmp.Or(namespace, current), Name: name})
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
	cmd.Flags().StringVarP(&namespace, "namespace", "n", "", "the claim's namespace (default: that of your kubeconfig)")
	return cmd
}

// tenantReader reads the cluster of the kubeconfig, and returns its current namespace too.
func tenantReader() (reader client.Reader, namespace string, err error) {
	config, namespace, err := loadKubeconfig("")
	if err != nil {
		return nil, "", err
	}
	config.Timeout = time.Minute
	scheme, err := server.NewScheme()
	if err != nil {
		return nil, "", err
	}
	reader, err = client.New(config, client.Options{Scheme: scheme})
	return reader, namespace, err
}
