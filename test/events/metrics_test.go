package events_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

// Not parallel: the registry shows the latest manager of the process.
func TestMetricsFollowTheDeclarations(t *testing.T) {
	f := newFixture(t)
	f.configMap(f.name, "a")
	last := f.configMap(f.name, "b")
	f.observe(configMaps, `ready: {reason: $NAME}`)
	f.await(last, "ready", f.emit(), "create")

	want := strings.ReplaceAll(`
# HELP fleetgate_event_matches_total Changes to Events that a declaration matched.
# TYPE fleetgate_event_matches_total counter
fleetgate_event_matches_total{crd="app",declaration="drain",observer="$NAME"} 0
fleetgate_event_matches_total{crd="app",declaration="ready",observer="$NAME"} 1
# HELP fleetgate_event_deliveries_total Matches of a declaration that were written to a primary.
# TYPE fleetgate_event_deliveries_total counter
fleetgate_event_deliveries_total{crd="app",declaration="drain",observer="$NAME"} 0
fleetgate_event_deliveries_total{crd="app",declaration="ready",observer="$NAME"} 2
`, "$NAME", f.name)
	names := []string{"fleetgate_event_matches_total", "fleetgate_event_deliveries_total"}
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.NoError(c, testutil.GatherAndCompare(metrics.Registry, strings.NewReader(want), names...))
	})

	f.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: full, annotations: {a: ` + strings.Repeat("x", 256<<10-10) + `}}}`)
	f.emit()
	testcluster.Eventually(t, func(c *assert.CollectT) {
		scraped := assert.HTTPBody(promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{}).ServeHTTP, http.MethodGet, "/metrics", nil)
		assert.Regexp(c, `fleetgate_event_delivery_failures_total\{crd="app",declaration="ready",observer="`+f.name+`"\} [1-9]`, scraped)
	})

	require.NoError(t, cluster.Client.Delete(t.Context(), f.observer))
	testcluster.Eventually(t, func(c *assert.CollectT) {
		series, err := testutil.GatherAndCount(metrics.Registry, names...)
		require.NoError(c, err)
		assert.Zero(c, series)
	})
}
