package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/ruleset"
	"github.com/fleetgate/fleetgate/internal/testreport"
)

func exploreCommand() *cobra.Command {
	var (
		crds      []string
		output    string
		maxStates int
	)
	cmd := &cobra.Command{
		Use:   "explore FILE",
		Short: "Walk every state that the rules admit, and check invariants",
		Long: `Explore starts from the object in FILE and tries every combination of the listed
field values from every state that it reaches. It checks the file's invariants
and looks for states from which its goal cannot be reached.

The output is a file of cases for "fleetgate test", with the shortest
counterexamples, and the summary as comments. A search that stops at
--max-states without a finding proves nothing, and exits with status 2.`,
		Example: `  fleetgate explore phases.yaml --crds config/crd > holes.yaml
  fleetgate explore phases.yaml --crds config/crd -o mermaid`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "text" && output != "mermaid" {
				return fmt.Errorf("--output %q: choose text or mermaid", output)
			}
			if maxStates < 1 {
				return errors.New("--max-states must be at least 1")
			}
			exploration, err := suite.LoadExploration(args[0])
			if err != nil {
				return err
			}
			set, err := ruleset.Load(crds, cmd.InOrStdin())
			if err != nil {
				return err
			}
			survey, err := exploration.Run(cmd.Context(), set.Engine, maxStates)
			if errors.Is(err, engine.ErrUnknownKind) {
				return fmt.Errorf("%w; give its CRD with --crds", err)
			}
			if err != nil {
				return err
			}

			text := testreport.Survey(survey) + survey.Counterexamples()
			if output == "mermaid" {
				cmd.PrintErr(testreport.Survey(survey))
				text = survey.Mermaid()
			}
			switch _, err := io.WriteString(cmd.OutOrStdout(), text); {
			case err != nil:
				return err
			case len(survey.Violations) > 0 || survey.DeadEnds > 0:
				return exitRefused
			case !survey.Complete:
				return exitCannotRun
			}
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&crds, "crds", nil, "file or directory of CRDs and admission policies to add; may be repeated")
	cmd.Flags().StringVarP(&output, "output", "o", "text", "text or mermaid")
	cmd.Flags().IntVar(&maxStates, "max-states", suite.DefaultMaxStates, "stop after this many states")
	return cmd
}
