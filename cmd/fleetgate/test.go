package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/ruleset"
	"github.com/fleetgate/fleetgate/internal/testreport"
)

type testFlags struct {
	crds                                       []string
	run, rules, output, html                   string
	cluster, verbose, coverage, mutate, schema bool
	minCoverage                                float64
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH]...",
		Short: "Run rule cases, and measure what they cover and what they miss",
		Long: `Test runs the YAML cases under each PATH (default: test/rules) in process, or on
the cluster of your kubeconfig with --cluster.

--coverage shows the rules that no case sees both pass and refuse. --mutate
makes small changes to each rule and lists those that no case notices. Both
measure the rules of --crds if it is given, and else fleetgate's own.`,
		Example: `  fleetgate test cases/ --crds config/crd --coverage
  fleetgate test cases/ --crds config/crd --mutate --rules 'cannot shrink'
  fleetgate test cases/ --cluster --run 'storage.yaml/a smaller' -o junit`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if f.schema {
				_, err := io.WriteString(cmd.OutOrStdout(), suite.JSONSchema)
				return err
			}
			if len(paths) == 0 {
				paths = []string{"test/rules"}
			}
			return f.withGlobHint(f.test(cmd, paths), paths)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.crds, "crds", nil, "file or directory of CRDs and admission policies to add; may be repeated")
	flags.BoolVar(&f.cluster, "cluster", false, "write to the cluster of your kubeconfig instead of judging in process")
	flags.StringVar(&f.run, "run", "", "run only the cases whose FILE/NAME matches this regular expression")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also list passing cases, covered rules and excused mutants")
	flags.StringVarP(&f.output, "output", "o", "text", "text, json or junit")
	flags.BoolVar(&f.coverage, "coverage", false, "report the rules that are not seen both passing and refusing")
	flags.Float64Var(&f.minCoverage, "min-coverage", 0, "fail if a smaller percentage of the rules is covered; implies --coverage")
	flags.StringVar(&f.html, "html", "", "write each rule with its cases to this HTML file; implies --coverage")
	flags.BoolVar(&f.mutate, "mutate", false, "fail if a small change to a rule goes unnoticed; implies --coverage")
	flags.StringVar(&f.rules, "rules", "", `measure only the rules whose "Kind.group field", "policy NAME" or message matches this regular expression`)
	flags.BoolVar(&f.schema, "schema", false, "print the JSON Schema of case files and exit")
	for _, inProcess := range []string{"coverage", "min-coverage", "html", "mutate", "rules"} {
		cmd.MarkFlagsMutuallyExclusive("cluster", inProcess)
	}
	return cmd
}

func (f testFlags) test(cmd *cobra.Command, paths []string) error {
	if !slices.Contains([]string{"text", "json", "junit"}, f.output) {
		return fmt.Errorf("--output %q: choose text, json or junit", f.output)
	}
	if !(f.minCoverage >= 0 && f.minCoverage <= 100) {
		return fmt.Errorf("--min-coverage %v: give a percentage from 0 to 100", f.minCoverage)
	}
	// A run is short and its live heap small, so collecting less often costs little memory.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	files, err := f.load(paths)
	if err != nil {
		return err
	}
	report := &testreport.Report{MinCoverage: f.minCoverage}
	if f.cluster {
		err = f.onCluster(cmd, files, report)
	} else {
		err = f.inProcess(cmd, files, report)
	}
	if err == nil {
		err = f.print(cmd.OutOrStdout(), report)
	}
	if err == nil && !report.OK() {
		return exitRefused
	}
	return err
}

// withGlobHint explains a run that failed since a shell gave --crds only the first file of a glob.
func (f testFlags) withGlobHint(err error, paths []string) error {
	if err == nil || errors.Is(err, exitRefused) || len(f.crds) == 0 {
		return err
	}
	for _, path := range paths {
		if !manifest.HasExtension(path) || slices.Contains(f.crds, path) {
			continue
		}
		if _, readErr := ruleset.Definitions([]string{path}, nil); readErr == nil {
			return fmt.Errorf("%w; %s was taken for a file of cases, since --crds takes one path: give it the directory, not a glob", err, path)
		}
	}
	return err
}

func (f testFlags) load(paths []string) ([]*suite.File, error) {
	wanted, err := regexp.Compile(f.run)
	if err != nil {
		return nil, fmt.Errorf("--run: %w", err)
	}
	files, err := suite.Load(paths...)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		file.Cases = slices.DeleteFunc(file.Cases, func(c *suite.Case) bool {
			return !wanted.MatchString(c.Name) && !wanted.MatchString(file.Path+"/"+c.Name)
		})
	}
	if !slices.ContainsFunc(files, func(file *suite.File) bool { return len(file.Cases) > 0 }) {
		return nil, fmt.Errorf("--run %q matches no case", f.run)
	}
	return files, nil
}

func (f testFlags) onCluster(cmd *cobra.Command, files []*suite.File, report *testreport.Report) error {
	definitions, err := ruleset.Definitions(f.crds, cmd.InOrStdin())
	if err != nil {
		return err
	}
	config, _, err := loadKubeconfig("")
	if err != nil {
		return fmt.Errorf("--cluster: %w", err)
	}
	cluster, err := suite.NewCluster(config)
	if err != nil {
		return err
	}
	found, err := cluster.Install(cmd.Context(), definitions)
	for _, name := range found {
		cmd.PrintErrf("%s is installed already: the cases run against the cluster's version\n", name)
	}
	if err == nil {
		err = f.play(cmd, cluster, files, report)
	}
	return errors.Join(err, cluster.Close(cmd.Context()))
}

func (f testFlags) inProcess(cmd *cobra.Command, files []*suite.File, report *testreport.Report) error {
	set, err := ruleset.Load(f.crds, cmd.InOrStdin())
	if err != nil {
		return err
	}
	if err := f.play(cmd, suite.NewInProcess(set.Engine), files, report); err != nil {
		return err
	}
	if f.coverage || f.mutate || f.html != "" || f.minCoverage > 0 || f.rules != "" {
		return f.measure(cmd.Context(), set, files, report)
	}
	return nil
}

func (f testFlags) play(cmd *cobra.Command, target suite.Target, files []*suite.File, report *testreport.Report) error {
	return suite.Run(cmd.Context(), target, files, func(file *suite.File, results []suite.Result) error {
		for _, result := range results {
			if errors.Is(result.Err, engine.ErrUnknownKind) {
				return fmt.Errorf("%w; give its CRD with --crds", result.Err)
			}
		}
		report.Results = append(report.Results, results...)
		if f.output != "text" || len(results) == 0 {
			return nil
		}
		return testreport.WriteFile(cmd.OutOrStdout(), file.Path, results, f.verbose)
	})
}

func (f testFlags) measure(ctx context.Context, set *ruleset.Set, files []*suite.File, report *testreport.Report) error {
	wanted, err := regexp.Compile(f.rules)
	if err != nil {
		return fmt.Errorf("--rules: %w", err)
	}
	var cases []*suite.Case
	var excuses []*suite.Excuse
	for _, file := range files {
		cases, excuses = append(cases, file.Cases...), append(excuses, file.Excuses...)
	}
	report.Coverage, err = suite.Cover(ctx, set.Engine, cases, func(rule *suite.Rule) bool {
		return slices.ContainsFunc(rule.Sites, set.Selects) && slices.ContainsFunc(append(rule.Places(), rule.Message), wanted.MatchString)
	})
	if err != nil {
		return err
	}
	if len(report.Coverage.Rules) == 0 {
		return errors.New("there is no CEL rule to measure; check --crds and --rules")
	}
	if f.mutate {
		report.Mutation, err = report.Coverage.Mutate(ctx, excuses)
	}
	return err
}

func (f testFlags) print(out io.Writer, report *testreport.Report) error {
	if f.html != "" {
		var page bytes.Buffer
		if err := errors.Join(report.WriteHTML(&page), os.WriteFile(f.html, page.Bytes(), 0o644)); err != nil {
			return fmt.Errorf("--html: %w", err)
		}
	}
	switch f.output {
	case "json":
		return report.WriteJSON(out)
	case "junit":
		return report.WriteJUnit(out)
	default:
		return report.WriteText(out, f.verbose)
	}
}
