package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
	"github.com/fleetgate/fleetgate/webhooks"
)

type checkFlags struct {
	verdictFlags
	old, context    []string
	base            string
	status, cluster bool
	enforcement     webhooks.Enforcement
}

func checkCommand() *cobra.Command {
	f := checkFlags{enforcement: webhooks.Deny}
	cmd := &cobra.Command{
		Use:   "check [PATH|-]...",
		Short: "Give the cluster's verdict on manifests, without a cluster",
		Long: `Check judges the objects in files, directories or standard input as the API
server would once all of them are applied: schema, CEL rules, admission policies
and fleetgate's webhooks. It writes nothing anywhere.

An object is judged as a create unless --old, --base or --cluster has an earlier
version of it. Only then do the rules about what may change run.`,
		Example: `  fleetgate check manifests/
  fleetgate check manifests/ --base origin/main -o github
  kustomize build overlays/prod | fleetgate check - --cluster
  fleetgate check routes/ --crds gateway-api/config/crd/standard`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				if isTerminal(cmd.InOrStdin()) {
					return errors.New("name a file or a directory, or - for standard input")
				}
				paths = []string{"-"}
			}
			if cmd.Flags().Changed("base") && f.base == "" {
				return errors.New("--base is empty; give a branch, a tag or a commit")
			}
			return f.check(cmd, paths)
		},
	}
	flags := cmd.Flags()
	f.add(flags)
	flags.StringArrayVar(&f.old, "old", nil, "file or directory with earlier versions of the objects; may be repeated")
	flags.StringVar(&f.base, "base", "", "take the earlier versions from this git ref, and judge removed objects as deletes")
	flags.BoolVar(&f.status, "status", false, "judge the objects as writes to their status")
	flags.StringArrayVar(&f.context, "context", nil, "file or directory of objects to read but not judge; may be repeated")
	flags.BoolVar(&f.cluster, "cluster", false, "read other objects, earlier versions, CRDs and policies from the cluster of your kubeconfig")
	flags.StringVarP(&f.namespace, "namespace", "n", "", `the namespace of manifests that name none (default: the kubeconfig's with --cluster, else "default")`)
	flags.Var(&f.enforcement, "enforcement", "the mode that the cluster's fleetgate runs in")
	cmd.MarkFlagsMutuallyExclusive("old", "base")
	cmd.MarkFlagsMutuallyExclusive("context", "cluster")
	return cmd
}

func (f *checkFlags) check(cmd *cobra.Command, paths []string) error {
	// With so little live memory the collector would run all the time. These pages are never touched.
	defer runtime.KeepAlive(make([]byte, 32<<20))

	all := slices.Concat(paths, f.old, f.context, f.crds)
	if first := slices.Index(all, "-"); first >= 0 && slices.Contains(all[first+1:], "-") {
		return errors.New("standard input can be read only once, and - is given twice")
	}
	request := check.Request{Status: f.status, Namespace: f.namespace}
	var err error
	if request.Options, err = f.options(cmd); err != nil {
		return err
	}
	request.Enforcement = f.enforcement
	if f.base != "" {
		if request.Base, paths, err = openBase(cmd, f.base, paths); err != nil {
			return fmt.Errorf("--base: %w", err)
		}
	}
	if request.Inputs, err = manifest.Open(paths, cmd.InOrStdin()); err != nil {
		return err
	}
	defer request.Inputs.Close()
	old, err := manifest.Open(f.old, cmd.InOrStdin())
	if err != nil {
		return fmt.Errorf("--old: %w", err)
	}
	defer old.Close()
	if len(f.old) > 0 && !slices.ContainsFunc(old.Sources, holdsObject) {
		return errors.New("--old holds no object, as when the command that renders it fails; leave it out if every object is new")
	}
	context, err := manifest.Open(f.context, cmd.InOrStdin())
	if err != nil {
		return fmt.Errorf("--context: %w", err)
	}
	defer context.Close()
	request.Old, request.Context = old.Sources, context.Sources
	if f.cluster {
		var namespace string
		if request.Cluster, namespace, err = connect(); err != nil {
			return fmt.Errorf("--cluster: %w", err)
		}
		request.Namespace = cmp.Or(request.Namespace, namespace)
	}
	return f.report(cmd, func(write func(report.Result) error, progress func(done, total int)) error {
		request.Progress = progress
		return check.Files(cmd.Context(), request, write)
	})
}

// holdsObject counts a broken document too, which is reported later.
func holdsObject(source manifest.Source) bool {
	for document := range source.Documents() {
		if !document.Foreign {
			return true
		}
	}
	return false
}

// openBase also returns the paths that are left to read: one that the change deletes is no mistake.
func openBase(cmd *cobra.Command, ref string, paths []string) (*manifest.Base, []string, error) {
	base, err := manifest.OpenBase(cmd.Context(), ref, paths)
	if err != nil {
		return nil, nil, err
	}
	return base, slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return false
		}
		earlier, _ := manifest.OpenBase(cmd.Context(), ref, []string{path})
		return len(cmp.Or(earlier, &manifest.Base{}).Changed) > 0
	}), nil
}
