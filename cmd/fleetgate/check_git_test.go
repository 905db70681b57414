package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestCheckAgainstGit(t *testing.T) {
	var (
		reservation = reservationOf("a", "one")
		reselects   = with(ordersClaim, "existing-secondary-storage", "database-server")
		protected   = with(ordersClaim, "name: orders", "name: kept\n  annotations: {fleetgate.io/protect: ''}")
		claimStays  = "orders update admitted"
	)
	for name, tc := range map[string]struct {
		before, change fileTree
		want           []string
	}{
		"a changed selection":        {change: fileTree{"apps/claim.yaml": reselects}, want: []string{"orders update refused spec.plugins"}},
		"moved and changed":          {change: fileTree{"apps/claim.yaml": "", "apps/new/name.yaml": reselects}, want: []string{"orders update refused spec.plugins"}},
		"a new object":               {change: fileTree{"apps/r.yaml": reservation}, want: []string{claimStays, "a create admitted"}},
		"the last object removed":    {change: fileTree{"apps/claim.yaml": "", "apps": ""}, want: []string{"orders delete admitted"}},
		"a dropped reservation":      {fileTree{"apps/r.yaml": reservation}, fileTree{"apps/r.yaml": ""}, []string{claimStays, "a delete refused"}},
		"dropped from a file":        {fileTree{"apps/claim.yaml": stream(protected, ordersClaim)}, fileTree{"apps/claim.yaml": ordersClaim}, []string{claimStays, "kept delete refused"}},
		"moved out of the path":      {fileTree{"apps/r.yaml": reservation}, fileTree{"apps/r.yaml": "", "infra/r.yaml": reservation}, []string{claimStays}},
		"moved into the path":        {fileTree{"infra/r.yaml": reservation}, fileTree{"infra/r.yaml": "", "apps/r.yaml": reservationOf("a", "two")}, []string{claimStays, "a update refused spec"}},
		"a twin outside the path":    {fileTree{"apps/r.yaml": reservation, "other/r.yaml": reservation}, fileTree{"apps/r.yaml": "", "other/r.yaml": reservation + "# edited\n"}, []string{claimStays, "a delete refused"}},
		"an edited Helm template":    {fileTree{"apps/c/Chart.yaml": "name: c", "apps/c/templates/r.yaml": reservation}, fileTree{"apps/c/Chart.yaml": "# c", "apps/c/templates/r.yaml": reservation + "# edited\n"}, []string{claimStays, "skipped"}},
		"a dropped Helm template":    {fileTree{"apps/c/Chart.yaml": "# c", "apps/c/templates/r.yaml": reservation}, fileTree{"apps/c/templates/r.yaml": ""}, []string{claimStays, "a delete refused"}},
		"moved into hiding":          {fileTree{"apps/r.yaml": reservation}, fileTree{"apps/r.yaml": "", ".archive/r.yaml": reservation}, []string{claimStays, "a delete refused"}},
		"removed outside the path":   {fileTree{"infra/r.yaml": reservation}, fileTree{"infra/r.yaml": ""}, []string{claimStays, "a delete skipped"}},
		"a dropped patch":            {fileTree{"apps/kustomization.yaml": "patchesStrategicMerge: [r.yaml]", "apps/r.yaml": reservation}, fileTree{"apps/kustomization.yaml": "", "apps/r.yaml": ""}, []string{claimStays}},
		"a removed admission policy": {fileTree{"apps/d.yaml": stream(gadgetCRD, with(gadgetPolicy, "namespaceSelector", "# "))}, fileTree{"apps/d.yaml": stream(gadgetCRD, gadget("a", "size: 7"))}, []string{claimStays, "gadgets.example.com update admitted", "a create admitted", "odd delete skipped", "odd delete skipped"}},
		"broken is not removed":      {fileTree{"apps/r.yaml": reservation}, fileTree{"apps/r.yaml": reservation + "  x: ["}, []string{claimStays, "refused"}},
		"a removed policy is gone":   {fileTree{"apps/p.yaml": stream(shopNamespace, stagingEnvironment)}, fileTree{"apps/p.yaml": shopNamespace, "apps/claim.yaml": with(ordersClaim, "orders", "next", "small", "large")}, []string{"next create admitted", "shop update skipped", "orders delete admitted", "staging delete admitted"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := fileTree{"apps/claim.yaml": ordersClaim, "README.md": "text"}
			for name, text := range tc.before {
				files[name] = text
			}
			committed(t, files)
			if _, whole := tc.change["apps"]; whole {
				require.NoError(t, os.RemoveAll("apps"))
			} else {
				tc.change.write(t, ".")
			}
			assert.Equal(t, tc.want, verdicts(resultsOf(t, "", "check", "apps", "--base", "main")))
		})
	}
}

func TestCheckFindsRemovalsThatThePathsNoLongerName(t *testing.T) {
	committed(t, fileTree{"prod/claim.yaml": ordersClaim, "prod/ns.yaml": shopNamespace, "prod/r.yaml": reservationOf("a", "one")})
	last := func(paths ...string) string {
		all := verdicts(resultsOf(t, "", append([]string{"check", "--base", "main"}, paths...)...))
		return all[len(all)-1]
	}
	git(t, "rm", "prod/r.yaml")
	assert.Equal(t, "a delete refused", last("prod/claim.yaml", "prod/ns.yaml"))
	assert.Equal(t, "a delete skipped", last("prod/claim.yaml"))
	git(t, "mv", "prod", "live")
	assert.Equal(t, "a delete refused", last("live"))
}

func TestCheckStartsWhereTheBranchLeftItsBase(t *testing.T) {
	committed(t, fileTree{"claim.yaml": ordersClaim})
	git(t, "branch", "feature")
	fileTree{"r.yaml": reservationOf("a", "one")}.write(t, ".")
	git(t, "add", ".")
	git(t, "commit", "--message", "second")
	git(t, "checkout", "feature")
	assert.Equal(t, []string{"orders update admitted"}, verdicts(resultsOf(t, "", "check", ".", "--base", "main")))

	assert.Contains(t, ask(t, "", "check", ".", "--base", "absent").stderr, `"absent" is not a commit`)
	assert.Contains(t, ask(t, "", "check", ".", "misspelt", "--base", "main").stderr, "no such file")
}

func TestCheckFollowsLinksInTheBase(t *testing.T) {
	committed(t, fileTree{"shared/r.yaml": reservationOf("a", "one"), "apps/claim.yaml": ordersClaim})
	require.NoError(t, os.Symlink("../shared/r.yaml", "apps/r.yaml"))
	require.NoError(t, os.Symlink("absent.yaml", "apps/dangling.yaml"))
	git(t, "add", ".")
	git(t, "commit", "--message", "links")
	require.NoError(t, os.Remove("apps/dangling.yaml"))
	judged := func() []string { return verdicts(resultsOf(t, "", "check", "apps", "--base", "main")) }

	assert.Equal(t, []string{"orders update admitted", "a update admitted"}, judged())
	fileTree{"shared/r.yaml": reservationOf("a", "two")}.write(t, ".")
	assert.Equal(t, []string{"orders update admitted", "a update refused spec"}, judged())
	require.NoError(t, os.Remove("apps/r.yaml"))
	assert.Equal(t, []string{"orders update admitted", "a delete refused"}, judged())
}

func TestCheckBeforeTheFirstCommit(t *testing.T) {
	t.Chdir(fileTree{"claim.yaml": ordersClaim}.write(t, t.TempDir()))
	git(t, "init")
	assert.Equal(t, []string{"orders create admitted"}, verdicts(resultsOf(t, "", "check", ".", "--base", "HEAD")))
}

func readYAML(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, into))
}

func TestTheHooksRefuseADroppedReservation(t *testing.T) {
	var hooks []struct {
		Entry string
		Args  []string
	}
	readYAML(t, "../../.pre-commit-hooks.yaml", &hooks)
	require.NotEmpty(t, hooks)
	committed(t, fileTree{"r.yaml": reservationOf("a", "one")})
	git(t, "rm", "r.yaml")
	for _, hook := range hooks {
		assert.Equal(t, []string{"a delete refused"}, verdicts(resultsOf(t, "", append(strings.Fields(hook.Entry)[1:], hook.Args...)...)))
	}
}

func TestTheActionAnnotatesAChange(t *testing.T) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	readYAML(t, "../../action.yml", &action)
	const dir = "my $(apps)"
	committed(t, fileTree{dir + "/a.yaml": gadget("a", "size: 2"), "crd.yaml": gadgetCRD})
	fileTree{dir + "/a.yaml": gadget("a", "size: 1")}.write(t, ".")

	// The step's script runs a stand-in that prints its arguments, which are then run in process.
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "fleetgate"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700))
	step := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", action.Runs.Steps[len(action.Runs.Steps)-1].Run)
	step.Env = append(step.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "PATHS="+dir+"\n", "BASE=main", "CRDS=crd.yaml", "CONTEXT=")
	args, err := step.Output()
	require.NoError(t, err)

	got := ask(t, "", strings.Split(strings.TrimSpace(string(args)), "\n")...)
	assert.Equal(t, exitRefused, got.status, got.stderr)
	assert.Regexp(t, `::error title=fleetgate,file=my \$\(apps\)/a.yaml,line=4,col=8::.*cannot shrink`, got.stdout)
}
