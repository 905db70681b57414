package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/internal/catalog"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/rulelint"
	"github.com/fleetgate/fleetgate/internal/ruleset"
)

func rulesCommand() *cobra.Command {
	var (
		crds   []string
		output string
		strict bool
	)
	cmd := &cobra.Command{
		Use:   "rules [KIND]...",
		Short: "List fleetgate's rules, or the cost and traps of the rules in any CRD",
		Long: `Rules lists each rule of fleetgate with its kind, message and rung: 1 for CEL in
the CRD, 2 for an admission policy, 3 for the webhook.

With --crds it shows instead what each rule of those CRDs is estimated to cost,
against the API server's budget, and flags the known traps. It exits with
status 1 if the server would refuse a rule.`,
		Example: `  fleetgate rules CamundaClusterClaim
  fleetgate rules --crds config/crd --strict`,
		RunE: func(cmd *cobra.Command, kinds []string) error {
			if err := textOrJSON(output); err != nil {
				return err
			}
			if len(crds) > 0 {
				return lintRules(cmd, crds, kinds, output, strict)
			}
			if strict {
				return errors.New("--strict needs the CRDs to inspect; give them with --crds")
			}
			if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.Contains(kind, "/") || manifest.HasExtension(kind) }); i >= 0 {
				return fmt.Errorf("%q is a path, not a kind; give it with --crds", kinds[i])
			}
			entries, err := catalog.List(kinds...)
			if err != nil {
				return err
			}
			if output == "json" {
				return printJSON(cmd.OutOrStdout(), entries)
			}
			return catalog.WriteText(cmd.OutOrStdout(), entries)
		},
	}
	cmd.Flags().StringArrayVar(&crds, "crds", nil, "file or directory of CRDs to inspect; may be repeated")
	cmd.Flags().StringVarP(&output, "output", "o", "text", "text or json")
	cmd.Flags().BoolVar(&strict, "strict", false, "with --crds, exit with status 1 on a trap too")
	return cmd
}

func lintRules(cmd *cobra.Command, paths, kinds []string, output string, strict bool) error {
	definitions, err := ruleset.CRDs(paths, cmd.InOrStdin())
	if err != nil {
		return err
	}
	reports := []rulelint.Report{}
	for _, crd := range definitions {
		if len(kinds) > 0 && !slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, crd.Spec.Names.Kind) }) {
			continue
		}
		versions, err := rulelint.Inspect(crd)
		if err != nil {
			return err
		}
		reports = append(reports, versions...)
	}
	for _, kind := range kinds {
		if !slices.ContainsFunc(reports, func(r rulelint.Report) bool { return strings.EqualFold(kind, r.Kind) }) {
			return fmt.Errorf("--crds defines no kind %q", kind)
		}
	}

	if output == "json" {
		err = printJSON(cmd.OutOrStdout(), reports)
	} else {
		err = rulelint.WriteText(cmd.OutOrStdout(), reports)
	}
	if err == nil && slices.ContainsFunc(reports, func(r rulelint.Report) bool { return r.Refused() || strict && r.Trapped() }) {
		return exitRefused
	}
	return err
}

func textOrJSON(output string) error {
	if output != "text" && output != "json" {
		return fmt.Errorf("--output %q: choose text or json", output)
	}
	return nil
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
