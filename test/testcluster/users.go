package testcluster

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Permission is a rule that holds in Namespace, or everywhere if that is empty.
type Permission struct {
	Namespace string
	Rule      rbacv1.PolicyRule
}

// Session is a client of one user, which keeps the warnings that the server sends it.
type Session struct {
	client.WithWatch
	// User is the name that the server knows this client by.
	User   string
	Config *rest.Config

	mu       sync.Mutex
	warnings []string
}

// Admin returns a new session of a cluster admin.
func (c *Cluster) Admin(t testing.TB) *Session {
	t.Helper()
	return c.session(t, "admin", c.Config)
}

// UserWith returns a session of a new user, once the permissions are in force.
func (c *Cluster) UserWith(t testing.TB, permissions ...Permission) *Session {
	t.Helper()
	name := "user-" + rand.String(8)
	config, err := c.User(name)
	require.NoError(t, err)
	for _, permission := range permissions {
		c.grant(t, name, permission)
	}
	return c.session(t, name, config)
}

func (c *Cluster) grant(t testing.TB, user string, permission Permission) {
	t.Helper()
	// The extra rule lets one review show that the authorizer has seen this very role and its binding.
	name := user + "-" + rand.String(5)
	marker := rbacv1.PolicyRule{APIGroups: []string{"test.fleetgate.io"}, Resources: []string{name}, Verbs: []string{"get"}}
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: []rbacv1.PolicyRule{permission.Rule, marker}}
	require.NoError(t, c.Client.Create(t.Context(), role))

	meta := metav1.ObjectMeta{Name: name, Namespace: permission.Namespace}
	ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name}
	subjects := []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: user}}
	var binding client.Object = &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}
	if permission.Namespace == "" {
		binding = &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}
	}
	require.NoError(t, c.Client.Create(t.Context(), binding))

	Eventually(t, func(collect *assert.CollectT) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               user,
			ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: permission.Namespace, Group: marker.APIGroups[0], Resource: name, Verb: "get"},
		}}
		require.NoError(collect, c.Client.Create(t.Context(), review))
		assert.True(collect, review.Status.Allowed, "role %s is not in force", name)
	})
}

func (c *Cluster) session(t testing.TB, user string, config *rest.Config) *Session {
	t.Helper()
	s := &Session{User: user, Config: rest.CopyConfig(config)}
	s.Config.WarningHandlerWithContext = s
	var err error
	s.WithWatch, err = client.NewWithWatch(s.Config, client.Options{Scheme: c.Scheme, Mapper: c.Client.RESTMapper()})
	require.NoError(t, err)
	return s
}

// HandleWarningHeaderWithContext implements rest.WarningHandlerWithContext.
func (s *Session) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.warnings = append(s.warnings, text)
}

// TakeWarnings returns the warnings received since it was last called.
func (s *Session) TakeWarnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := slices.Clone(s.warnings)
	s.warnings = nil
	return taken
}
