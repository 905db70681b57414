package engine

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/ptr"
)

var namespaceKind = corev1.SchemeGroupVersion.WithKind("Namespace")

// A matcher decides which writes reach a policy, a binding or a webhook.
type matcher struct {
	owner               string
	rules, excluded     []admissionv1.NamedRuleWithOperations
	equivalent          bool
	namespaces, objects labels.Selector
}

func newMatcher(owner string, resources *admissionv1.MatchResources) (matcher, error) {
	r := ptr.Deref(resources, admissionv1.MatchResources{})
	m := matcher{owner: owner, rules: r.ResourceRules, excluded: r.ExcludeResourceRules, equivalent: ptr.Deref(r.MatchPolicy, admissionv1.Equivalent) == admissionv1.Equivalent}
	var err error
	if m.namespaces, err = selector(r.NamespaceSelector); err != nil {
		return m, err
	}
	m.objects, err = selector(r.ObjectSelector)
	return m, err
}

// selector matches everything when unset, as the server's defaulting makes it.
func selector(s *metav1.LabelSelector) (labels.Selector, error) {
	if s == nil {
		return labels.Everything(), nil
	}
	return metav1.LabelSelectorAsSelector(s)
}

// match returns the version in which the write is shown to the matcher's owner.
func (m matcher) match(w *write) (version string, ok bool) {
	if version, ok = w.kind.Version, true; len(m.rules) > 0 {
		version, ok = m.matchRules(w, m.rules)
	}
	if !ok {
		return "", false
	}
	if _, excluded := m.matchRules(w, m.excluded); excluded {
		return "", false
	}
	return version, m.matchObject(w) && m.matchNamespace(w)
}

func (m matcher) matchRules(w *write, candidates []admissionv1.NamedRuleWithOperations) (string, bool) {
	for _, rule := range candidates {
		if w.matches(rule, w.kind.Version) {
			return w.kind.Version, true
		}
	}
	for _, rule := range candidates {
		for _, version := range w.kind.otherVersions {
			if m.equivalent && w.matches(rule, version) {
				return version, true
			}
		}
	}
	return "", false
}

func (w *write) matches(rule admissionv1.NamedRuleWithOperations, version string) bool {
	// Most rules are for other groups, and building attributes costs more than this.
	if !slices.Contains(rule.APIGroups, w.kind.Group) && !slices.Contains(rule.APIGroups, "*") {
		return false
	}
	m := rules.Matcher{Rule: rule.RuleWithOperations, Attr: w.attributes(version)}
	return m.Matches() && (len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, w.subject().GetName()))
}

func (m matcher) matchObject(w *write) bool {
	return w.meta != nil && m.objects.Matches(labels.Set(w.meta.Labels)) || w.oldMeta != nil && m.objects.Matches(labels.Set(w.oldMeta.Labels))
}

func (m matcher) matchNamespace(w *write) bool {
	switch {
	case m.namespaces.Empty():
		return true
	case w.kind.GroupVersionKind == namespaceKind:
		return m.namespaces.Matches(labels.Set(w.subject().GetLabels()))
	default:
		return !w.kind.namespaced || m.namespaces.Matches(labels.Set(w.namespace(m.owner).Labels))
	}
}

// namespace returns the one that the object is in, for a policy or webhook that reads it.
func (w *write) namespace(reader string) *corev1.Namespace {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.subject().GetNamespace()}}
	if found := w.Cluster.Get(namespaceKind.GroupKind(), "", namespace.Name); found != nil {
		namespace.Labels, namespace.Annotations = found.GetLabels(), found.GetAnnotations()
	} else {
		w.notRun("%s with the labels of its namespace: Namespace %s is not known, so it was taken to have none", reader, namespace.Name)
	}
	namespace.Status.Phase = corev1.NamespaceActive
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, namespace.Name)
	return namespace
}

func (w *write) attributes(version string) admission.Attributes {
	var (
		operation                  = admission.Update
		options     runtime.Object = &metav1.UpdateOptions{}
		subresource string
	)
	switch w.Operation {
	case Create:
		operation, options = admission.Create, &metav1.CreateOptions{}
	case Delete:
		operation, options = admission.Delete, &metav1.DeleteOptions{PropagationPolicy: w.PropagationPolicy}
	case UpdateStatus:
		subresource = "status"
	case Update:
		subresource = w.Subresource
	}
	gvk := w.kind.GroupKind().WithVersion(version)
	name, namespace := w.subject().GetName(), w.subject().GetNamespace()
	if gvk == namespaceKind {
		namespace = name
	}
	caller := w.User
	if caller == nil {
		caller = &user.DefaultInfo{}
	}
	return admission.NewAttributesRecord(w.inVersion(w.object, w.kind.Version), w.inVersion(w.old, w.kind.Version), gvk, namespace, name,
		gvk.GroupVersion().WithResource(w.kind.resource), subresource, operation, options, w.DryRun, caller)
}

// versioned returns the write as seen by a policy or webhook that matched in version.
func (w *write) versioned(version string) *admission.VersionedAttributes {
	if version != w.kind.Version && w.kind.converts {
		w.notRun("the conversion webhook of %s: the %s object was read as %s", w.kind.Kind, w.kind.Version, version)
	}
	return &admission.VersionedAttributes{
		Attributes:         w.attributes(w.kind.Version),
		VersionedKind:      w.kind.GroupKind().WithVersion(version),
		VersionedObject:    admission.NewLazyObject(w.inVersion(w.object, version)),
		VersionedOldObject: admission.NewLazyObject(w.inVersion(w.old, version)),
	}
}

func (w *write) inVersion(object *unstructured.Unstructured, version string) runtime.Object {
	if object == nil {
		return nil
	}
	if version == w.kind.Version {
		return object
	}
	converted := &unstructured.Unstructured{Object: maps.Clone(object.Object)}
	converted.SetGroupVersionKind(w.kind.GroupKind().WithVersion(version))
	return converted
}
