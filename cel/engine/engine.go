// Package engine gives the Kubernetes API server's answer to a write, in
// process and for any CRDs. It takes the server's steps in the server's order,
// on the server's libraries, and stops after the first stage that refuses:
//
//  1. strict decoding, pruning and defaulting;
//  2. metadata, schema, list types and CEL rules, with ratcheting;
//  3. ValidatingAdmissionPolicies;
//  4. validating webhooks, called as Go handlers.
//
// It stores nothing. The caller passes the old object and what else exists.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/warning"
)

// ErrUnknownKind is returned for a kind that is neither built in nor defined by a CRD.
var ErrUnknownKind = errors.New("no CRD defines the kind")

// An Engine is safe for concurrent use. It compiles each schema and policy
// once, when a request first needs it.
type Engine struct {
	kinds    map[runtimeschema.GroupKind]func() (*definition, error)
	policies []*policy
	webhooks []*webhook
}

// New returns an engine that enforces config, which must not be changed afterwards.
func New(config Config) (*Engine, error) {
	e := &Engine{kinds: newKinds(config)}
	var err error
	if e.policies, err = newPolicies(config); err != nil {
		return nil, err
	}
	for _, hook := range config.Webhooks {
		w, err := newWebhook(hook)
		if err != nil {
			return nil, fmt.Errorf("webhook %s: %w", hook.Config.Name, err)
		}
		e.webhooks = append(e.webhooks, w)
	}
	return e, nil
}

// Admit judges one write. A refusal is a result; an error means that there is no verdict.
func (e *Engine) Admit(ctx context.Context, request Request) (Result, error) {
	subject, err := request.subject()
	if err != nil {
		return Result{}, err
	}
	k, err := e.kind(subject.GroupVersionKind())
	var unserved *unservedError
	if errors.As(err, &unserved) {
		return Result{Stage: Decoding, Causes: []Cause{{Field: "apiVersion", Message: unserved.Error()}}}, nil
	}
	if err != nil {
		return Result{}, err
	}

	if request.Cluster == nil {
		request.Cluster = NewStore()
	}
	w := &write{Request: request, engine: e, kind: k, result: Result{Schemaless: !k.checked()}}
	ctx = warning.WithWarningRecorder(ctx, w)
	for _, step := range []struct {
		stage Stage
		run   func(context.Context) []Cause
	}{{Decoding, w.decode}, {Validation, w.validate}, {Policies, w.runPolicies}, {Webhooks, w.callWebhooks}} {
		if w.result.Causes = step.run(ctx); len(w.result.Causes) > 0 {
			w.result.Stage = step.stage
			break
		}
		if step.stage == request.Until {
			break
		}
	}
	// An interrupted rule looks like a failed one.
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return w.finish(), nil
}

// A write is one request on its way through the stages.
type write struct {
	Request
	engine *Engine
	kind   *kind
	// object and old are the decoded copies. Either is nil if the operation has none.
	object, old *unstructured.Unstructured
	// meta and oldMeta are their metadata, typed.
	meta, oldMeta *metav1.ObjectMeta
	result        Result
}

// AddWarning lets the server's libraries warn through the context.
func (w *write) AddWarning(_, text string) {
	if !slices.Contains(w.result.Warnings, text) {
		w.result.Warnings = append(w.result.Warnings, text)
	}
}

func (w *write) notRun(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(w.result.NotRun, text) {
		w.result.NotRun = append(w.result.NotRun, text)
	}
}

func (w *write) subject() *unstructured.Unstructured { return cmp.Or(w.object, w.old) }

func (w *write) finish() Result {
	w.result.Causes = slices.Compact(w.result.Causes)
	if w.result.Admitted = len(w.result.Causes) == 0; w.result.Admitted {
		w.result.Object = w.stored()
	}
	return w.result
}
