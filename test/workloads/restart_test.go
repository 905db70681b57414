package workloads_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// This test has a control plane of its own, since it changes CRDs and restarts the manager.
func TestBackendsOutliveChangesAroundThem(t *testing.T) {
	t.Parallel()
	own := testcluster.Start(t, testcluster.Options{})
	s := space{t: t, cluster: own, name: own.Namespace(t, nil)}
	now := clocktesting.NewFakePassiveClock(time.Now())
	stop := func() {}
	restart := func(opts controllers.Options) *requestLog {
		stop()
		requests := &requestLog{}
		stop = sync.OnceFunc(runManager(t, own, requests, opts))
		t.Cleanup(stop)
		return requests
	}
	restart(controllers.Options{Clock: now})

	t.Log("Without the operators they say what to install, and go on once it is there.")
	es := s.core("ElasticsearchCluster", "es", "{"+smallElasticsearch+"}")
	server := s.core("DatabaseServer", "pg", "{"+smallServer+"}")
	s.ready(es, "False/ECKNotInstalled", "install Elastic Cloud on Kubernetes")
	s.ready(server, "False/CNPGNotInstalled", "install the CloudNativePG operator")
	definitions, err := operatorCRDs()
	require.NoError(t, err)
	require.NoError(t, own.InstallCRDs(definitions...))
	s.ready(es, "False/Creating")
	s.ready(server, "False/Creating")
	own.Apply(t, s.name, foreignElasticsearch("taken"))
	blocked := s.core("ElasticsearchCluster", "taken", "{version: 8.19.0, replicas: 1, storageSize: 1Gi, secondaryStorageConfig: taken}")
	s.ready(blocked, "False/Blocked")

	t.Log("A restart does not start the grace period again.")
	now.SetTime(now.Now().Add(29 * time.Minute))
	restart(controllers.Options{Clock: now})
	s.report(eckObject(s.name, "es"), "{health: yellow}")
	s.ready(es, "False/Updating")
	now.SetTime(now.Now().Add(time.Minute))
	requests := restart(controllers.Options{Clock: now})
	s.ready(es, "False/Degraded", "yellow")
	s.ready(server, "False/Down")
	s.ready(blocked, "False/Down", "Elasticsearch taken already exists")
	for _, write := range requests.writesIn(s.name) {
		assert.Regexp(t, "/status$", write, "a restart applied something again")
	}

	t.Log("A period ends without anything else happening.")
	s.report(eckObject(s.name, "es"), "{health: green}")
	s.ready(es, "True/Healthy")
	restart(controllers.Options{GracePeriod: 2 * time.Second})
	s.report(eckObject(s.name, "es"), "{health: red}")
	s.ready(es, "False/Down", "red")

	t.Log("They notice that an operator was removed.")
	for _, definition := range definitions {
		s.delete(definition.DeepCopy())
		own.AwaitGone(t, definition.DeepCopy())
	}
	s.poke(es)
	s.poke(server)
	s.ready(es, "False/ECKNotInstalled")
	s.ready(server, "False/CNPGNotInstalled")
}

// runManager runs every reconciler on a control plane until stop is called.
func runManager(t *testing.T, on *testcluster.Cluster, requests *requestLog, opts controllers.Options) (stop func()) {
	t.Helper()
	opts.OperatorVersion, opts.Namespace, opts.ServiceAccount = "0.3.0", "fleetgate-system", "fleetgate"
	opts.Dial = network.dial

	options := manager.Options{Cache: controllers.CacheOptions(), Client: controllers.ClientOptions()}
	var err error
	options.Client.HTTPClient, err = rest.HTTPClientFor(requests.observe(on.Config))
	require.NoError(t, err)
	return on.MustRunManager(options, func(ctx context.Context, mgr manager.Manager) error {
		return controllers.Setup(ctx, mgr, opts)
	})
}
