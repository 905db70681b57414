package bench

import (
	"fmt"
	"strconv"
	"testing"
)

// BenchmarkCheckKubeconform compares check, which runs every CEL rule, with a linter that runs none.
func BenchmarkCheckKubeconform(b *testing.B) {
	const routes = 10_000
	rig := newCheckRig(b)
	file := rig.routes(routes)
	ours := rig.check(routes, file, "--crds", rig.routeCRD)
	peer := rig.peer(kubeconform, fmt.Sprintf("Valid: %d, Invalid: 0", routes), "-summary", "-strict", "-schema-location", rig.routeJSONSchema(), file)
	for b.Loop() {
		costs := rig.inTurns(5, ours, peer)
		costs[0].report(b, "check")
		costs[1].report(b, "kubeconform")
		b.ReportMetric(costs[0].seconds/costs[1].seconds, "x-kubeconform's-time")
	}
}

// BenchmarkCheckKubectlValidate compares check with the other tool that runs the rules.
func BenchmarkCheckKubectlValidate(b *testing.B) {
	const routes = 1_000
	rig := newCheckRig(b)
	file := rig.routes(routes)
	ours, peer := rig.check(routes, file, "--crds", rig.routeCRD), rig.validate(file, rig.routeCRD)
	for b.Loop() {
		fast, slow := rig.inTurns(5, ours)[0], rig.inTurns(1, peer)[0]
		fast.report(b, "check")
		slow.report(b, "kubectl-validate")
		b.ReportMetric(slow.seconds/fast.seconds, "x-faster")
	}
}

// BenchmarkCheckOneClaim compares start-up: on the same file, and with a context, which only check can read.
func BenchmarkCheckOneClaim(b *testing.B) {
	rig := newCheckRig(b)
	claim, crd := rig.claims(1), "../../crds/manifests/fleet.camunda.io_camundaclusterclaims.yaml"
	ours, withPolicy, peer := rig.check(1, claim), rig.check(1, claim, "--context", checkedPlatform), rig.validate(claim, crd)
	for b.Loop() {
		costs := rig.inTurns(15, ours, withPolicy, peer)
		costs[0].report(b, "check")
		costs[1].report(b, "with-context")
		costs[2].report(b, "kubectl-validate")
		b.ReportMetric(costs[0].seconds/costs[2].seconds, "x-kubectl-validate's-time")
		b.ReportMetric(costs[1].seconds/costs[2].seconds, "x-with-context")
	}
}

// BenchmarkCheckGrowth runs ten times the objects. Only reservations must be kept in memory.
func BenchmarkCheckGrowth(b *testing.B) {
	rig := newCheckRig(b)
	for _, load := range []struct {
		name  string
		file  func(int) string
		flags []string
	}{
		{"routes", rig.routes, []string{"--crds", rig.routeCRD}},
		{"claims", rig.claims, []string{"--context", checkedPlatform}},
		{"reservations", rig.reservations, nil},
	} {
		b.Run(load.name, func(b *testing.B) {
			const few, many = 10_000, 100_000
			small, large := rig.check(few, load.file(few), load.flags...), rig.check(many, load.file(many), load.flags...)
			for b.Loop() {
				costs := rig.on(b).inTurns(1, small, large)
				costs[0].report(b, strconv.Itoa(few))
				costs[1].report(b, strconv.Itoa(many))
				b.ReportMetric(costs[1].seconds/costs[0].seconds, "x-time")
			}
		})
	}
}
