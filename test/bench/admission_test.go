package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	latencySamples   = 1500
	throughputRounds = 12
	throughputBatch  = 80
	handlerSamples   = 3000
)

var gateProfile = flag.String("gateprofile", "", "write a CPU profile of fleetgate under BenchmarkAdmission to this file")

// BenchmarkAdmission creates one realistic claim over and over through a real API server,
// taking turns between fleetgate and a webhook that does nothing. docs/performance.md explains each figure.
func BenchmarkAdmission(b *testing.B) {
	rig := newAdmissionRig(b)

	rig.storeClaims(1000)
	gate := rig.startGate()
	handlerWithFew, noopWithFew := rig.callDirectly()
	gate.stop()

	rig.storeClaims(9000)
	gate = rig.startGate()
	handler, noop := rig.callDirectly()
	b.ReportMetric(gate.mebibytes("VmRSS"), "resident-MiB")
	b.ReportMetric(gate.mebibytes("VmHWM"), "peak-MiB")
	b.ReportMetric(handler*1000, "call-µs")
	b.ReportMetric(noop*1000, "noop-call-µs")
	b.ReportMetric((handler/noop)/(handlerWithFew/noopWithFew), "call-10k/1k")

	arms := rig.routeArms()
	rig.measureLatency(arms.all())
	rig.measureThroughput(arms.all())

	if *gateProfile != "" {
		rig.profile(arms.gate, *gateProfile)
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(arms.floor.latency.quantile(0.5), "floor-p50-ms")
	b.ReportMetric(arms.floor.latency.quantile(0.99), "floor-p99-ms")
	b.ReportMetric(throughputRounds*throughputBatch/arms.floor.busy.Seconds(), "floor-creates/s")
	for name, pair := range map[string][2]*admissionArm{
		"gate/floor":  {arms.gate, arms.floor},
		"floor/floor": {arms.floorAgain, arms.floor},
		"cel/no-cel":  {arms.floor, arms.withoutCEL},
	} {
		arm, peer := pair[0], pair[1]
		b.ReportMetric(arm.latency.quantile(0.5)/peer.latency.quantile(0.5), name+"-p50")
		b.ReportMetric(arm.latency.quantile(0.99)/peer.latency.quantile(0.99), name+"-p99")
		b.ReportMetric(peer.busy.Seconds()/arm.busy.Seconds(), name+"-throughput")
	}
	b.ReportMetric(arms.floor.latency.quantile(0.5)-arms.withoutCEL.latency.quantile(0.5), "cel-ms")
}

// latencies are in milliseconds.
type latencies []float64

func (l *latencies) time(call func()) {
	start := time.Now()
	call()
	*l = append(*l, time.Since(start).Seconds()*1000)
}

func (l latencies) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(l))[int(q*float64(len(l)-1))]
}

// inTurns gives each arm a turn in each round, in an order that favours none.
func inTurns(rounds int, arms []*admissionArm, turn func(*admissionArm)) {
	order := rand.New(rand.NewPCG(1, 2))
	for range rounds {
		for _, i := range order.Perm(len(arms)) {
			turn(arms[i])
		}
	}
}

func (r *admissionRig) measureLatency(arms []*admissionArm) {
	inTurns(20, arms, func(arm *admissionArm) { require.NoError(r.b, r.create(arm)) })
	inTurns(latencySamples, arms, func(arm *admissionArm) {
		arm.latency.time(func() { require.NoError(r.b, r.create(arm)) })
	})
}

func (r *admissionRig) measureThroughput(arms []*admissionArm) {
	inTurns(throughputRounds, arms, func(arm *admissionArm) {
		start := time.Now()
		r.createMany(throughputBatch, func(int) *admissionArm { return arm })
		arm.busy += time.Since(start)
	})
}

// profile keeps an arm busy for as long as fleetgate records.
func (r *admissionRig) profile(arm *admissionArm, file string) {
	recording, stop := context.WithCancel(r.b.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	load.Go(func() {
		for ok := true; ok && recording.Err() == nil; {
			ok = assert.NoError(r.b, r.create(arm))
		}
	})
	response, err := http.Get(r.profileURL)
	require.NoError(r.b, err)
	defer response.Body.Close()
	recorded, err := io.ReadAll(response.Body)
	require.NoError(r.b, err)
	require.NoError(r.b, os.WriteFile(file, recorded, 0o600))
}

// callDirectly sends both webhooks the same review without the API server, and returns their median times.
func (r *admissionRig) callDirectly() (gate, noop float64) {
	claim := r.claim(claimGroup, r.tenants[0])
	claim.SetName("orders")
	review, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
		Request: &admissionv1.AdmissionRequest{
			UID:       "1",
			Kind:      metav1.GroupVersionKind(claim.GroupVersionKind()),
			Resource:  metav1.GroupVersionResource{Group: claimGroup, Version: "v1alpha1", Resource: claimResource},
			Operation: admissionv1.Create,
			Namespace: claim.GetNamespace(),
			Name:      claim.GetName(),
			Object:    runtime.RawExtension{Object: claim},
		},
	})
	require.NoError(r.b, err)
	call := func(url string) {
		response, err := r.webhookClient.Post(url, "application/json", bytes.NewReader(review))
		require.NoError(r.b, err)
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		require.NoError(r.b, err)
		require.Equal(r.b, http.StatusOK, response.StatusCode)
		require.True(r.b, bytes.Contains(answer, []byte(`"allowed":true`)) && !bytes.Contains(answer, []byte("warnings")), "%s", answer)
	}

	var gateTimes, noopTimes latencies
	for range handlerSamples {
		gateTimes.time(func() { call(r.gateURL + r.claimPath) })
		noopTimes.time(func() { call(r.noopURL) })
	}
	return gateTimes.quantile(0.5), noopTimes.quantile(0.5)
}
