package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/controllers/builtin"
	"github.com/fleetgate/fleetgate/controllers/claim"
	"github.com/fleetgate/fleetgate/controllers/environment"
	"github.com/fleetgate/fleetgate/controllers/registration"
	crdbuiltin "github.com/fleetgate/fleetgate/crds/builtin"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/examples/plugin/podidentity"
	"github.com/fleetgate/fleetgate/internal/devcluster"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const (
	settleEnvironments = 10
	settleClients      = 16
	// Each Environment has a namespace for the reconcilers and one for the plain client.
	reconciledPrefix, replayedPrefix = "settle-", "replay-"
)

// settleRig is a cluster with fleetgate's admission, and examples/claim in several Environments.
type settleRig struct {
	*testcluster.Cluster
	b      *testing.B
	claims int
	writes *writeLog
	// logged is an admin's config whose writes go into the log.
	logged  *rest.Config
	settled chan struct{}
}

func newSettleRig(b *testing.B, claims int) *settleRig {
	r := &settleRig{Cluster: testcluster.Start(b, testcluster.Options{}), b: b, claims: claims, writes: &writeLog{}, settled: make(chan struct{})}
	b.Cleanup(r.MustServe(testcluster.ServeOptions{}).MustStop)
	r.logged = rest.CopyConfig(r.Config)
	r.logged.Wrap(func(next http.RoundTripper) http.RoundTripper { return loggingTransport{r.writes, next} })

	require.NoError(b, podidentity.Register(b.Context(), r.Client))
	r.Apply(b, "", r.example("platform", "", 0))
	for i := range settleEnvironments {
		r.Apply(b, "", r.example("environment", "", i))
		for _, prefix := range []string{reconciledPrefix, replayedPrefix} {
			r.Apply(b, "", r.example("namespace", prefix, i)+"---\n"+r.example("storage", prefix, i))
		}
	}
	return r
}

func (r *settleRig) example(file, prefix string, environment int) string {
	text, err := os.ReadFile("../../examples/claim/" + file + ".yaml")
	require.NoError(r.b, err)
	return strings.NewReplacer("my-cluster-ns", fmt.Sprint(prefix, environment), "production", fmt.Sprint("production-", environment)).Replace(string(text))
}

// startReconcilers leaves out that of clusters, whose writes are not the claim's.
func (r *settleRig) startReconcilers() (stop func()) {
	logged := testcluster.Cluster{Cluster: &devcluster.Cluster{Config: r.logged}, Scheme: r.Scheme}
	stopOperator := logged.MustRunManager(manager.Options{Cache: controllers.CacheOptions(), Client: controllers.ClientOptions()},
		func(ctx context.Context, mgr manager.Manager) error {
			return errors.Join(
				builtin.Setup(ctx, mgr, crdbuiltin.OperatorVersion, plugins.ServiceAccountReference{Namespace: "fleetgate-system", Name: "fleetgate"}),
				claim.Setup(ctx, mgr),
				environment.Setup(ctx, mgr),
				registration.Setup(ctx, mgr, crdbuiltin.OperatorVersion),
				r.watchClaims(ctx, mgr),
			)
		})
	stopPlugin := logged.MustRunManager(podidentity.ManagerOptions(), podidentity.Setup)
	r.quietReconciliations()
	return func() {
		stopOperator()
		stopPlugin()
		stopOperator, stopPlugin = nil, nil // They hold the caches, whose size is measured by their going.
	}
}

func (r *settleRig) watchClaims(ctx context.Context, mgr manager.Manager) error {
	informer, err := mgr.GetCache().GetInformer(ctx, &fleet.CamundaClusterClaim{})
	if err != nil {
		return err
	}
	done, allDone := map[string]bool{}, sync.OnceFunc(func() { close(r.settled) })
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, obj any) {
		if claim := obj.(*fleet.CamundaClusterClaim); claim.Status.Cluster != nil {
			if done[claim.Name] = true; len(done) == r.claims {
				allDone()
			}
		}
	}})
	return err
}

func (r *settleRig) createClaims() {
	tenant, err := client.New(r.logged, client.Options{Scheme: r.Scheme, Mapper: r.Client.RESTMapper()})
	require.NoError(r.b, err)
	template := testcluster.Objects(r.b, r.example("tenant", "", 0))[0]
	r.forEachClaim(func(i int) error {
		claim := template.DeepCopy()
		claim.SetNamespace(fmt.Sprint(reconciledPrefix, i%settleEnvironments))
		claim.SetName(settleClaimName(i))
		return tenant.Create(r.b.Context(), claim)
	})
}

func settleClaimName(i int) string { return fmt.Sprintf("claim%04d", i) }

func (r *settleRig) awaitSettled() {
	select {
	case <-r.settled:
	case <-time.After(20 * time.Minute):
		r.b.Fatal("the claims did not settle")
	}
}

// replay sends each claim's stored writes again, in their order, into the other namespaces.
func (r *settleRig) replay() {
	plain, err := rest.HTTPClientFor(r.Config)
	require.NoError(r.b, err)
	r.forEachClaim(func(i int) error {
		for _, write := range r.writes.byClaim[settleClaimName(i)] {
			if err := write.replay(r.b.Context(), plain); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *settleRig) forEachClaim(do func(int) error) {
	var group errgroup.Group
	group.SetLimit(settleClients)
	for i := range r.claims {
		group.Go(func() error { return do(i) })
	}
	require.NoError(r.b, group.Wait())
}

func (r *settleRig) changeEnvironment() {
	env := &fleet.Environment{}
	env.Name = "production-0"
	require.NoError(r.b, r.Client.Patch(r.b.Context(), env, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"displayName": "Changed"}}`))))
}

// quietReconciliations counts those of claims, once no reconciler has had one for a while.
func (r *settleRig) quietReconciliations() (ofClaims float64) {
	ticker := time.NewTicker(1500 * time.Millisecond)
	defer ticker.Stop()
	for last := -1.0; ; <-ticker.C {
		families, err := metrics.Registry.Gather()
		require.NoError(r.b, err)
		all := 0.0
		ofClaims = 0
		for _, family := range families {
			if family.GetName() != "controller_runtime_reconcile_total" {
				continue
			}
			for _, metric := range family.GetMetric() {
				all += metric.GetCounter().GetValue()
				if metric.GetLabel()[0].GetValue() == "camundaclusterclaim" {
					ofClaims += metric.GetCounter().GetValue()
				}
			}
		}
		if all == last {
			return ofClaims
		}
		last = all
	}
}
