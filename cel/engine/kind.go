package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/cel/schema"
)

// A kind is one served version of a kind.
type kind struct {
	runtimeschema.GroupVersionKind
	resource   string
	namespaced bool

	// The rest is unset for a built-in kind.
	schema       *schema.Schema
	subresources apiextensionsv1.CustomResourceSubresources
	deprecation  string
	// otherVersions are served too, and differ in nothing but apiVersion unless converts is set.
	otherVersions []string
	converts      bool
}

func (k *kind) checked() bool { return k.schema != nil || k.GroupVersionKind == crdKind }

// A definition is a CRD and its served versions.
type definition struct {
	crd      *apiextensionsv1.CustomResourceDefinition
	served   []string
	versions map[string]func() (*kind, error)
}

func newKinds(config Config) map[runtimeschema.GroupKind]func() (*definition, error) {
	kinds := map[runtimeschema.GroupKind]func() (*definition, error){}
	define := func(gk runtimeschema.GroupKind, load func() (*apiextensionsv1.CustomResourceDefinition, error)) {
		kinds[gk] = sync.OnceValues(func() (*definition, error) {
			crd, err := load()
			if err != nil {
				return nil, fmt.Errorf("load the CRD of %s: %w", gk, err)
			}
			if !config.SkipCRDCheck {
				if errs := CheckCRD(context.Background(), crd); len(errs) > 0 {
					return nil, fmt.Errorf("CRD %s is invalid: %w", crd.Name, errs.ToAggregate())
				}
			}
			return newDefinition(crd), nil
		})
	}
	for gk, load := range config.LazyCRDs {
		define(gk, load)
	}
	for _, crd := range config.CRDs {
		gk := runtimeschema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
		define(gk, func() (*apiextensionsv1.CustomResourceDefinition, error) { return crd, nil })
	}
	return kinds
}

func newDefinition(crd *apiextensionsv1.CustomResourceDefinition) *definition {
	d := &definition{crd: crd, versions: map[string]func() (*kind, error){}}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			d.served = append(d.served, version.Name)
			d.versions[version.Name] = sync.OnceValues(func() (*kind, error) { return d.compile(version) })
		}
	}
	return d
}

func (d *definition) compile(version apiextensionsv1.CustomResourceDefinitionVersion) (*kind, error) {
	spec := d.crd.Spec
	compiled, err := schema.CompileResource(ptr.Deref(version.Schema, apiextensionsv1.CustomResourceValidation{}).OpenAPIV3Schema)
	if err != nil {
		return nil, fmt.Errorf("CRD %s, version %s: %w", d.crd.Name, version.Name, err)
	}
	k := &kind{
		GroupVersionKind: runtimeschema.GroupVersionKind{Group: spec.Group, Version: version.Name, Kind: spec.Names.Kind},
		resource:         spec.Names.Plural,
		namespaced:       spec.Scope == apiextensionsv1.NamespaceScoped,
		schema:           compiled,
		subresources:     ptr.Deref(version.Subresources, apiextensionsv1.CustomResourceSubresources{}),
		otherVersions:    slices.DeleteFunc(slices.Clone(d.served), func(v string) bool { return v == version.Name }),
		converts:         spec.Conversion != nil && spec.Conversion.Strategy == apiextensionsv1.WebhookConverter,
	}
	if version.Deprecated {
		k.deprecation = ptr.Deref(version.DeprecationWarning, fmt.Sprintf("%s %s is deprecated", k.GroupVersion(), k.Kind))
	}
	return k, nil
}

type unservedError struct {
	kind   runtimeschema.GroupVersionKind
	served []string
}

func (e *unservedError) Error() string {
	return fmt.Sprintf("no matches for kind %q in version %q; served: %s", e.kind.Kind, e.kind.GroupVersion(), strings.Join(e.served, ", "))
}

func (e *Engine) kind(gvk runtimeschema.GroupVersionKind) (*kind, error) {
	load, ok := e.kinds[gvk.GroupKind()]
	if !ok {
		return builtInKind(gvk)
	}
	d, err := load()
	if err != nil {
		return nil, err
	}
	version, ok := d.versions[gvk.Version]
	if !ok {
		return nil, &unservedError{kind: gvk, served: d.served}
	}
	return version()
}

// Schema returns the compiled schema of one served version of a CRD.
func (e *Engine) Schema(gvk runtimeschema.GroupVersionKind) (*schema.Schema, error) {
	k, err := e.kind(gvk)
	if err != nil {
		return nil, err
	}
	if k.schema == nil {
		return nil, fmt.Errorf("%w %s", ErrUnknownKind, gvk.GroupKind())
	}
	return k.schema, nil
}

// Kinds lists the kinds that a CRD defines, in no order.
func (e *Engine) Kinds() []runtimeschema.GroupKind { return slices.Collect(maps.Keys(e.kinds)) }

// CRD returns the definition of that name, or nil. It must not be changed.
func (e *Engine) CRD(name string) (*apiextensionsv1.CustomResourceDefinition, error) {
	_, group, _ := strings.Cut(name, ".")
	for gk, load := range e.kinds {
		if gk.Group != group {
			continue
		}
		d, err := load()
		if err != nil {
			return nil, err
		}
		if d.crd.Name == name {
			return d.crd, nil
		}
	}
	return nil, nil
}

// Resource returns how a kind is served, whether it is built in or defined by a CRD.
func (e *Engine) Resource(gvk runtimeschema.GroupVersionKind) (Resource, error) {
	k, err := e.kind(gvk)
	if err != nil {
		return Resource{}, err
	}
	return Resource{GroupVersionResource: gvk.GroupVersion().WithResource(k.resource), Namespaced: k.namespaced, HasStatus: k.subresources.Status != nil}, nil
}

// A Resource says how a kind is served.
type Resource struct {
	runtimeschema.GroupVersionResource
	Namespaced bool
	// HasStatus marks a CRD with the status subresource.
	HasStatus bool
}

// clusterScoped lists built-in kinds, whose Go types do not tell their scope.
var clusterScoped = []string{
	"CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding", "ClusterTrustBundle",
	"CustomResourceDefinition", "DeviceClass", "FlowSchema", "IPAddress", "IngressClass", "MutatingAdmissionPolicy",
	"MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume",
	"PriorityClass", "PriorityLevelConfiguration", "ResourceSlice", "RuntimeClass", "ServiceCIDR", "StorageClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	"VolumeAttachment", "VolumeAttributesClass",
}

func builtInKind(gvk runtimeschema.GroupVersionKind) (*kind, error) {
	if gvk != crdKind && !clientscheme.Scheme.Recognizes(gvk) {
		return nil, fmt.Errorf("%w %s", ErrUnknownKind, gvk.GroupKind())
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	return &kind{GroupVersionKind: gvk, resource: resource.Resource, namespaced: !slices.Contains(clusterScoped, gvk.Kind)}, nil
}
