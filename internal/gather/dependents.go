package gather

import (
	"context"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
)

// Claims is a sequence of claims that ends at its first error. It is read in
// pages, so its reader must not serve claims from a cache.
type Claims = iter.Seq2[*fleet.CamundaClusterClaim, error]

// ClaimsOfEnvironment reads the claims of the namespaces that name an Environment.
func ClaimsOfEnvironment(ctx context.Context, reader client.Reader, environment string) Claims {
	return func(yield func(*fleet.CamundaClusterClaim, error) bool) {
		var namespaces corev1.NamespaceList
		if err := list(ctx, reader, &namespaces, client.MatchingLabels{fleet.LabelEnvironment: environment}); err != nil {
			yield(nil, err)
			return
		}
		for _, namespace := range namespaces.Items {
			for claim, err := range ClaimsIn(ctx, reader, namespace.Name) {
				if !yield(claim, err) || err != nil {
					return
				}
			}
		}
	}
}

// ClaimsOfRegistration reads the claims that select a registration.
func ClaimsOfRegistration(ctx context.Context, reader client.Reader, registration string) Claims {
	selects := func(s fleet.Selection) bool { return s.Registration == registration }
	return func(yield func(*fleet.CamundaClusterClaim, error) bool) {
		for claim, err := range ClaimsIn(ctx, reader, corev1.NamespaceAll) {
			if (err != nil || slices.ContainsFunc(claim.Spec.Plugins, selects)) && !yield(claim, err) {
				return
			}
		}
	}
}

// ClaimsIn reads the claims of one namespace, or of all.
func ClaimsIn(ctx context.Context, reader client.Reader, namespace string) Claims {
	return func(yield func(*fleet.CamundaClusterClaim, error) bool) {
		for next := ""; ; {
			var page fleet.CamundaClusterClaimList
			if err := list(ctx, reader, &page, client.InNamespace(namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
				yield(nil, err)
				return
			}
			for i := range page.Items {
				if !yield(&page.Items[i], nil) {
					return
				}
			}
			if next = page.Continue; next == "" {
				return
			}
		}
	}
}
