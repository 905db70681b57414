package gather

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
)

// ClaimsOfEnvironment reads the claims of the namespaces that name an Environment.
func ClaimsOfEnvironment(ctx context.Context, reader client.Reader, environment string) ([]fleet.CamundaClusterClaim, error) {
	var namespaces corev1.NamespaceList
	if err := list(ctx, reader, &namespaces, client.MatchingLabels{fleet.LabelEnvironment: environment}); err != nil {
		return nil, err
	}
	var all []fleet.CamundaClusterClaim
	for _, namespace := range namespaces.Items {
		var claims fleet.CamundaClusterClaimList
		if err := list(ctx, reader, &claims, client.InNamespace(namespace.Name)); err != nil {
			return nil, err
		}
		all = append(all, claims.Items...)
	}
	return all, nil
}

// ClaimsOfRegistration reads the claims that select a registration.
func ClaimsOfRegistration(ctx context.Context, reader client.Reader, registration string) ([]fleet.CamundaClusterClaim, error) {
	var claims fleet.CamundaClusterClaimList
	if err := list(ctx, reader, &claims); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(claims.Items, func(c fleet.CamundaClusterClaim) bool {
		return !slices.ContainsFunc(c.Spec.Plugins, func(s fleet.Selection) bool { return s.Registration == registration })
	}), nil
}
