package main

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/crddiff"
	"github.com/fleetgate/fleetgate/internal/ruleset"
)

func crdsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "crds",
		Short:   "Print fleetgate's CRDs, or find breaking changes between any CRDs",
		Example: "  fleetgate crds | kubectl apply --server-side -f -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			files, err := fs.Glob(crds.Manifests, "manifests/*.yaml")
			if err != nil {
				return err
			}
			for _, file := range files {
				manifest, err := crds.Manifests.ReadFile(file)
				if err != nil {
					return err
				}
				if _, err := fmt.Fprintf(cmd.OutOrStdout(), "---\n%s", manifest); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.AddCommand(crdsDiffCommand())
	return cmd
}

func crdsDiffCommand() *cobra.Command {
	var output, accept string
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List the changes that break stored objects or clients",
		Long: `Diff compares two files or directories of CRDs, one of which may be - for standard
input. It exits with status 1 if a change can break stored objects or clients.`,
		Example: "  kubectl get crd widgets.example.com -o yaml | fleetgate crds diff - config/crd",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := textOrJSON(output); err != nil {
				return err
			}
			before, err := ruleset.CRDs(args[:1], cmd.InOrStdin())
			if err != nil {
				return err
			}
			after, err := ruleset.CRDs(args[1:], cmd.InOrStdin())
			if err != nil {
				return err
			}
			changes, err := unaccepted(crddiff.Compare(before, after), accept)
			if err != nil {
				return fmt.Errorf("--accept: %w", err)
			}
			if output == "json" {
				err = printJSON(cmd.OutOrStdout(), append([]crddiff.Change{}, changes...))
			} else {
				err = crddiff.WriteText(cmd.OutOrStdout(), changes, len(before))
			}
			if err == nil && len(changes) > 0 {
				return exitRefused
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "text", "text or json")
	cmd.Flags().StringVar(&accept, "accept", "", "file of changes to let pass, one a line as they are printed")
	return cmd
}

func unaccepted(changes []crddiff.Change, path string) ([]crddiff.Change, error) {
	if path == "" {
		return changes, nil
	}
	accepted, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer accepted.Close()
	return crddiff.Without(changes, accepted)
}
