// Package clusters_test runs CamundaClusters against Kubernetes' own StatefulSet
// and Deployment controllers. No container runs: a stand-in for the kubelet
// declares each pod ready.
package clusters_test

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/controllers/cluster"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

var (
	plane  *testcluster.Cluster
	writes writeLog
)

func TestMain(m *testing.M) {
	plane = testcluster.MustStart(testcluster.Options{
		ControllerManager: true,
		ExtraControllers:  []string{"statefulset", "deployment", "replicaset", "pvc-protection"},
	})
	defer plane.MustStop()

	options := manager.Options{Cache: controllers.CacheOptions(), Client: controllers.ClientOptions(), NewClient: writes.newClient}
	stop := plane.MustRunManager(options, func(_ context.Context, mgr manager.Manager) error {
		watcher, err := secrets.NewWatcher(mgr)
		if err != nil {
			return err
		}
		if err := cluster.Setup(mgr, watcher, status.Grace{}); err != nil {
			return err
		}
		return builder.ControllerManagedBy(mgr).For(&corev1.Pod{}).Complete(reconcile.AsReconciler(mgr.GetClient(), kubelet{}))
	})
	defer stop()
	m.Run()
}

// kubelet declares each new pod ready.
type kubelet struct{}

func (kubelet) Reconcile(ctx context.Context, pod *corev1.Pod) (reconcile.Result, error) {
	if pod.Status.Phase != corev1.PodPending {
		return reconcile.Result{}, nil
	}
	patch := client.MergeFrom(pod.DeepCopy())
	pod.Status.Phase = corev1.PodRunning
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}}
	return reconcile.Result{}, client.IgnoreNotFound(plane.Client.Status().Patch(ctx, pod, patch))
}
