package main

import (
	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/report"
)

func auditCommand() *cobra.Command {
	var f verdictFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Report the stored objects that today's rules would refuse",
		Long: `Audit reads every object of fleetgate's kinds from the cluster of your kubeconfig,
page by page, and judges each as if it were created now with enforcement on. It
finds what was stored before a rule, under Warn, or before its policy was
tightened. It writes nothing.`,
		Example: `  fleetgate audit
  fleetgate audit -n team-a -o json
  fleetgate audit --crds next-release/crds`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := f.options(cmd)
			if err != nil {
				return err
			}
			cluster, _, err := connect()
			if err != nil {
				return err
			}
			return f.report(cmd, func(write func(report.Result) error, progress func(done, total int)) error {
				done := 0
				return check.Audit(cmd.Context(), cluster, options, f.namespace, func(result report.Result) error {
					done++
					progress(done, 0)
					return write(result)
				})
			})
		},
	}
	f.add(cmd.Flags())
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", "audit only the objects in this namespace")
	return cmd
}
