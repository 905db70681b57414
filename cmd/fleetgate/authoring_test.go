package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/internal/catalog"
)

const (
	volumes     = "../../examples/testing-rules"
	volumeCRD   = volumes + "/crd.yaml"
	volumeCases = volumes + "/cases.yaml"
	volumeHoles = volumes + "/holes.yaml"
)

// author runs a command that must end with that status, and returns all that it printed.
func author(t *testing.T, want exitStatus, args ...string) string {
	t.Helper()
	var out strings.Builder
	require.Equal(t, want, run(t.Context(), args, strings.NewReader(""), &out, &out), "%s", &out)
	return out.String()
}

func scratchFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scratch.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// edited copies a file with one part replaced.
func edited(t *testing.T, path, part, replacement string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), part)
	return scratchFile(t, strings.ReplaceAll(string(text), part, replacement))
}

func TestTheExampleIsFullyTested(t *testing.T) {
	out := author(t, 0, "test", volumes, "--crds", volumeCRD, "--min-coverage", "100", "--mutate")
	assert.Contains(t, out, "3 of 3 rules seen both passing and refusing")
	assert.Contains(t, out, "0 excused, 0 survived")
}

func TestGapsInCasesFailTheRun(t *testing.T) {
	out := author(t, exitRefused, "test", volumeCases, "--crds", volumeCRD, "--run", "replicas", "--min-coverage", "50")
	assert.Contains(t, out, "1 of 3 rules seen both passing and refusing (33.3%), below the minimum of 50%")
	assert.Contains(t, out, "0 failed; coverage is too low\n")
	author(t, 0, "test", volumeCases, "--crds", volumeCRD, "--run", "replicas", "--min-coverage", "100", "--rules", "replicas")

	farFromTheBound := edited(t, volumeCases, "replicas: 4", "replicas: 9")
	out = author(t, exitRefused, "test", farFromTheBound, "--crds", volumeCRD, "--mutate")
	assert.Contains(t, out, "--- SURVIVED: move 3 to 4 in self.replicas <= 3\n    !has(self.replicas) || self.replicas <= 4\n")
	assert.Contains(t, out, "FAIL: 5 cases passed, 0 failed; 1 mutant survived\n")
}

func TestAFailedCaseInEachFormat(t *testing.T) {
	args := []string{"test", edited(t, volumeCases, "cannot move", "cannot fly"), "--crds", volumeCRD}
	assert.Contains(t, author(t, exitRefused, args...), "--- FAIL: another zone")

	var asJSON struct{ Summary struct{ Passed, Failed int } }
	require.NoError(t, json.Unmarshal([]byte(author(t, exitRefused, append(args, "-o", "json")...)), &asJSON))
	assert.Equal(t, 4, asJSON.Summary.Passed)
	assert.Equal(t, 1, asJSON.Summary.Failed)

	var asJUnit struct {
		Tests    int      `xml:"tests,attr"`
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	require.NoError(t, xml.Unmarshal([]byte(author(t, exitRefused, append(args, "-o", "junit")...)), &asJUnit))
	assert.Equal(t, 5, asJUnit.Tests)
	require.Len(t, asJUnit.Failures, 1)
	assert.Contains(t, asJUnit.Failures[0], "refused for another reason")
}

func TestTheCoveragePageShowsNamesAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "coverage.html")
	author(t, 0, "test", edited(t, volumeCases, "another zone", "<b>zone</b>"), "--crds", volumeCRD, "--html", path)
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(page), "a volume cannot move")
	assert.Contains(t, string(page), "&lt;b&gt;zone&lt;/b&gt;")
	assert.NotRegexp(t, `<b>|<script|src=|href=`, string(page))
}

func TestACounterexampleRunsAsACase(t *testing.T) {
	out := author(t, exitRefused, "explore", volumeHoles, "--crds", volumeCRD)
	assert.Contains(t, out, "# VIOLATED after 2 writes: a volume stays in its zone")
	counterexample := scratchFile(t, out)
	author(t, 0, "test", counterexample, "--crds", volumeCRD)

	closed := edited(t, volumeCRD, "required: [gigabytes]", "required: [gigabytes, zone]")
	assert.Contains(t, author(t, exitRefused, "test", counterexample, "--crds", closed), "spec.zone: Required value")
	assert.Contains(t, author(t, 0, "explore", volumeHoles, "--crds", closed), "# PASS")

	out = author(t, exitCannotRun, "explore", volumeHoles, "--crds", closed, "--max-states", "1")
	assert.Contains(t, out, "INCOMPLETE")
	assert.NotContains(t, out, "PASS")
}

func TestExploreClaimsOnlyWhatItSought(t *testing.T) {
	const (
		space     = "start: {apiVersion: example.com/v1, kind: Volume, metadata: {name: a}, spec: {gigabytes: 1}}\nfields: {spec.gigabytes: [1, 2]}\n"
		invariant = "invariants: [{name: positive, state: self.spec.gigabytes > 0}]\n"
		goal      = "goal: self.spec.gigabytes == 2\n"
	)
	for checks, want := range map[string]string{
		invariant + goal: "# PASS: no violation and no dead end",
		invariant:        "dead ends were not sought",
		goal:             "# PASS: no dead end with these values; there are no invariants",
		"":               "# nothing was checked",
	} {
		assert.Contains(t, author(t, 0, "explore", scratchFile(t, space+checks), "--crds", volumeCRD), want)
	}
}

func TestRulesListsEveryRung(t *testing.T) {
	var entries []catalog.Entry
	require.NoError(t, json.Unmarshal([]byte(author(t, 0, "rules", "celldstoragereservation", "-o", "json")), &entries))
	rungs := map[int]string{}
	for _, entry := range entries {
		assert.Equal(t, []string{"CelldStorageReservation"}, entry.Kinds())
		rungs[entry.Rung] += entry.Summary()
	}
	assert.Contains(t, rungs[1], "terminal seed results cannot change")
	assert.Contains(t, rungs[2], "a reservation is never deleted")
	assert.Contains(t, rungs[3], "BucketReserved: ")
	assert.Regexp(t, `Namespace +2 `, author(t, 0, "rules"))
}

func TestRulesFlagsATrap(t *testing.T) {
	assert.Contains(t, author(t, 0, "rules", "--crds", volumeCRD), "spec.zone can be unset and set again")
	author(t, exitRefused, "rules", "--crds", volumeCRD, "--strict")
	assert.Contains(t, author(t, exitRefused, "rules", "--crds", edited(t, volumeCRD, "self >= oldSelf", "self >= old")), "undeclared reference")
	assert.Contains(t, author(t, exitCannotRun, "rules", "--crds", edited(t, volumeCRD, "maxLength: 20", `maxLength: "20"`)), "maxLength of type int64")
}

func TestCRDsDiff(t *testing.T) {
	const change = "volumes.example.com v1 spec.zone: maxLength tightens from 20 to 10"
	tighter := edited(t, volumeCRD, "maxLength: 20", "maxLength: 10")
	assert.Contains(t, author(t, exitRefused, "crds", "diff", volumeCRD, tighter), change+"\n")
	author(t, 0, "crds", "diff", tighter, volumeCRD)
	author(t, 0, "crds", "diff", volumeCRD, tighter, "--accept", scratchFile(t, "\ufeff"+change+"\r\n"))
	author(t, exitRefused, "crds", "diff", volumeCRD, tighter, "--accept", scratchFile(t, "# "+change))

	printed := scratchFile(t, author(t, 0, "crds"))
	assert.Equal(t, "[]\n", author(t, 0, "crds", "diff", "../../crds/manifests", printed, "-o", "json"))
}

func TestAuthoringCommandsSayWhyTheyCannotRun(t *testing.T) {
	for args, want := range map[string]string{
		"test " + volumeCases:                                      "give its CRD with --crds",
		"test nowhere":                                             "no such file",
		"test " + volumeCRD:                                        "no cases in",
		"test " + volumeCases + " --run nothing":                   "matches no case",
		"test " + volumeCases + " --min-coverage 101":              "from 0 to 100",
		"test " + volumeCases + " -o yaml":                         "choose text, json or junit",
		"test " + volumes + " --rules nothing --crds " + volumeCRD: "no CEL rule to measure",
		"explore " + volumeHoles:                                   "give its CRD with --crds",
		"rules --strict":                                           "--strict needs the CRDs",
		"rules " + volumeCRD:                                       "is a path, not a kind",
		"rules Grannt":                                             "did you mean Grant?",
		"rules Disk --crds " + volumeCRD:                           `defines no kind "Disk"`,
		"crds diff " + volumeCRD + " nowhere":                      "no such file",
	} {
		assert.Contains(t, author(t, exitCannotRun, strings.Fields(args)...), want, args)
	}
}
