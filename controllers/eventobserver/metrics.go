package eventobserver

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/fleetgate/fleetgate/internal/events/dispatch"
)

var (
	declarationLabels = []string{"observer", "crd", "declaration"}

	matchesDesc = prometheus.NewDesc("fleetgate_event_matches_total",
		"Changes to Events that a declaration matched.", declarationLabels, nil)
	deliveriesDesc = prometheus.NewDesc("fleetgate_event_deliveries_total",
		"Matches of a declaration that were written to a primary.", declarationLabels, nil)
	failuresDesc = prometheus.NewDesc("fleetgate_event_delivery_failures_total",
		"Attempts to deliver a match of a declaration that failed.", declarationLabels, nil)
)

// collector reads the dispatcher's totals, so a declaration's series end with it.
type collector struct {
	dispatcher *dispatch.Dispatcher
}

func (collector) Describe(descs chan<- *prometheus.Desc) {
	descs <- matchesDesc
	descs <- deliveriesDesc
	descs <- failuresDesc
}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	for _, counts := range c.dispatcher.Counts() {
		for desc, total := range map[*prometheus.Desc]uint64{
			matchesDesc: counts.Matched, deliveriesDesc: counts.Delivered, failuresDesc: counts.Failed,
		} {
			metrics <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(total),
				counts.ID.Observer, counts.ID.Entry, counts.Declaration)
		}
	}
}
