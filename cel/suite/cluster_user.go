package suite

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// permissions returns what the user of a write may do, the write itself last.
func (w Write) permissions(resource schema.GroupResource, namespace string) []Permission {
	return append(slices.Clone(w.As.Can), Permission{Namespace: namespace, PolicyRule: rbacv1.PolicyRule{
		APIGroups: []string{resource.Group},
		Resources: []string{path.Join(resource.Resource, w.Subresource)},
		Verbs:     []string{string(w.Verb)},
	}})
}

// clientFor impersonates the user of a write. Each set of permissions is bound
// to a group of its own: so no case waits for an earlier one's to be revoked,
// and a real user of the same name gains nothing.
func (c *Cluster) clientFor(ctx context.Context, write Write, at location) (dynamic.Interface, error) {
	if write.As == nil {
		return c.admin, nil
	}
	permissions := write.permissions(at.resource.GroupResource(), at.namespace)
	key := compact([]any{write.As.Name, write.As.Groups, permissions})
	if client, ok := c.users[key]; ok {
		return client, nil
	}

	group := "fleetgate-test-" + strings.ToLower(rand.Text())
	for i, permission := range permissions {
		if err := c.grant(ctx, fmt.Sprintf("%s-%d", group, i), group, permission); err != nil {
			return nil, fmt.Errorf("grant %s its permissions: %w", write.As.Name, err)
		}
	}
	config := rest.CopyConfig(c.config)
	config.Impersonate = rest.ImpersonationConfig{UserName: write.As.Name, Groups: append(slices.Clone(write.As.Groups), group)}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	c.users[key] = client
	return client, nil
}

func (c *Cluster) grant(ctx context.Context, name, group string, permission Permission) error {
	if err := c.useNamespace(ctx, permission.Namespace); err != nil {
		return err
	}
	bindingKind := "ClusterRoleBinding"
	if permission.Namespace != "" {
		bindingKind = "RoleBinding"
	}
	for _, typed := range []any{
		&rbacv1.ClusterRole{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole"},
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Rules:      []rbacv1.PolicyRule{permission.PolicyRule},
		},
		// Both kinds of binding have these fields.
		&rbacv1.RoleBinding{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: bindingKind},
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: permission.Namespace},
			Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: group}},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name},
		},
	} {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		if err != nil {
			return err
		}
		if err := c.scaffold(ctx, &unstructured.Unstructured{Object: content}); err != nil {
			return err
		}
	}
	return nil
}
