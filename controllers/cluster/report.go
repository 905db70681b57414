package cluster

import (
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

const (
	adminSecretReady     = "AdminSecretReady"
	mirroredSecretsReady = "MirroredSecretsReady"
)

// report writes the outcome into the cluster's status, and returns when the next grace period ends.
func report(cluster *core.CamundaCluster, out outcome, grace status.Grace) time.Duration {
	state := &cluster.Status
	conditions, remaining := componentConditions(state.Conditions, out, grace)
	if in := out.applied; in != nil {
		conditions = append(conditions, in.secretConditions()...)
		in.publish(state)
	}
	if out.stopped {
		state.Gateway, state.Management = nil, nil
	}
	state.Volumes = boundVolumes(out.claims)
	state.ObservedGeneration = cluster.Generation
	status.Set(&state.Conditions, cluster.Generation, append(conditions, readyCondition(cluster, out, conditions))...)
	return remaining
}

func readyCondition(cluster *core.CamundaCluster, out outcome, conditions []metav1.Condition) metav1.Condition {
	if out.failure != nil {
		return status.False(status.Ready, failureReason(out.failure), out.failure.Error())
	}
	if suspended := suspension(cluster); suspended != nil {
		return *suspended
	}
	ready := status.Aggregate(conditions...)
	if in := out.applied; ready.Reason == status.Healthy && in.bucket != nil && in.elasticsearch != nil && in.snapshotRepository() == "" {
		ready.Message += "; the secondary storage is not backed up yet: SecondaryStorageConfig " + in.StorageRef + " has no snapshotRepository"
	}
	return ready
}

func failureReason(err error) string {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.reason
	}
	if _, ok := errors.AsType[*secrets.MissingError](err); ok {
		return status.MissingSecret
	}
	if _, ok := errors.AsType[*owned.ForeignError](err); ok {
		return status.Blocked
	}
	return status.Error
}

// componentConditions follows the workloads that exist, also while a check fails.
func componentConditions(previous []metav1.Condition, out outcome, grace status.Grace) (conditions []metav1.Condition, soonest time.Duration) {
	rollouts := out.rollouts()
	for _, component := range components {
		conditionType := strings.ToUpper(component[:1]) + component[1:] + status.Ready
		var previousReason string
		if condition := meta.FindStatusCondition(previous, conditionType); condition != nil {
			previousReason = condition.Reason
		}

		var observed metav1.Condition
		state, exists := rollouts[component]
		switch {
		case exists && out.stopped:
			observed = state.stopping(conditionType)
		case exists:
			observed = state.condition(conditionType, previousReason)
		case out.applied != nil && component == connectors:
			observed = status.True(conditionType, status.Disabled, "Connectors are not enabled")
		case out.applied != nil:
			observed = status.True(conditionType, status.Disabled, "It runs in the pods of "+out.applied.host(component))
		case previousReason != "" && previousReason != status.Disabled:
			observed = status.False(conditionType, status.PrerequisiteNotMet, "Its workload is gone and cannot be created; see Ready")
		default:
			continue
		}
		judged, remaining := grace.Judge(previous, observed, state.overdue())
		conditions, soonest = append(conditions, judged), status.Soonest(soonest, remaining)
	}
	return conditions, soonest
}

func (in inputs) secretConditions() []metav1.Condition {
	adminUser := status.True(adminSecretReady, status.Healthy, "Secret "+in.adminRef(passwordKey).Name+" holds the admin user")
	if in.OIDC != nil {
		adminUser = status.True(adminSecretReady, status.Disabled, "The cluster authenticates with OIDC")
	}
	mirrors := status.True(mirroredSecretsReady, status.Disabled, "No Secret comes from another namespace")
	if slices.ContainsFunc(in.neededKeys(), func(key neededKey) bool { return key.mirror != "" }) {
		mirrors = status.True(mirroredSecretsReady, status.Healthy, "The platform's Secrets are copied into this namespace")
	}
	return []metav1.Condition{adminUser, mirrors}
}

// publish tells features how to reach the cluster.
func (in inputs) publish(state *core.CamundaClusterStatus) {
	state.Gateway = &core.GatewayStatus{
		GRPCEndpoint: in.address(gateway, grpcPort),
		RESTEndpoint: "http://" + in.address(gateway, httpPort),
	}
	state.Management = &core.ManagementStatus{
		Endpoint:         "http://" + in.address(gateway, managementPort),
		Version:          string(in.Version),
		Partitions:       *in.Zeebe.Partitions,
		BackupRepository: in.snapshotRepository(),
		Auth:             core.ManagementAuth{Method: "none"},
	}
	state.ServiceAccountName = in.accountOf(zeebe).name
	state.ConnectorsServiceAccountName = in.accountOf(connectors).name
	state.Endpoints = in.endpoints()
}

func (in inputs) endpoints() []core.Endpoint {
	service := func(component string) string { return owned.Name(in.Name, in.host(component)) }
	endpoints := []core.Endpoint{
		{Name: "grpc", Service: service(gateway), Port: grpcPort.number, Protocol: core.ProtocolGRPC},
		{Name: "rest", Service: service(gateway), Port: httpPort.number, Protocol: core.ProtocolHTTP},
	}
	for _, app := range webApps {
		endpoints = append(endpoints, core.Endpoint{Name: app, Service: service(app), Port: httpPort.number, PathPrefix: "/" + app, Protocol: core.ProtocolHTTP})
	}
	if *in.Connectors.Enabled {
		endpoints = append(endpoints, core.Endpoint{Name: connectors, Service: service(connectors), Port: httpPort.number, Protocol: core.ProtocolHTTP})
	}
	return endpoints
}
