package check

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/fleetgate/fleetgate/cel/engine"
)

const (
	pageSize = 500
	// liveWorkers hides the latency of a server.
	liveWorkers = 16
)

var (
	secretKind    = schema.GroupKind{Kind: "Secret"}
	namespaceKind = schema.GroupKind{Kind: "Namespace"}
	crdKind       = apiextensionsv1.Kind("CustomResourceDefinition")
)

// A Cluster is a live cluster. It is only ever read, and each object once.
type Cluster struct {
	client    dynamic.Interface
	resources map[schema.GroupKind]engine.Resource
	// silent holds the groups that did not say what they serve.
	silent  map[string]bool
	objects memo[key, *entry]
	kinds   memo[schema.GroupKind, map[key]*entry]
}

// Connect finds out what a cluster serves.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	if config.Timeout == 0 {
		config.Timeout = time.Minute
	}
	client, clientErr := dynamic.NewForConfig(config)
	catalogue, err := discovery.NewDiscoveryClientForConfig(config)
	if err := errors.Join(clientErr, err); err != nil {
		return nil, err
	}
	// An aggregated API that is down, such as the metrics', is none of our business.
	lists, err := catalogue.ServerPreferredResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, fmt.Errorf("reach the cluster: %w", err)
	}
	c := &Cluster{client: client, resources: map[schema.GroupKind]engine.Resource{}, silent: map[string]bool{}}
	failed, _ := discovery.GroupDiscoveryFailedErrorGroups(err)
	for version := range failed {
		c.silent[version.Group] = true
	}
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, r := range list.APIResources {
			if !strings.Contains(r.Name, "/") {
				c.resources[version.WithKind(r.Kind).GroupKind()] = engine.Resource{GroupVersionResource: version.WithResource(r.Name), Namespaced: r.Namespaced}
			}
		}
	}
	return c, nil
}

func (c *Cluster) mayServe(kind schema.GroupKind) bool {
	_, served := c.resources[kind]
	return served || c.silent[kind.Group]
}

func (c *Cluster) get(ctx context.Context, k key) (*entry, error) {
	return c.objects.get(k, func() (*entry, error) {
		object, err := c.read(ctx, k, "")
		switch {
		case apierrors.IsForbidden(err) && k.kind == secretKind:
			return &entry{key: k, forbidden: true}, nil
		case object == nil:
			return nil, err
		}
		return liveEntry(object), nil
	})
}

// read returns nil if there is no such object. No version means the preferred one.
func (c *Cluster) read(ctx context.Context, k key, version string) (*unstructured.Unstructured, error) {
	resource, served := c.resources[k.kind]
	if !served || k.name == "" || resource.Namespaced != (k.namespace != "") ||
		len(content.IsPathSegmentName(k.name))+len(content.IsPathSegmentName(k.namespace)) > 0 {
		return nil, nil
	}
	if version != "" {
		resource.Version = version
	}
	object, err := c.client.Resource(resource.GroupVersionResource).Namespace(k.namespace).Get(ctx, k.name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read %s from the cluster: %w", k, err)
	}
	object.SetManagedFields(nil)
	return object, nil
}

func (c *Cluster) all(ctx context.Context, kind schema.GroupKind) (map[key]*entry, error) {
	return c.kinds.get(kind, func() (map[key]*entry, error) {
		entries := map[key]*entry{}
		for page, err := range c.pages(ctx, kind, "") {
			if err != nil {
				return nil, err
			}
			for i := range page {
				entries[keyOf(&page[i])] = liveEntry(&page[i])
			}
		}
		return entries, nil
	})
}

func liveEntry(object *unstructured.Unstructured) *entry {
	return &entry{key: keyOf(object), stored: func() *unstructured.Unstructured { return object }}
}

// pages lists a kind, which has none if the cluster does not serve it.
func (c *Cluster) pages(ctx context.Context, kind schema.GroupKind, namespace string) iter.Seq2[[]unstructured.Unstructured, error] {
	return func(yield func([]unstructured.Unstructured, error) bool) {
		resource, more := c.resources[kind]
		for next := ""; more; more = next != "" {
			page, err := c.client.Resource(resource.GroupVersionResource).Namespace(namespace).List(ctx, metav1.ListOptions{Limit: pageSize, Continue: next})
			// A listing that outlasts its snapshot is offered a token to go on in the present.
			if expired, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsResourceExpired(err) && expired.ErrStatus.Continue != "" {
				next = expired.ErrStatus.Continue
				continue
			}
			if err != nil {
				yield(nil, fmt.Errorf("list %s in the cluster: %w", resource.GroupResource(), err))
				return
			}
			for i := range page.Items {
				page.Items[i].SetManagedFields(nil)
			}
			if next = page.GetContinue(); !yield(page.Items, nil) {
				return
			}
		}
	}
}

// addCRDs makes the cluster's CRDs replace those of loaders, where they can be read.
func (c *Cluster) addCRDs(ctx context.Context, loaders map[schema.GroupKind]crdLoader) {
	for kind, resource := range c.resources {
		if kind == crdKind || clientscheme.Scheme.IsGroupRegistered(kind.Group) {
			continue
		}
		ours := loaders[kind]
		loaders[kind] = func() (*apiextensionsv1.CustomResourceDefinition, error) {
			found, err := c.get(ctx, key{kind: crdKind, name: resource.GroupResource().String()})
			switch {
			case found != nil:
				crd := &apiextensionsv1.CustomResourceDefinition{}
				return crd, runtime.DefaultUnstructuredConverter.FromUnstructured(found.object().Object, crd)
			case err != nil && !apierrors.IsForbidden(err):
				return nil, err
			case ours != nil:
				return ours()
			}
			return nil, engine.ErrUnknownKind
		}
	}
}

// addPolicies adds the cluster's admission policies, except the dropped ones. It reports whether it was allowed to read them.
func (c *Cluster) addPolicies(ctx context.Context, config *engine.Config, dropped []*unstructured.Unstructured) (allowed bool, err error) {
	var found engine.Config
	for _, kind := range []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"} {
		entries, err := c.all(ctx, schema.GroupKind{Group: admissionv1.GroupName, Kind: kind})
		if apierrors.IsForbidden(err) {
			return false, nil
		}
		for _, e := range entries {
			if defines(dropped, e.object()) {
				continue
			}
			_, addErr := found.Add(e.object())
			err = errors.Join(err, addErr)
		}
		if err != nil {
			return false, err
		}
	}
	// Of two with one name the later counts, and ours are the newer.
	config.Policies, config.Bindings = append(found.Policies, config.Policies...), append(found.Bindings, config.Bindings...)
	return true, nil
}
