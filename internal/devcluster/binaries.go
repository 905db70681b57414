package devcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// DefaultVersion is the newest Kubernetes that fleetgate is tested on.
const DefaultVersion = "1.34.3"

const (
	etcd                  = "etcd"
	kubeAPIServer         = "kube-apiserver"
	kubeControllerManager = "kube-controller-manager"
	kubectl               = "kubectl"
)

// testedPatches pins what a bare minor version means.
var testedPatches = map[string]string{"1.30": "1.30.3", "1.31": "1.31.4", "1.34": DefaultVersion}

var versionPattern = regexp.MustCompile(`^1\.\d+(\.\d+)?$`)

const installAdvice = "install micromamba, or set KUBEBUILDER_ASSETS to a directory that holds etcd, kube-apiserver, kubectl and kube-controller-manager"

// findBinaries returns the directory of the control plane's binaries, fetching them at first use.
func findBinaries(ctx context.Context, version string, progress io.Writer) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if !hasAll(dir, etcd, kubeAPIServer, kubectl) {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS is %s, which must hold etcd, kube-apiserver and kubectl", dir)
		}
		return filepath.Abs(dir)
	}

	version = strings.TrimPrefix(cmp.Or(version, os.Getenv("FLEETGATE_KUBERNETES_VERSION"), DefaultVersion), "v")
	if !versionPattern.MatchString(version) {
		return "", fmt.Errorf("%q is not a Kubernetes version such as 1.30 or %s", version, DefaultVersion)
	}
	version = cmp.Or(testedPatches[version], version)

	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a place for the Kubernetes binaries: %w", err)
	}
	prefix := filepath.Join(userCache, "fleetgate", "kubernetes-"+version)
	lock, err := awaitLock(ctx, prefix+".lock")
	if err != nil {
		return "", fmt.Errorf("lock %s: %w", prefix, err)
	}
	defer lock.Close()

	binDir := filepath.Join(prefix, "bin")
	micromamba, err := exec.LookPath("micromamba")
	switch {
	case hasAll(binDir, etcd, kubeAPIServer, kubectl, kubeControllerManager):
		return binDir, nil
	case err == nil:
		_, _ = fmt.Fprintf(progress, "Fetching Kubernetes %s from conda-forge into %s\n", version, prefix)
		err = fetch(prefix, func(staging string) error { return fromCondaForge(ctx, micromamba, version, staging, progress) })
		if err != nil {
			return "", fmt.Errorf("fetch Kubernetes %s with micromamba: %w; KUBEBUILDER_ASSETS can name a directory of binaries instead", version, err)
		}
	case !hasAll(binDir, etcd, kubeAPIServer, kubectl):
		_, _ = fmt.Fprintf(progress, "Downloading envtest's Kubernetes %s into %s\n", version, prefix)
		if err := fetch(prefix, func(staging string) error { return fromEnvtest(version, staging) }); err != nil {
			return "", fmt.Errorf("download Kubernetes %s: %w; %s", version, err, installAdvice)
		}
	}
	return binDir, nil
}

// fetch fills a directory beside prefix and then renames it, so that an interrupted download is never used.
func fetch(prefix string, fill func(staging string) error) error {
	staging := prefix + ".partial"
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	if err := fill(staging); err != nil {
		return errors.Join(err, os.RemoveAll(staging))
	}
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	return os.Rename(staging, prefix)
}

func fromCondaForge(ctx context.Context, micromamba, version, prefix string, progress io.Writer) error {
	cmd := exec.CommandContext(ctx, micromamba, "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge",
		"kubernetes-server="+version, "kubernetes-client="+version, etcd)
	cmd.Stdout, cmd.Stderr = progress, progress
	return cmd.Run()
}

func fromEnvtest(version, prefix string) error {
	// envtest has a build of each minor version but not of each patch, and downloads only as part of a start.
	minor := strings.Join(strings.Split(version, ".")[:2], ".")
	env := envtest.Environment{
		UseExistingCluster:          new(false),
		DownloadBinaryAssets:        true,
		DownloadBinaryAssetsVersion: minor,
		BinaryAssetsDirectory:       prefix,
		ControlPlaneStartTimeout:    startTimeout,
	}
	if _, err := env.Start(); err != nil {
		return fmt.Errorf("envtest on %s/%s: %w", runtime.GOOS, runtime.GOARCH, err)
	}
	if err := env.Stop(); err != nil {
		return err
	}
	return os.Rename(filepath.Dir(env.ControlPlane.KubectlPath), filepath.Join(prefix, "bin"))
}

func hasAll(dir string, names ...string) bool {
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.IsDir() {
			return false
		}
	}
	return true
}
