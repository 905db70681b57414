package eventobserver

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// trustFor is how long a kind that was found usable is not looked up again.
const trustFor = 5 * time.Second

// primaryVerbs are what delivery does to a primary.
var primaryVerbs = []string{"get", "list", "patch"}

// unusableKindError means that somebody has to act before Events can reach a kind.
type unusableKindError struct {
	reason, message string
}

func (e *unusableKindError) Error() string { return e.message }

// kinds asks the API server itself, since a RESTMapper never forgets a kind.
type kinds struct {
	discovery discovery.ServerResourcesInterfaceWithContext
	reviews   client.Writer
	usable    *cache.Expiring
}

// resolve returns the kind if it is served and may be written to.
func (k *kinds) resolve(ctx context.Context, types v1alpha1.APITypes) (match.Kind, error) {
	cached, _ := k.usable.Get(types)
	if kind, ok := cached.(match.Kind); ok {
		return kind, nil
	}
	version := schema.GroupVersion{Group: types.Group, Version: types.Version}
	served, err := k.discovery.ServerResourcesForGroupVersionWithContext(ctx, version.String())
	if apierrors.IsNotFound(err) {
		served = &metav1.APIResourceList{}
	} else if err != nil {
		return match.Kind{}, fmt.Errorf("look up %s: %w", version, err)
	}
	kind, err := findKind(types, served.APIResources)
	if err != nil {
		return match.Kind{}, err
	}
	if err := k.authorize(ctx, kind.Resource); err != nil {
		return match.Kind{}, err
	}
	k.usable.Set(types, kind, trustFor)
	return kind, nil
}

func findKind(types v1alpha1.APITypes, served []metav1.APIResource) (match.Kind, error) {
	version := schema.GroupVersion{Group: types.Group, Version: types.Version}
	unknown := func(format string, args ...any) (match.Kind, error) {
		return match.Kind{}, &unusableKindError{v1alpha1.ReasonUnknownKind, fmt.Sprintf(format, args...)}
	}
	served = slices.DeleteFunc(slices.Clone(served), func(r metav1.APIResource) bool { return strings.Contains(r.Name, "/") })
	i := slices.IndexFunc(served, func(r metav1.APIResource) bool { return r.Kind == types.Kind })
	if i < 0 {
		for _, r := range served {
			if strings.EqualFold(r.Kind, types.Kind) || strings.EqualFold(r.Name, types.Kind) {
				return unknown("%s has no kind %s; did you mean %s?", version, types.Kind, r.Kind)
			}
		}
		return unknown("the cluster does not serve the kind %s in %s; install its CRD or correct apiTypes", types.Kind, version)
	}
	resource := served[i]
	if types.Plural != "" && types.Plural != resource.Name {
		return unknown("the plural of %s is %q, not %q; correct apiTypes.plural or leave it out", types.Kind, resource.Name, types.Plural)
	}
	for _, verb := range primaryVerbs {
		if !slices.Contains(resource.Verbs, verb) {
			return unknown("%s does not support %s, so it cannot be a primary", types.Kind, verb)
		}
	}
	return match.Kind{Resource: version.WithResource(resource.Name), Name: resource.Kind, Namespaced: resource.Namespaced}, nil
}

func (k *kinds) authorize(ctx context.Context, resource schema.GroupVersionResource) error {
	var missing []string
	for _, verb := range primaryVerbs {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb: verb, Group: resource.Group, Version: resource.Version, Resource: resource.Resource,
			},
		}}
		if err := k.reviews.Create(ctx, review); err != nil {
			return fmt.Errorf("review access to %s: %w", resource.GroupResource(), err)
		}
		if !review.Status.Allowed {
			missing = append(missing, verb)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return &unusableKindError{v1alpha1.ReasonForbidden, fmt.Sprintf(
		"fleetgate may not %s %s in all namespaces; add {apiGroups: [%q], resources: [%q]} to the chart value eventObserver.primaries",
		strings.Join(missing, ", "), resource.GroupResource(), resource.Group, resource.Resource)}
}
