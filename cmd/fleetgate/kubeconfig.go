package main

import (
	"errors"
	"fmt"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

var errNoKubeconfig = errors.New("there is no kubeconfig; set KUBECONFIG")

// loadKubeconfig returns the current context's cluster and namespace. Without
// a path it looks where kubectl does, and then for the account of a pod.
func loadKubeconfig(path string) (config *rest.Config, namespace string, err error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil)
	if config, err = kubeconfig.ClientConfig(); err == nil {
		namespace, _, err = kubeconfig.Namespace()
	}
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errNoKubeconfig
	}
	if err != nil {
		return nil, "", fmt.Errorf("load the kubeconfig: %w", err)
	}
	// The API server's priority and fairness does the limiting.
	config.QPS = -1
	config.UserAgent = "fleetgate/" + version
	return config, namespace, nil
}
