// Package devcluster runs a real Kubernetes control plane on loopback: etcd,
// kube-apiserver and, on request, kube-controller-manager. No pod runs in it.
package devcluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const (
	startTimeout = 3 * time.Minute
	pollInterval = 50 * time.Millisecond
)

// Options says what to start. The zero value is a bare, throwaway API server.
type Options struct {
	// Version is a Kubernetes version such as 1.30 or 1.30.3. It defaults to
	// $FLEETGATE_KUBERNETES_VERSION, then to DefaultVersion.
	Version string
	// CRDs are created or updated, and served by the time Start returns.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// ControllerManager turns on garbage collection, namespace deletion and
	// role aggregation, if the binaries include kube-controller-manager.
	ControllerManager bool
	// ExtraControllers names more of kube-controller-manager's controllers to run.
	ExtraControllers []string
	// DataDir keeps etcd's data between runs. One cluster can use it at a time.
	DataDir string
	// APIServerFlags adds to or replaces kube-apiserver's flags, named without dashes.
	APIServerFlags map[string]string
	// Progress receives notes for a person who is waiting. It defaults to standard error.
	Progress io.Writer
}

// Cluster is a running control plane.
type Cluster struct {
	// Config connects as a member of system:masters, with no client-side rate limit.
	Config *rest.Config
	// Kubeconfig is the path of a file with the same credentials.
	Kubeconfig string
	// Kubectl is the path of a kubectl of the cluster's version.
	Kubectl string
	// Dir holds the programs' logs, and goes when the cluster does.
	Dir string

	plane             envtest.ControlPlane
	workspace         *workspace
	controllerManager *controllerManager
	dataLock          io.Closer
}

// Start fetches the binaries if need be and starts a control plane. Its
// processes end with Stop, or with the calling process, however that dies.
func Start(ctx context.Context, opts Options) (*Cluster, error) {
	if opts.Progress == nil {
		opts.Progress = os.Stderr
	}
	binDir, err := findBinaries(ctx, opts.Version, opts.Progress)
	if err != nil {
		return nil, err
	}
	ws, err := newWorkspace(binDir)
	if err != nil {
		return nil, err
	}
	c := &Cluster{workspace: ws, Dir: ws.dir, Kubeconfig: ws.path("kubeconfig"), Kubectl: filepath.Join(binDir, kubectl)}
	if err := c.start(ctx, opts); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, opts Options) error {
	if err := c.linkTools(); err != nil {
		return err
	}
	if err := c.startEtcd(opts.DataDir); err != nil {
		return err
	}
	if err := c.startAPIServer(ctx, opts.APIServerFlags); err != nil {
		return err
	}
	if err := c.InstallCRDs(opts.CRDs...); err != nil {
		return err
	}
	if !opts.ControllerManager {
		return nil
	}
	if !c.workspace.has(kubeControllerManager) {
		_, err := fmt.Fprintln(opts.Progress, "Warning: these binaries have no kube-controller-manager, so garbage collection and namespace deletion are off. Install micromamba to get it.")
		return err
	}
	// The garbage collector looks for new kinds only twice a minute, so it starts after the CRDs.
	return c.startControllerManager(ctx, opts.ExtraControllers)
}

func (c *Cluster) startEtcd(dataDir string) error {
	program, log, err := c.workspace.program(etcd)
	if err != nil {
		return err
	}
	c.plane.Etcd = &envtest.Etcd{Path: program, DataDir: c.workspace.path("data"), Out: log, Err: log, StartTimeout: startTimeout}
	if dataDir != "" {
		c.dataLock, err = tryLock(filepath.Join(dataDir, "lock"))
		if errors.Is(err, errLocked) {
			return fmt.Errorf("another cluster is using %s: stop it or choose another directory", dataDir)
		}
		if err != nil {
			return fmt.Errorf("use the data directory: %w", err)
		}
		c.plane.Etcd.DataDir = filepath.Join(dataDir, "etcd")
		c.plane.Etcd.Configure().Disable("unsafe-no-fsync")
	}
	return c.workspace.explain(etcd, c.plane.Etcd.Start())
}

func (c *Cluster) startAPIServer(ctx context.Context, flags map[string]string) error {
	program, log, err := c.workspace.program(kubeAPIServer)
	if err != nil {
		return err
	}
	server := &envtest.APIServer{Path: program, EtcdURL: c.plane.Etcd.URL, CertDir: c.workspace.dir, Out: log, Err: log, StartTimeout: startTimeout}
	// With these two the server starts on a machine that has no network.
	server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	for name, value := range flags {
		server.Configure().Set(name, value)
	}
	c.plane.APIServer = server
	if err := server.Start(); err != nil {
		return c.workspace.explain(kubeAPIServer, err)
	}

	admin, err := c.plane.AddUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}}, &rest.Config{QPS: -1})
	if err != nil {
		return fmt.Errorf("create the admin user: %w", err)
	}
	c.Config = admin.Config()
	kubeconfig, err := admin.KubeConfig()
	if err != nil {
		return fmt.Errorf("encode the kubeconfig: %w", err)
	}
	if err := os.WriteFile(c.Kubeconfig, kubeconfig, 0o600); err != nil {
		return err
	}
	return c.awaitAPIServer(ctx)
}

func (c *Cluster) awaitAPIServer(ctx context.Context) error {
	api, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		answers := func(path string) bool { return api.RESTClient().Get().AbsPath(path).Do(ctx).Error() == nil }
		return answers("/readyz") && answers("/api/v1/namespaces/default"), nil
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return c.workspace.explain(kubeAPIServer, err)
}

// InstallCRDs creates or updates the definitions and waits until they are served.
func (c *Cluster) InstallCRDs(definitions ...*apiextensionsv1.CustomResourceDefinition) error {
	if len(definitions) == 0 {
		return nil
	}
	options := envtest.CRDInstallOptions{MaxTime: startTimeout, PollInterval: pollInterval}
	for _, definition := range definitions {
		options.CRDs = append(options.CRDs, definition.DeepCopy())
	}
	if _, err := envtest.InstallCRDs(c.Config, options); err != nil {
		return fmt.Errorf("install CRDs: %w", err)
	}
	return nil
}

// User returns credentials for a user who has only what RBAC gives that name and those groups.
func (c *Cluster) User(name string, groups ...string) (*rest.Config, error) {
	user, err := c.plane.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1})
	if err != nil {
		return nil, fmt.Errorf("create user %s: %w", name, err)
	}
	return user.Config(), nil
}

// RestartAPIServer kills the API server and starts it again on the same port.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	c.workspace.kill(kubeAPIServer, c.plane.APIServer.Stop)
	if err := c.plane.APIServer.Start(); err != nil {
		return c.workspace.explain(kubeAPIServer, err)
	}
	return c.awaitAPIServer(ctx)
}

// Stop ends the control plane and removes its files, except those in DataDir.
func (c *Cluster) Stop() error {
	if c.controllerManager != nil {
		c.workspace.kill(kubeControllerManager, c.controllerManager.wait)
	}
	if c.plane.APIServer != nil {
		c.workspace.kill(kubeAPIServer, c.plane.APIServer.Stop)
	}
	if c.plane.Etcd != nil {
		c.workspace.kill(etcd, c.plane.Etcd.Stop)
	}
	err := c.workspace.close()
	if c.dataLock != nil {
		err = errors.Join(err, c.dataLock.Close())
	}
	return err
}
