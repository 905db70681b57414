package bench

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/webhooks"
)

const ruleCases = "../rules"

// BenchmarkRuleCases runs every case with fleetgate test, and on envtest with
// the policies and webhooks. Both times include start-up.
func BenchmarkRuleCases(b *testing.B) {
	program := filepath.Join(b.TempDir(), "fleetgate")
	timeProgram(b, "go", "build", "-o", program, "../../cmd/fleetgate")

	var inProcess, mutation, onServer time.Duration
	var cases int
	for b.Loop() {
		inProcess += timeProgram(b, program, "test", ruleCases)
		mutation += timeProgram(b, program, "test", ruleCases, "--mutate")
		var elapsed time.Duration
		cases, elapsed = timeCasesOnServer(b)
		onServer += elapsed
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(cases), "cases")
	b.ReportMetric(inProcess.Seconds()/float64(b.N), "s/in-process")
	b.ReportMetric(onServer.Seconds()/float64(b.N), "s/envtest")
	b.ReportMetric(onServer.Seconds()/inProcess.Seconds(), "ratio")
	b.ReportMetric(mutation.Seconds()/float64(b.N), "s/mutation")
}

func timeProgram(b *testing.B, program string, args ...string) time.Duration {
	began := time.Now()
	output, err := exec.CommandContext(b.Context(), program, args...).CombinedOutput()
	assert.NoError(b, err, "%s", output)
	return time.Since(began)
}

func timeCasesOnServer(b *testing.B) (cases int, elapsed time.Duration) {
	began := time.Now()
	files, err := suite.Load(ruleCases)
	require.NoError(b, err)
	cluster := testcluster.MustStart(testcluster.Options{})
	defer cluster.MustStop()
	defer cluster.MustServe(testcluster.ServeOptions{Webhooks: webhooks.Options{Controllers: true}}).MustStop()
	target, err := suite.NewCluster(cluster.Config)
	require.NoError(b, err)
	b.Logf("envtest was ready after %.1f s", time.Since(began).Seconds())

	for _, file := range files {
		for _, c := range file.Cases {
			cases++
			assert.NoError(b, c.Run(b.Context(), target), c.Name)
		}
	}
	return cases, time.Since(began)
}
