package suite

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// errNotOurs marks the refusal to change what was in a cluster before.
var errNotOurs = errors.New("exists already and the test runner did not create it, so it is left alone; use another name, or dryRun: true")

// Cluster is a Target that writes to a real API server, one case at a time.
// It needs an administrator's credentials, and changes or deletes only the
// objects that it has created.
type Cluster struct {
	// Patience is how long a write is retried while it gets an unexpected
	// answer, since the caches of webhooks, policies and RBAC lag.
	Patience time.Duration

	config *rest.Config
	admin  dynamic.Interface
	mapper meta.RESTMapper

	// busy is held from Open until the session is closed.
	busy       sync.Mutex
	fixture    Fixture
	created    []*createdObject
	namespaces map[string]*namespaceState
	users      map[string]dynamic.Interface
	// scaffolding is what was installed, and the RBAC objects of the users.
	scaffolding []*createdObject
}

type createdObject struct {
	id       identity
	uid      types.UID
	resource dynamic.ResourceInterface
	// given is set while the object is still as a fixture gave it, so that
	// the next case can keep it.
	given   *unstructured.Unstructured
	fixture Fixture
}

// NewCluster returns a target for the server at config. Close it after the last case.
func NewCluster(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.RateLimiter = -1, nil
	config.WarningHandler, config.WarningHandlerWithContext = nil, warningCollector{}
	if config.Timeout == 0 {
		config.Timeout = time.Minute
	}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	admin, err := dynamic.NewForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	mapper, err := apiutil.NewDynamicRESTMapper(config, client)
	if err != nil {
		return nil, err
	}
	if _, err := mapper.RESTMapping(namespaceKind, "v1"); err != nil {
		return nil, fmt.Errorf("reach the cluster: %w", err)
	}
	return &Cluster{
		Patience:   5 * time.Second,
		config:     config,
		admin:      admin,
		mapper:     mapper,
		namespaces: map[string]*namespaceState{},
		users:      map[string]dynamic.Interface{},
	}, nil
}

// Open implements Target. It waits for the session before it to be closed.
func (c *Cluster) Open(ctx context.Context, fixture Fixture) (Session, error) {
	c.busy.Lock()
	c.fixture = fixture
	session := clusterSession{c}
	if err := c.prepare(ctx, session); err != nil {
		return nil, errors.Join(err, session.Close(ctx))
	}
	return session, nil
}

func (c *Cluster) prepare(ctx context.Context, session Session) error {
	same := func(o *createdObject, given *unstructured.Unstructured) bool {
		return reflect.DeepEqual(o.given, given)
	}
	if err := c.removeUnless(ctx, func(o *createdObject) bool {
		return slices.ContainsFunc(c.fixture.Given, func(given *unstructured.Unstructured) bool { return same(o, given) })
	}); err != nil {
		return fmt.Errorf("clean up after the case before: %w", err)
	}
	if err := c.restoreNamespaces(ctx, c.fixture.Given); err != nil {
		return err
	}
	for _, given := range c.fixture.Given {
		if identify(given).kind == namespaceKind {
			if _, err := c.ensureNamespace(ctx, given); err != nil {
				return fmt.Errorf("given: %w", err)
			}
			continue
		}
		if slices.ContainsFunc(c.created, func(o *createdObject) bool { return same(o, given) }) {
			continue
		}
		stored, err := establish(ctx, session, given)
		if err != nil {
			return fmt.Errorf("given: %w", err)
		}
		c.find(stored).given = given
	}
	return nil
}

// Close removes every object that is left, what was installed, and the RBAC rules
// of the cases' users. The namespaces stay, empty and without labels, for the next run.
func (c *Cluster) Close(ctx context.Context) error {
	c.busy.Lock()
	defer c.busy.Unlock()
	ctx = context.WithoutCancel(ctx)
	c.created, c.scaffolding = append(c.scaffolding, c.created...), nil
	clear(c.users)
	return errors.Join(
		c.removeUnless(ctx, func(*createdObject) bool { return false }),
		c.restoreNamespaces(ctx, nil),
	)
}

func (c *Cluster) find(object *unstructured.Unstructured) *createdObject {
	for _, o := range c.created {
		if o.uid == object.GetUID() {
			return o
		}
	}
	return nil
}

// location is where the server keeps an object.
type location struct {
	resource  schema.GroupVersionResource
	namespace string
}

func (c *Cluster) locate(object *unstructured.Unstructured) (location, error) {
	gvk := object.GroupVersionKind()
	mapping, err := c.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return location{}, err
	}
	at := location{resource: mapping.Resource}
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		at.namespace = namespaceOf(object)
	}
	return at, nil
}

func (l location) in(client dynamic.Interface) dynamic.ResourceInterface {
	return client.Resource(l.resource).Namespace(l.namespace)
}

func namespaceOf(object *unstructured.Unstructured) string {
	if namespace := object.GetNamespace(); namespace != "" {
		return namespace
	}
	return "default"
}
