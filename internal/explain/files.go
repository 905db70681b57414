package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/controllers/builtin"
	crdbuiltin "github.com/fleetgate/fleetgate/crds/builtin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/terminal"
)

// ErrRefused marks objects that their schema or its rules refuse.
var ErrRefused = errors.New("the API server would refuse")

// Files explains each claim among objects, as if they were all applied to the
// cluster of live. If that is nil, the cluster has only the built-ins.
// An object that needs a namespace and has none goes into the given one.
func Files(ctx context.Context, objects []*unstructured.Unstructured, namespace string, live client.Reader) ([]*Report, error) {
	objects, err := admitted(ctx, objects, namespace)
	if err != nil {
		return nil, err
	}
	if live == nil {
		if live, err = builtIns(); err != nil {
			return nil, err
		}
	}
	files := check.NewReader(objects...)
	var claims fleet.CamundaClusterClaimList
	if err := files.List(ctx, &claims); err != nil {
		return nil, err
	}
	if len(claims.Items) == 0 {
		return nil, errors.New("the files hold no CamundaClusterClaim")
	}
	reports := make([]*Report, len(claims.Items))
	for i := range claims.Items {
		owner, err := appliedTo(ctx, live, &claims.Items[i])
		if err != nil {
			return nil, err
		}
		if reports[i], err = Claim(ctx, overlay{files, live}, owner); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// admitted returns the objects that a plan may read. They keep the status that a dump of a cluster has.
func admitted(ctx context.Context, objects []*unstructured.Unstructured, namespace string) ([]*unstructured.Unstructured, error) {
	server, err := check.NewEngine(check.Options{})
	if err != nil {
		return nil, err
	}
	var kept []*unstructured.Unstructured
	var refusals []error
	for _, object := range objects {
		kind := object.GroupVersionKind()
		if !slices.Contains([]string{core.GroupVersion.Group, fleet.GroupVersion.Group, plugins.GroupVersion.Group}, kind.Group) {
			kept = append(kept, object)
			continue
		}
		name := terminal.Escape(kind.Kind + " " + object.GetName())
		sent := object.DeepCopy()
		sent.SetResourceVersion("")
		if sent.GetNamespace() == "" {
			sent.SetNamespace(namespace)
		}
		result, err := server.Admit(ctx, engine.Request{Operation: engine.Create, Object: sent, Until: engine.Validation})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, cause := range result.Causes {
			refusals = append(refusals, fmt.Errorf("%w %s: %s", ErrRefused, name, terminal.Escape(cause.Field+": "+cause.Message)))
		}
		if result.Admitted {
			sent.SetNamespace(result.Object.GetNamespace())
			sent.SetName(result.Object.GetName())
			kept = append(kept, sent)
		}
	}
	return kept, errors.Join(refusals...)
}

func builtIns() (client.Reader, error) {
	typed, err := builtin.Objects(crdbuiltin.OperatorVersion, plugins.ServiceAccountReference{})
	if err != nil {
		return nil, err
	}
	objects := make([]*unstructured.Unstructured, len(typed))
	for i, object := range typed {
		objects[i] = &unstructured.Unstructured{}
		if objects[i].Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object); err != nil {
			return nil, err
		}
	}
	return check.NewReader(objects...), nil
}

// appliedTo returns the stored claim with the spec of the given one, or that one if none is stored.
func appliedTo(ctx context.Context, live client.Reader, given *fleet.CamundaClusterClaim) (*fleet.CamundaClusterClaim, error) {
	stored := &fleet.CamundaClusterClaim{}
	if err := live.Get(ctx, client.ObjectKeyFromObject(given), stored); err != nil {
		return given, client.IgnoreNotFound(err)
	}
	if !equality.Semantic.DeepEqual(stored.Spec, given.Spec) {
		stored.Spec = given.Spec
		stored.Generation++
	}
	return stored, nil
}

// overlay reads the objects of top, and those of bottom that top has none of the name of.
type overlay struct{ top, bottom client.Reader }

func (o overlay) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	if err := o.top.Get(ctx, key, into, opts...); !apierrors.IsNotFound(err) {
		return err
	}
	return o.bottom.Get(ctx, key, into, opts...)
}

func (o overlay) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	var items []runtime.Object
	seen := map[client.ObjectKey]bool{}
	for _, reader := range []client.Reader{o.top, o.bottom} {
		list := into.DeepCopyObject().(client.ObjectList)
		if err := reader.List(ctx, list, opts...); err != nil {
			return err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			if key := client.ObjectKeyFromObject(item.(client.Object)); !seen[key] {
				items, seen[key] = append(items, item), true
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return meta.SetList(into, items)
}
