package claim

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// The field indexes.
const (
	// byReference finds claims and Environments by "<kind>/<name>" of what they name.
	byReference = "claim/reference"
	// byClaim finds requests by the name of their claim.
	byClaim = "claim/name"
	// byEnvironment finds namespaces by their label, which may be empty.
	byEnvironment = "claim/environment"
)

const (
	kindPreset         = "preset/"
	kindRelease        = "release/"
	kindPlatformConfig = "platform/"
	kindSection        = "section/"
	kindRegistration   = "registration/"
	kindRequest        = "request/"
)

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	return errors.Join(
		indexer.IndexField(ctx, &fleet.CamundaClusterClaim{}, byReference, references),
		indexer.IndexField(ctx, &fleet.Environment{}, byReference, references),
		indexer.IndexField(ctx, &plugins.PluginRequest{}, byClaim, claimsOf),
		indexer.IndexField(ctx, &corev1.Namespace{}, byEnvironment, func(namespace client.Object) []string {
			return []string{environmentOf(namespace)}
		}),
	)
}

func references(obj client.Object) []string {
	var keys []string
	switch obj := obj.(type) {
	case *fleet.CamundaClusterClaim:
		keys = []string{kindPreset + string(obj.Spec.PresetRef), kindRelease + string(obj.Spec.ReleaseRef), kindPlatformConfig + string(obj.Spec.PlatformConfigRef)}
		for _, selection := range obj.Spec.Plugins {
			keys = append(keys, kindSection+selection.Section, kindRegistration+selection.Registration)
		}
		for _, request := range obj.Status.Requests {
			if request.OutputsReady == "" {
				keys = append(keys, kindRequest+request.Name)
			}
		}
		if policy := obj.Status.ResolvedPolicy; policy != nil {
			keys = append(keys, requiredSections(policy.Sections)...)
		}
	case *fleet.Environment:
		keys = append(requiredSections(obj.Spec.Sections), kindRelease+obj.Spec.Releases.Default, kindPlatformConfig+obj.Spec.PlatformConfigRef)
	}
	return keys
}

// requiredSections bind a claim that selects nothing in them, if they apply to it.
func requiredSections(sections map[string]fleet.SectionPolicy) []string {
	var keys []string
	for name, policy := range sections {
		if policy.Required {
			keys = append(keys, kindSection+name)
		}
	}
	return keys
}

func environmentOf(namespace client.Object) string {
	return namespace.GetLabels()[fleet.LabelEnvironment]
}

// finder finds the claims that a changed object concerns.
type finder struct {
	cache client.Reader
}

// naming finds the claims that name an object of that kind, or whose Environment does so for them.
func (f finder) naming(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		naming := client.MatchingFields{byReference: kind + obj.GetName()}
		found := f.claims(ctx, naming)
		var environments fleet.EnvironmentList
		f.list(ctx, &environments, naming)
		for i := range environments.Items {
			found = append(found, f.ofEnvironment(ctx, &environments.Items[i])...)
		}
		return found
	})
}

// ofRequest finds a request's claim, and any other that waits for its name.
func (f finder) ofRequest(ctx context.Context, request client.Object) []reconcile.Request {
	found := f.claims(ctx, client.InNamespace(request.GetNamespace()), client.MatchingFields{byReference: kindRequest + request.GetName()})
	for _, name := range claimsOf(request) {
		found = append(found, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: request.GetNamespace(), Name: name}})
	}
	return found
}

func (f finder) ofNamespace(ctx context.Context, namespace client.Object) []reconcile.Request {
	return f.claims(ctx, client.InNamespace(namespace.GetName()))
}

func (f finder) ofEnvironment(ctx context.Context, environment client.Object) []reconcile.Request {
	return f.labelled(ctx, environment.GetName())
}

// withoutEnvironment finds the claims that pass only while no Environment exists.
func (f finder) withoutEnvironment(ctx context.Context, _ client.Object) []reconcile.Request {
	return f.labelled(ctx, "")
}

func (f finder) labelled(ctx context.Context, environment string) []reconcile.Request {
	var namespaces corev1.NamespaceList
	f.list(ctx, &namespaces, client.MatchingFields{byEnvironment: environment})
	var found []reconcile.Request
	for i := range namespaces.Items {
		found = append(found, f.ofNamespace(ctx, &namespaces.Items[i])...)
	}
	return found
}

func (f finder) claims(ctx context.Context, opts ...client.ListOption) []reconcile.Request {
	var claims fleet.CamundaClusterClaimList
	f.list(ctx, &claims, opts...)
	found := make([]reconcile.Request, len(claims.Items))
	for i := range claims.Items {
		found[i].NamespacedName = client.ObjectKeyFromObject(&claims.Items[i])
	}
	return found
}

func (f finder) list(ctx context.Context, list client.ObjectList, opts ...client.ListOption) {
	if err := f.cache.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy)...); err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot find the claims that a change concerns")
	}
}
