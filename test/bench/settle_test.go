package bench

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const maxWritesPerClaim = 20

// BenchmarkSettle times claims with three options from their creation to their
// cluster, against a plain client that replays the same writes on the same server.
func BenchmarkSettle(b *testing.B) {
	var smaller settleCost
	for _, claims := range []int{100, 1000} {
		b.Run(fmt.Sprint("claims=", claims), func(b *testing.B) {
			for b.Loop() {
				cost := measureSettling(b, claims)
				if smaller.claims > 0 {
					scale := float64(claims) / float64(smaller.claims)
					b.ReportMetric(cost.seconds/smaller.seconds/scale, "time/linear")
					b.ReportMetric(cost.heap/smaller.heap/scale, "heap/linear")
				}
				smaller = cost
			}
		})
	}
}

type settleCost struct {
	claims        int
	seconds, heap float64
}

func measureSettling(b *testing.B, claims int) settleCost {
	rig := newSettleRig(b, claims)
	stop := rig.startReconcilers()

	cpu, start := processCPU(b), time.Now()
	rig.createClaims()
	rig.awaitSettled()
	seconds, cpu := time.Since(start).Seconds(), processCPU(b)-cpu

	before := rig.quietReconciliations()
	rig.changeEnvironment()
	concerned := rig.quietReconciliations() - before
	require.EqualValues(b, claims/settleEnvironments, concerned, "a change to an Environment reconciles its own claims, and no others")

	heap := liveMebibytes()
	stop()
	heap -= liveMebibytes()

	sent, stored := rig.writes.count()
	require.LessOrEqual(b, sent, maxWritesPerClaim*claims)
	start = time.Now()
	rig.replay()
	plain := time.Since(start).Seconds()

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, "s-settle")
	b.ReportMetric(plain, "s-plain")
	b.ReportMetric(seconds/plain, "settle/plain")
	b.ReportMetric(cpu, "cpu-s")
	b.ReportMetric(float64(sent)/float64(claims), "writes/claim")
	b.ReportMetric(float64(sent-stored)/float64(claims), "conflicts/claim")
	b.ReportMetric(heap, "MiB-heap")
	b.ReportMetric(concerned, "reconciled/Environment")
	return settleCost{claims: claims, seconds: seconds, heap: heap}
}

func processCPU(b *testing.B) float64 {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func liveMebibytes() float64 {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}
