package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
)

// backendLabel marks the one StatefulSet that may write to a secondary storage.
// Two clusters on one backend would overwrite each other's records.
const backendLabel = "fleetgate.io/secondary-storage"

// StorageAlreadyAttached is the reason of a cluster whose secondary storage another one uses.
const StorageAlreadyAttached = "StorageAlreadyAttached"

// backend names the secondary storage, the same way under each spelling of its address.
func (in inputs) backend() string {
	if in.elasticsearch == nil {
		return "database " + in.qualify(in.server.Host, strconv.Itoa(int(in.server.Port))) + "/" + in.database.DatabaseName
	}
	endpoint, err := url.Parse(in.elasticsearch.Endpoint)
	if err != nil {
		return "Elasticsearch " + in.elasticsearch.Endpoint
	}
	defaultPort := map[string]string{"http": "80", "https": "443"}[endpoint.Scheme]
	return "Elasticsearch " + in.qualify(endpoint.Hostname(), cmp.Or(endpoint.Port(), defaultPort))
}

// qualify reduces each name of a Service to name.namespace. A bare name means another Service in each namespace.
func (in inputs) qualify(host, port string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if !strings.ContainsAny(host, ".:") {
		host += "." + in.namespace
	}
	host = strings.TrimSuffix(strings.TrimSuffix(host, ".svc.cluster.local"), ".svc")
	return net.JoinHostPort(host, port)
}

func (in inputs) backendID() string {
	sum := sha256.Sum256([]byte(in.backend()))
	return hex.EncodeToString(sum[:16])
}

// backendHolder returns the other cluster that is attached to the backend, or "".
// Reading live, with one worker, lets only one of two new clusters find it free.
func (r *reconciler) backendHolder(ctx context.Context, in inputs, brokers *appsv1.StatefulSet) (string, error) {
	if brokers != nil && brokers.Labels[backendLabel] == in.backendID() {
		return "", nil
	}
	var holders appsv1.StatefulSetList
	if err := r.live.List(ctx, &holders, client.MatchingLabels{backendLabel: in.backendID()}); err != nil {
		return "", fmt.Errorf("list the clusters on %s: %w", in.backend(), err)
	}
	if len(holders.Items) == 0 {
		return "", nil
	}
	return holders.Items[0].Namespace + "/" + holders.Items[0].Labels[owned.ClusterLabel], nil
}
