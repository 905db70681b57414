// Package workloads_test runs all of fleetgate against a real control plane and
// a real PostgreSQL. No pod runs, and neither do ECK and CloudNativePG: their
// real CRDs are installed, and the tests write what they would report.
package workloads_test

import (
	"flag"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

var (
	cluster *testcluster.Cluster
	// traffic is what fleetgate has asked of the API server.
	traffic requestLog
	// network is all that fleetgate can reach besides the API server.
	network loopbackNetwork
)

func TestMain(m *testing.M) {
	// These tests wait far more than they compute. The command line still wins.
	must(flag.Set("test.parallel", "16"))
	code := run(m)
	// A missing permission may show nowhere else, as that for an Event.
	if forbidden := traffic.forbidden(); len(forbidden) > 0 {
		log.Fatalf("the API server forbade fleetgate these requests:\n%s", strings.Join(forbidden, "\n"))
	}
	os.Exit(code)
}

func run(m *testing.M) int {
	definitions, err := crds.Definitions()
	must(err)
	operators, err := operatorCRDs()
	must(err)
	cluster = testcluster.MustStart(testcluster.Options{
		CRDs:              append(definitions, operators...),
		ControllerManager: true,
		// As on OpenShift, an owner reference needs a permission too.
		APIServerFlags: map[string]string{"enable-admission-plugins": "OwnerReferencesPermissionEnforcement"},
	})
	defer cluster.MustStop()
	defer removePostgres()
	must(grantChartRoles())

	admin := cluster.Config
	cluster.Config = traffic.observe(admin)
	fleetgate := cluster.MustServe(testcluster.ServeOptions{Controllers: &controllers.Options{Dial: network.dial}})
	defer fleetgate.MustStop()
	cluster.Config = admin

	// Only the installation needed an admin.
	must(fleetgate.Pause())
	traffic.impersonate(fleetgateUser)
	must(fleetgate.Resume())
	return m.Run()
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
