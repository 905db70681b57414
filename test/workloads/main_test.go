// Package workloads_test runs all reconcilers against a real control plane and
// a real PostgreSQL. No pod runs, and neither do ECK and CloudNativePG: their
// real CRDs are installed, and the tests write what they would report.
package workloads_test

import (
	"context"
	"flag"
	"log"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

var (
	cluster *testcluster.Cluster
	// traffic is what the manager has asked of the API server.
	traffic requestLog
	// network is all that the manager can reach besides the API server.
	network loopbackNetwork
)

func TestMain(m *testing.M) {
	// These tests wait far more than they compute. The command line still wins.
	must(flag.Set("test.parallel", "16"))

	definitions, err := crds.Definitions()
	must(err)
	operators, err := operatorCRDs()
	must(err)
	cluster = testcluster.MustStart(testcluster.Options{
		CRDs:              append(definitions, operators...),
		ControllerManager: true,
	})
	defer cluster.MustStop()
	defer removePostgres()

	defer runManager(cluster, &traffic, controllers.Options{})()
	m.Run()
}

// runManager runs every reconciler on a control plane until stop is called.
func runManager(on *testcluster.Cluster, requests *requestLog, opts controllers.Options) (stop func()) {
	opts.OperatorVersion, opts.Namespace, opts.ServiceAccount = "0.3.0", "fleetgate-system", "fleetgate"
	opts.Dial = network.dial

	options := manager.Options{Cache: controllers.CacheOptions(), Client: controllers.ClientOptions()}
	options.Client.HTTPClient = requests.client(on.Config)
	options.Cache.HTTPClient = options.Client.HTTPClient
	return on.MustRunManager(options, func(ctx context.Context, mgr manager.Manager) error {
		return controllers.Setup(ctx, mgr, opts)
	})
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
