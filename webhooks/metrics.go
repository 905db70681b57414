package webhooks

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/internal/policy"
)

const (
	verdictAdmitted = "admitted"
	verdictWarned   = "warned"
	verdictDenied   = "denied"
	verdictError    = "error"
)

var (
	decisions = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "fleetgate_admission_decisions_total",
		Help: "Admission requests by kind, verdict, first reason and enforcement mode.",
	}, []string{"kind", "verdict", "reason", "mode"})

	panics = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "fleetgate_admission_panics_total",
		Help: "Admission requests whose handler panicked.",
	})

	registerMetrics = sync.OnceFunc(func() { metrics.Registry.MustRegister(decisions, panics) })
)

func count(req admission.Request, verdict string, reason policy.Reason, mode Enforcement) {
	// The kind is the caller's text, and only a known one may become a label.
	name := "unknown"
	if _, known := kindOf(req); known {
		name = req.Kind.Kind
	}
	decisions.WithLabelValues(name, verdict, string(reason), string(mode)).Inc()
}
