package suite

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgate/fleetgate/cel/engine"
)

// InProcess is a Target that needs no server. Each case has its own objects,
// so cases may run at the same time.
type InProcess struct {
	engine  *engine.Engine
	observe func(engine.RuleID, engine.Outcome)
}

// NewInProcess returns a target whose writes an engine judges.
func NewInProcess(e *engine.Engine) *InProcess { return &InProcess{engine: e} }

// Open implements Target.
func (t *InProcess) Open(ctx context.Context, fixture Fixture) (Session, error) {
	return t.open(ctx, fixture)
}

func (t *InProcess) open(ctx context.Context, fixture Fixture) (*memorySession, error) {
	session := &memorySession{InProcess: t, store: engine.NewStore()}
	for _, given := range fixture.Given {
		if _, err := establish(ctx, session, given); err != nil {
			return nil, fmt.Errorf("given: %w", err)
		}
	}
	return session, nil
}

type memorySession struct {
	*InProcess
	store *engine.Store
}

func (*memorySession) Patience() time.Duration { return 0 }

func (*memorySession) Close(context.Context) error { return nil }

func (s *memorySession) locate(object *unstructured.Unstructured) (location, error) {
	resource, err := s.engine.Resource(object.GroupVersionKind())
	at := location{resource: resource.GroupVersionResource}
	if resource.Namespaced {
		at.namespace = namespaceOf(object)
	}
	return at, err
}

func (s *memorySession) Get(_ context.Context, like *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	at, err := s.locate(like)
	if err != nil {
		return nil, err
	}
	kind := identify(like).kind
	stored := s.store.Get(kind, at.namespace, like.GetName())
	if stored == nil && kind == crdKind {
		return s.installedCRD(like)
	}
	if stored != nil && stored.GetAPIVersion() != like.GetAPIVersion() {
		stored = stored.DeepCopy()
		stored.SetAPIVersion(like.GetAPIVersion())
	}
	return stored, nil
}

func (s *memorySession) installedCRD(like *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	crd, err := s.engine.CRD(like.GetName())
	if crd == nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(crd)
	if err != nil {
		return nil, err
	}
	stored := &unstructured.Unstructured{Object: content}
	stored.SetGroupVersionKind(like.GroupVersionKind())
	return stored, nil
}

func (s *memorySession) Write(ctx context.Context, write Write) (Outcome, error) {
	at, err := s.locate(write.Object)
	if err != nil {
		return Outcome{}, err
	}
	stored, err := s.Get(ctx, write.Object)
	if err != nil {
		return Outcome{}, err
	}
	result, err := s.engine.Admit(ctx, s.request(write, at, stored))
	if err != nil {
		return Outcome{}, err
	}

	outcome := Outcome{Warnings: result.Warnings, Stored: result.Object}
	for _, cause := range result.Causes {
		outcome.Causes = append(outcome.Causes, Cause{Field: cause.Field, Message: cause.Message})
	}
	switch {
	case result.Admitted && write.Verb == Create && stored != nil:
		outcome.Stored = nil
		outcome.Causes = []Cause{{Message: fmt.Sprintf("%s %q already exists", at.resource.GroupResource(), stored.GetName())}}
	case !result.Admitted || write.DryRun:
	case result.Object == nil:
		s.store.Delete(stored)
	default:
		s.store.Put(result.Object)
	}
	return outcome, nil
}

var administrator = &user.DefaultInfo{Name: "admin", Groups: []string{user.SystemPrivilegedGroup, user.AllAuthenticated}}

func (s *memorySession) request(write Write, at location, stored *unstructured.Unstructured) engine.Request {
	request := engine.Request{Cluster: s.store, Observe: s.observe, DryRun: write.DryRun, User: administrator, Authorizer: permissions(nil)}
	if write.As != nil {
		request.User = &user.DefaultInfo{Name: write.As.Name, Groups: append(slices.Clone(write.As.Groups), user.AllAuthenticated)}
		request.Authorizer = permissions(write.permissions(at.resource.GroupResource(), at.namespace))
	}
	switch write.Verb {
	case Create:
		request.Operation, request.Object = engine.Create, write.Object
	case Delete:
		request.Operation, request.OldObject, request.PropagationPolicy = engine.Delete, stored, write.Propagation
	case Update:
		request.Operation, request.Object, request.OldObject = engine.Update, write.Object, stored
		// A built-in kind's status write can carry new labels, which a custom resource's drops.
		if write.Subresource == "status" && !builtIn(write.Object) {
			request.Operation = engine.UpdateStatus
		} else {
			request.Subresource = write.Subresource
		}
	}
	return request
}

func builtIn(object *unstructured.Unstructured) bool {
	return scheme.Scheme.Recognizes(object.GroupVersionKind())
}

// permissions answers a policy's questions as RBAC would.
type permissions []Permission

func (p permissions) Authorize(_ context.Context, asked authorizer.Attributes) (authorizer.Decision, string, error) {
	covers := func(listed []string, values ...string) bool {
		return slices.ContainsFunc(listed, func(item string) bool { return item == "*" || slices.Contains(values, item) })
	}
	if slices.Contains(asked.GetUser().GetGroups(), user.SystemPrivilegedGroup) || slices.ContainsFunc(p, func(rule Permission) bool {
		return asked.IsResourceRequest() &&
			(rule.Namespace == "" || rule.Namespace == asked.GetNamespace()) &&
			covers(rule.Verbs, asked.GetVerb()) &&
			covers(rule.APIGroups, asked.GetAPIGroup()) &&
			covers(rule.Resources, path.Join(asked.GetResource(), asked.GetSubresource()), path.Join("*", asked.GetSubresource())) &&
			(len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, asked.GetName()))
	}) {
		return authorizer.DecisionAllow, "", nil
	}
	return authorizer.DecisionNoOpinion, "", nil
}
