package suite

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
)

type clusterSession struct{ cluster *Cluster }

func (s clusterSession) Patience() time.Duration { return s.cluster.Patience }

func (s clusterSession) Close(ctx context.Context) error {
	defer s.cluster.busy.Unlock()
	return s.cluster.removeUnless(context.WithoutCancel(ctx), func(o *createdObject) bool { return o.given != nil })
}

func (s clusterSession) Get(ctx context.Context, like *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	at, err := s.cluster.locate(like)
	if err != nil || like.GetName() == "" {
		return nil, err
	}
	stored, err := at.in(s.cluster.admin).Get(ctx, like.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err == nil && s.cluster.isSpareNamespace(stored) {
		return nil, nil
	}
	return stored, err
}

func (s clusterSession) Write(ctx context.Context, write Write) (Outcome, error) {
	c, id := s.cluster, identify(write.Object)
	at, err := c.locate(write.Object)
	if err != nil {
		return Outcome{}, err
	}
	if write.Verb != Create && !write.DryRun && !c.touch(write.Object) {
		return Outcome{}, fmt.Errorf("%s %w", id, errNotOurs)
	}
	if err := c.useNamespace(ctx, at.namespace); err != nil {
		return Outcome{}, err
	}
	client, err := c.clientFor(ctx, write, at)
	if err != nil {
		return Outcome{}, err
	}
	if write.Verb == Create && id.kind == namespaceKind {
		return c.createNamespace(ctx, at.in(client), write)
	}

	outcome, err := request(ctx, at.in(client), write)
	if apierrors.IsAlreadyExists(err) {
		if stored, _ := s.Get(ctx, write.Object); stored != nil && c.find(stored) == nil {
			return Outcome{}, fmt.Errorf("%s %w", id, errNotOurs)
		}
	}
	if err == nil && write.Verb == Create && !write.DryRun {
		c.created = append(c.created, &createdObject{
			id: identify(outcome.Stored), uid: outcome.Stored.GetUID(), resource: at.in(c.admin), fixture: c.fixture,
		})
	}
	return withRefusal(outcome, err)
}

// touch reports whether an object is ours, and notes that it is about to change.
func (c *Cluster) touch(object *unstructured.Unstructured) bool {
	if state := c.namespaces[object.GetName()]; identify(object).kind == namespaceKind {
		if state == nil || !state.ours {
			return false
		}
		state.holds = nil
		return true
	}
	created := c.find(object)
	if created != nil {
		created.given = nil
	}
	return created != nil
}

func request(ctx context.Context, resource dynamic.ResourceInterface, write Write) (outcome Outcome, err error) {
	// A write that is under way is seen through, or nobody would clean it up.
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	ctx = context.WithValue(context.WithoutCancel(ctx), warningCollector{}, &outcome.Warnings)
	var dryRun, subresources []string
	if write.DryRun {
		dryRun = []string{metav1.DryRunAll}
	}
	if write.Subresource != "" {
		subresources = []string{write.Subresource}
	}
	switch write.Verb {
	case Create:
		outcome.Stored, err = resource.Create(ctx, write.Object, metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict})
	case Update:
		outcome.Stored, err = resource.Update(ctx, write.Object, metav1.UpdateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict}, subresources...)
	case Delete:
		err = resource.Delete(ctx, write.Object.GetName(), metav1.DeleteOptions{
			DryRun: dryRun, PropagationPolicy: write.Propagation, Preconditions: metav1.NewUIDPreconditions(string(write.Object.GetUID())),
		})
	}
	return outcome, err
}

// withRefusal turns the server's verdict into causes, and leaves other errors as they are.
func withRefusal(outcome Outcome, err error) (Outcome, error) {
	var refusal apierrors.APIStatus
	if !errors.As(err, &refusal) {
		return outcome, err
	}
	status := refusal.Status()
	switch status.Code {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
	default:
		if status.Reason != metav1.StatusReasonAlreadyExists {
			return outcome, err
		}
	}
	outcome.Stored = nil
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			outcome.Causes = append(outcome.Causes, newCause(cause.Field, cause.Message))
		}
	}
	if len(outcome.Causes) == 0 {
		outcome.Causes = []Cause{{Message: status.Message}}
	}
	return outcome, nil
}

func newCause(field, message string) Cause {
	// The server prints the path of an object's root as a nil pointer.
	if field == "<nil>" {
		field = ""
	}
	return Cause{Field: field, Message: message}
}

// warningCollector appends a response's warnings to the list in the request's context.
type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ok := ctx.Value(warningCollector{}).(*[]string); ok {
		*warnings = append(*warnings, text)
	}
}
