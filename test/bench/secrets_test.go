package bench

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// BenchmarkUnrelatedSecrets compares the heap that 20,000 Secrets of 1 KiB leave
// behind in all the reconcilers with that in an informer.
func BenchmarkUnrelatedSecrets(b *testing.B) {
	const secrets, writers = 20_000, 16
	for b.Loop() {
		cluster := testcluster.Start(b, testcluster.Options{})
		namespace := cluster.Namespace(b, nil)
		create := func(name string) {
			assert.NoError(b, cluster.Client.Create(b.Context(), &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
				Data:       map[string][]byte{"key": make([]byte, 1024)},
			}))
		}
		// Changes arrive in order, so once a new Secret has had its effect, all earlier ones were seen.
		catchUp := func(name string) {
			config := &core.CamundaPlatformConfig{ObjectMeta: metav1.ObjectMeta{Name: name}}
			config.Spec.LicenseSecretRef = &core.SecretKeyRef{Namespace: namespace, Name: name, Key: "key"}
			require.NoError(b, cluster.Client.Create(b.Context(), config))
			cluster.Await(b, config, func(c *assert.CollectT) {
				assert.True(c, meta.IsStatusConditionFalse(config.Status.Conditions, "Ready"))
			})
			create(name)
			cluster.Await(b, config, func(c *assert.CollectT) {
				assert.True(c, meta.IsStatusConditionTrue(config.Status.Conditions, "Ready"))
			})
		}
		start := func() (stop func()) {
			options := manager.Options{Cache: controllers.CacheOptions(), Client: controllers.ClientOptions()}
			return cluster.MustRunManager(options, func(ctx context.Context, mgr manager.Manager) error {
				return controllers.Setup(ctx, mgr, controllers.Options{OperatorVersion: "0.3.0", Namespace: namespace, ServiceAccount: "fleetgate"})
			})
		}

		stop := start()
		catchUp("first")
		before := eventHeap()
		workqueue.ParallelizeUntil(b.Context(), writers, secrets, func(i int) { create("unrelated-" + strconv.Itoa(i)) })
		catchUp("second")
		watched := eventHeap() - before
		stop()

		stop = start()
		catchUp("third")
		restarted := eventHeap() - before
		stop()

		before = eventHeap()
		stop = cluster.MustRunManager(manager.Options{}, func(ctx context.Context, mgr manager.Manager) error {
			_, err := mgr.GetCache().GetInformer(ctx, &corev1.Secret{})
			return err
		})
		informer := eventHeap() - before
		stop()

		b.ReportMetric(0, "ns/op")
		b.ReportMetric(watched, "KiB-watched")
		b.ReportMetric(restarted, "KiB-restarted")
		b.ReportMetric(informer, "KiB-informer")
		b.ReportMetric(max(watched, restarted)/informer, "ratio")
	}
}
