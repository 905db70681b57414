package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/test/upstream"
)

const (
	kubeconform     = "github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0"
	kubectlValidate = "sigs.k8s.io/kubectl-validate@v0.0.4"
)

// A checkRig runs check and its peers as programs, on files alone.
type checkRig struct {
	b                                 *testing.B
	dir, binary, routeCRD, kubeconfig string
}

// A checkRun is a command line, and what it must print to count as having done the work.
type checkRun struct {
	args   []string
	prints string
}

type checkCost struct{ seconds, mebibytes float64 }

func (c checkCost) report(b *testing.B, name string) {
	b.ReportMetric(c.seconds, name+"-s")
	b.ReportMetric(c.mebibytes, name+"-MiB")
	b.ReportMetric(0, "ns/op")
}

func newCheckRig(b *testing.B) *checkRig {
	r := &checkRig{b: b, dir: b.TempDir()}
	r.routeCRD = filepath.Join(upstream.Dir(b, upstream.GatewayAPI), "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml")
	if r.binary = os.Getenv("FLEETGATE_BINARY"); r.binary == "" {
		r.binary = filepath.Join(r.dir, "fleetgate")
		r.goTool(nil, "build", "-o", r.binary, "../../cmd/fleetgate")
	}
	// kubectl-validate asks a cluster for schemas before it uses its own, so it gets one that has none.
	empty := httptest.NewServer(http.NotFoundHandler())
	b.Cleanup(empty.Close)
	r.kubeconfig = r.write("kubeconfig", fmt.Sprintf(
		"{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", empty.URL))
	return r
}

func (r checkRig) on(b *testing.B) *checkRig {
	r.b = b
	return &r
}

func (r *checkRig) goTool(env []string, args ...string) {
	command := exec.Command("go", args...)
	command.Env = append(command.Environ(), env...)
	out, err := command.CombinedOutput()
	require.NoError(r.b, err, "%s", out)
}

func (r *checkRig) write(name, text string) string {
	file := filepath.Join(r.dir, name)
	require.NoError(r.b, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(r.b, os.WriteFile(file, []byte(text), 0o600))
	return file
}

func (r *checkRig) check(objects int, file string, flags ...string) checkRun {
	return checkRun{append([]string{r.binary, "check", file}, flags...), fmt.Sprintf("\n%d admitted, 0 refused, 0 skipped", objects)}
}

// peer installs a program into the user's cache, once.
func (r *checkRig) peer(module, prints string, args ...string) checkRun {
	cache, err := os.UserCacheDir()
	require.NoError(r.b, err)
	name, version, _ := strings.Cut(path.Base(module), "@")
	bin := filepath.Join(cache, "fleetgate", "tools", name+"-"+version, "bin")
	if _, err := os.Stat(filepath.Join(bin, name)); err != nil {
		r.goTool([]string{"GOBIN=" + bin}, "install", module)
	}
	return checkRun{append([]string{filepath.Join(bin, name)}, args...), prints}
}

func (r *checkRig) validate(file, crd string) checkRun {
	text, err := os.ReadFile(crd)
	require.NoError(r.b, err)
	return r.peer(kubectlValidate, "OK", file, "--version", "1.30", "--local-crds", filepath.Dir(r.write("crds/crd.yaml", string(text))))
}

// routeJSONSchema converts the CRD as kubeconform's own script does: objects take no further fields.
func (r *checkRig) routeJSONSchema() string {
	crds, err := manifest.Load([]string{r.routeCRD}, nil)
	require.NoError(r.b, err)
	versions, _, err := unstructured.NestedSlice(crds[0].Object, "spec", "versions")
	require.NoError(r.b, err)
	schema, _, err := unstructured.NestedMap(versions[0].(map[string]any), "schema", "openAPIV3Schema")
	require.NoError(r.b, err)
	var closeObjects func(schema map[string]any)
	closeObjects = func(schema map[string]any) {
		properties, _ := schema["properties"].(map[string]any)
		for _, property := range properties {
			schema["additionalProperties"] = false
			closeObjects(property.(map[string]any))
		}
		if items, ok := schema["items"].(map[string]any); ok {
			closeObjects(items)
		}
	}
	closeObjects(schema)
	data, err := json.Marshal(schema)
	require.NoError(r.b, err)
	return r.write("httproute.json", string(data))
}

// inTurns runs the commands one after another, several times over, and returns the median run of each.
func (r *checkRig) inTurns(rounds int, runs ...checkRun) []checkCost {
	samples := make([][]checkCost, len(runs))
	for range rounds {
		for i, run := range runs {
			samples[i] = append(samples[i], r.measure(run))
		}
	}
	var medians []checkCost
	for _, costs := range samples {
		slices.SortFunc(costs, func(a, b checkCost) int { return cmp.Compare(a.seconds, b.seconds) })
		medians = append(medians, costs[rounds/2])
	}
	return medians
}

func (r *checkRig) measure(run checkRun) checkCost {
	var out strings.Builder
	command := exec.Command(run.args[0], run.args[1:]...)
	command.Env, command.Stdout, command.Stderr = append(command.Environ(), "KUBECONFIG="+r.kubeconfig), &out, &out
	start := time.Now()
	require.NoError(r.b, command.Start())
	peak := watchPeakMemory(command.Process.Pid)
	err := command.Wait()
	cost := checkCost{seconds: time.Since(start).Seconds(), mebibytes: peak()}
	require.NoError(r.b, err, "%.2000s", &out)
	require.True(r.b, strings.Contains(out.String(), run.prints), "%.2000s", &out)
	return cost
}

// watchPeakMemory follows a process in /proc, and gives 0 where there is none.
// The figure that wait returns would count this process's memory too.
func watchPeakMemory(pid int) (stop func() float64) {
	done, peak := make(chan struct{}), make(chan float64)
	go func() {
		ticker := time.NewTicker(10 * time.Millisecond)
		defer ticker.Stop()
		for kibibytes := 0.0; ; {
			select {
			case <-done:
				peak <- kibibytes / 1024
				return
			case <-ticker.C:
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
				_, rest, _ := strings.Cut(string(status), "VmHWM:")
				_, _ = fmt.Sscan(rest, &kibibytes)
			}
		}
	}()
	return func() float64 {
		close(done)
		return <-peak
	}
}
