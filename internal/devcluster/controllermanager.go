package devcluster

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

type controllerManager struct {
	exited chan struct{}
	err    error
}

func (m *controllerManager) wait() error {
	<-m.exited
	return m.err
}

func (c *Cluster) startControllerManager(ctx context.Context, extra []string) error {
	program, log, err := c.workspace.program(kubeControllerManager)
	if err != nil {
		return err
	}
	controllers := append([]string{"garbagecollector", "namespace", "serviceaccount", "clusterrole-aggregation"}, extra...)
	cmd := exec.Command(program,
		"--kubeconfig="+c.Kubeconfig,
		"--controllers="+strings.Join(controllers, ","),
		// Admission policies know the collectors by their service accounts.
		"--use-service-account-credentials",
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=200",
		"--kube-api-burst=400",
	)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", kubeControllerManager, err)
	}
	manager := &controllerManager{exited: make(chan struct{})}
	go func() {
		manager.err = cmd.Wait()
		close(manager.exited)
	}()

	if err := c.awaitGarbageCollector(ctx, manager); err != nil {
		// It may not have recorded its process ID yet.
		_ = cmd.Process.Kill()
		c.workspace.kill(kubeControllerManager, manager.wait)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return c.workspace.explain(kubeControllerManager, err)
	}
	c.controllerManager = manager
	return nil
}

// awaitGarbageCollector leaves an object whose owner does not exist, and waits for it to go.
func (c *Cluster) awaitGarbageCollector(ctx context.Context, manager *controllerManager) error {
	core, err := corev1client.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	configMaps := core.ConfigMaps(metav1.NamespaceDefault)
	garbage, err := configMaps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		GenerateName:    "garbage-",
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "absent", UID: uuid.NewUUID()}},
	}}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		select {
		case <-manager.exited:
			return false, errors.Join(errors.New("it exited"), manager.err)
		default:
		}
		_, err := configMaps.Get(ctx, garbage.Name, metav1.GetOptions{})
		return apierrors.IsNotFound(err), nil
	})
}

// CollectsGarbage reports whether kube-controller-manager is running.
func (c *Cluster) CollectsGarbage() bool { return c.controllerManager != nil }
