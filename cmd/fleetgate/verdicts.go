package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fleetgate/fleetgate/crds/builtin"
	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
)

// verdictFlags are those that check and audit share.
type verdictFlags struct {
	crds                               []string
	output, operatorVersion, namespace string
	controllers                        bool
}

func (f *verdictFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.crds, "crds", nil, "file or directory of CRDs and admission policies that add to ours or replace them; may be repeated")
	flags.StringVarP(&f.output, "output", "o", "text", strings.Join(report.Formats, ", "))
	flags.StringVar(&f.operatorVersion, "operator-version", builtin.OperatorVersion, "the version that a registration's operatorVersions must include")
	flags.BoolVar(&f.controllers, "controllers", true, "the cluster's fleetgate runs its reconcilers; false means gate only")
}

func (f *verdictFlags) options(cmd *cobra.Command) (check.Options, error) {
	options := check.Options{OperatorVersion: f.operatorVersion, GateOnly: !f.controllers}
	if _, err := report.New(f.output, io.Discard, report.Options{}); err != nil {
		return options, err
	}
	if _, err := semver.NewVersion(f.operatorVersion); err != nil {
		return options, fmt.Errorf("--operator-version is %q; write a version such as %s", f.operatorVersion, builtin.OperatorVersion)
	}
	if faults := validation.IsDNS1123Label(f.namespace); f.namespace != "" && len(faults) > 0 {
		return options, fmt.Errorf("--namespace is %q: %s", f.namespace, faults[0])
	}
	var err error
	if options.CRDs, err = manifest.LoadDefinitions(f.crds, cmd.InOrStdin()); err != nil {
		return options, fmt.Errorf("--crds: %w", err)
	}
	if len(f.crds) > 0 && !slices.ContainsFunc(options.CRDs, isDefinition) {
		return options, fmt.Errorf("--crds: no CRD or admission policy in %s", strings.Join(f.crds, ", "))
	}
	return options, nil
}

func isDefinition(object *unstructured.Unstructured) bool {
	return slices.Contains(check.DefinitionKinds, object.GetKind())
}

// report prints the results of judge as they come, and turns them into the exit status.
func (f *verdictFlags) report(cmd *cobra.Command, judge func(write func(report.Result) error, progress func(done, total int)) error) error {
	stdout, barTo := cmd.OutOrStdout(), io.Discard
	if isTerminal(cmd.ErrOrStderr()) && os.Getenv("TERM") != "dumb" {
		barTo = cmd.ErrOrStderr()
	}
	bar := report.NewProgress(barTo)
	defer bar.Clear()
	out, watched := bufio.NewWriter(bar.Around(stdout)), isTerminal(stdout)
	writer, err := report.New(f.output, out, report.Options{
		Colour: watched && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Version: version,
	})
	if err != nil {
		return err
	}

	var summary report.Summary
	err = judge(func(result report.Result) error {
		summary.Count(result)
		if err := writer.Write(result); err != nil || !watched {
			return err
		}
		return out.Flush()
	}, bar.Set)
	// A run that broke off gets no summary, which would pass for a verdict.
	if err == nil || errors.Is(err, check.ErrNoObjects) && summary.Skipped > 0 {
		err = cmp.Or(writer.Close(summary), err)
	}
	if flushErr := out.Flush(); err == nil && flushErr != nil {
		return flushErr
	}
	if err == nil && summary.Refused > 0 {
		return exitRefused
	}
	return err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// connect also returns the namespace of the kubeconfig's context.
func connect() (*check.Cluster, string, error) {
	config, namespace, err := loadKubeconfig("")
	if err != nil {
		return nil, "", err
	}
	cluster, err := check.Connect(config)
	return cluster, namespace, err
}
