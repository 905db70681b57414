package plugin

import (
	"context"
	"errors"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/stale"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// releaseInterval is how often a Release that waits is asked again. What it
// waits for may be outside the cluster, where no watch reaches.
const releaseInterval = 10 * time.Second

// server reconciles the requests of one plugin.
type server struct {
	Plugin

	client client.Client
	writer owned.Writer
	// index names the plugin's own field index, on requests and on Grants.
	index string
	stale stale.Versions
}

func (s *server) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	request := &Request{PluginRequest: &plugins.PluginRequest{}, writer: s.writer}
	if err := s.client.Get(ctx, req.NamespacedName, request.PluginRequest); err != nil {
		s.stale.Forget(req.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	switch {
	case request.Spec.Registration != s.Registration || s.stale.Has(request):
		return reconcile.Result{}, nil
	case request.DeletionTimestamp != nil:
		return status.Result(s.release(ctx, request))
	}
	return status.Result(s.serve(ctx, request))
}

func (s *server) serve(ctx context.Context, request *Request) (time.Duration, error) {
	var registration plugins.PluginRegistration
	if err := s.client.Get(ctx, client.ObjectKey{Name: s.Registration}, &registration); err != nil || !isReady(&registration) {
		return 0, client.IgnoreNotFound(err)
	}
	err := s.stale.Write(request, func() error {
		return owned.AddFinalizer(ctx, s.client, request.PluginRequest, plugins.RequestFinalizer)
	})
	if err != nil {
		return 0, client.IgnoreNotFound(err)
	}

	result, err := s.Provision(ctx, request)
	if problem, ok := errors.AsType[*Problem](err); ok {
		result.Outputs = nil
		return result.RequeueAfter, s.report(ctx, request, &result,
			problem.condition(plugins.ConditionOutputsReady), problem.condition(status.Ready))
	}
	if err != nil {
		return 0, s.reportError(ctx, request, err)
	}

	// The outputs stay usable whatever becomes of the Grants.
	ready := status.True(status.Ready, status.Healthy, "The resources are ready")
	grantErr := s.keepGrants(ctx, request, &registration, result.Outputs)
	switch {
	case apierrors.IsConflict(grantErr):
		return 0, grantErr
	case result.NotReady != nil:
		ready = result.NotReady.condition(status.Ready)
	case grantErr != nil:
		ready = asProblem(grantErr).condition(status.Ready)
	}
	if _, final := errors.AsType[*Problem](grantErr); final {
		grantErr = nil
	}
	published := status.True(plugins.ConditionOutputsReady, status.Healthy, "The outputs are published")
	return result.RequeueAfter, errors.Join(s.report(ctx, request, &result, published, ready), grantErr)
}

func (s *server) release(ctx context.Context, request *Request) (time.Duration, error) {
	if !controllerutil.ContainsFinalizer(request, plugins.RequestFinalizer) {
		return 0, nil
	}
	// The cluster goes under either policy, and its permissions with it.
	if err := s.deleteGrants(ctx, request, nil); err != nil {
		return 0, s.reportError(ctx, request, err)
	}
	if s.Release != nil {
		waiting, err := s.Release(ctx, request)
		if err != nil {
			return 0, s.reportError(ctx, request, err)
		}
		if len(waiting) > 0 {
			message := "The request is deleted after these objects are gone: " + strings.Join(waiting, ", ")
			return releaseInterval, s.report(ctx, request, nil, status.False(status.Ready, status.Deleting, message))
		}
	}
	return 0, owned.RemoveFinalizer(ctx, s.client, request.PluginRequest, plugins.RequestFinalizer)
}

// reportError shows err in Ready, and returns it for a retry.
func (s *server) reportError(ctx context.Context, request *Request, err error) error {
	if apierrors.IsConflict(err) || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, s.report(ctx, request, nil, asProblem(err).condition(status.Ready)))
}

// report writes the conditions, and the result if there is one.
func (s *server) report(ctx context.Context, request *Request, result *Result, conditions ...metav1.Condition) error {
	before := request.DeepCopy()
	request.Status.ObservedGeneration = request.Generation
	status.Set(&request.Status.Conditions, request.Generation, conditions...)
	if result != nil {
		result.writeTo(&request.Status)
	}
	return s.stale.Write(request, func() error { return status.Patch(ctx, s.client, before, request.PluginRequest) })
}

func (r *Result) writeTo(s *plugins.RequestStatus) {
	s.Outputs, s.Links, s.Resources, s.PodSelector = r.Outputs, r.Links, r.Resources, nil
	if len(r.PodLabels) > 0 {
		s.PodSelector = &metav1.LabelSelector{MatchLabels: r.PodLabels}
	}

	var summary []plugins.SummaryItem
	for _, item := range r.Summary {
		// The API server would fill it in, and the stored summary would never equal ours.
		if item.Severity == "" {
			item.Severity = plugins.SeverityInfo
		}
		summary = append(summary, item)
	}
	switch {
	case len(summary) == 0:
		s.Summary, s.SummaryTime = nil, nil
	case !equality.Semantic.DeepEqual(summary, s.Summary):
		s.Summary, s.SummaryTime = summary, new(metav1.Now())
	}
}

func asProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	return &Problem{Reason: status.Error, Message: err.Error()}
}

func (p *Problem) condition(conditionType string) metav1.Condition {
	return status.False(conditionType, p.Reason, p.Message)
}
