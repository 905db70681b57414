// Package reconcile_test runs the reconcilers of claims and plugins against a
// real control plane, with fleetgate's policies and webhooks in force. Those of
// clusters and storage are off, so that the tests can play their part.
//
// A test that stops the reconcilers, or needs a cluster without an Environment,
// is not parallel: Go runs those first, one by one.
package reconcile_test

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/controllers/builtin"
	"github.com/fleetgate/fleetgate/controllers/claim"
	"github.com/fleetgate/fleetgate/controllers/environment"
	"github.com/fleetgate/fleetgate/controllers/registration"
	"github.com/fleetgate/fleetgate/controllers/reservation"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/examples/plugin/podidentity"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const operatorVersion = "0.3.0"

var (
	cluster                 *testcluster.Cluster
	operator, examplePlugin *process

	operatorAccount = plugins.ServiceAccountReference{Namespace: "fleetgate-system", Name: "fleetgate"}
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more of them than there are cores can run at once.
	must(flag.Set("test.parallel", "8"))
	cluster = testcluster.MustStart(testcluster.Options{ControllerManager: true})
	defer cluster.MustStop()
	defer cluster.MustServe(testcluster.ServeOptions{}).MustStop()

	operator = &process{config: cluster.Config, options: operatorOptions, setup: setupOperator}
	operator.start()
	defer func() { operator.stop() }()

	examplePlugin = &process{config: installExamplePlugin(), options: podidentity.ManagerOptions, setup: podidentity.Setup}
	examplePlugin.start()
	defer func() { examplePlugin.stop() }()
	m.Run()
}

func operatorOptions() manager.Options {
	return manager.Options{Cache: controllers.CacheOptions(), Client: controllers.ClientOptions()}
}

func setupOperator(ctx context.Context, mgr manager.Manager) error {
	return errors.Join(
		builtin.Setup(ctx, mgr, operatorVersion, operatorAccount),
		claim.Setup(ctx, mgr),
		environment.Setup(ctx, mgr),
		registration.Setup(ctx, mgr, operatorVersion),
		reservation.Setup(mgr, clockAhead{}),
	)
}

// clockAhead lets a deadline pass for the reconciler, however slow the machine,
// while the API server and the webhook still find it far off.
type clockAhead struct{ clock.RealClock }

func (clockAhead) Now() time.Time { return time.Now().Add(time.Hour) }

// installExamplePlugin returns the plugin's ServiceAccount, which has only the permissions that the example gives it.
func installExamplePlugin() *rest.Config {
	ctx := context.Background()
	objects, err := manifest.Load([]string{"../../examples/plugin/rbac.yaml"}, os.Stdin)
	must(err)
	for _, obj := range objects {
		must(cluster.Client.Create(ctx, obj))
	}
	config := rest.CopyConfig(cluster.Config)
	config.Impersonate.UserName = "system:serviceaccount:camunda-plugins:pod-identity"
	account, err := client.New(config, client.Options{Scheme: cluster.Scheme})
	must(err)
	var refusal error
	if wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, testcluster.Patience, true, func(ctx context.Context) (bool, error) {
		refusal = podidentity.Register(ctx, account)
		return refusal == nil, nil
	}) != nil {
		must(refusal)
	}
	return config
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func key(obj client.Object) client.ObjectKey { return client.ObjectKeyFromObject(obj) }
