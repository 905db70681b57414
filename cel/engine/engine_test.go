package engine_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/cel/engine"
)

var volumeKind = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Volume"}

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	if text == "" {
		return nil
	}
	o := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &o.Object))
	if o.GetKind() == "" {
		o.SetKind(volumeKind.Kind)
	}
	if o.GetAPIVersion() == "" {
		o.SetAPIVersion(volumeKind.GroupVersion().String())
	}
	if o.Object["metadata"] == nil {
		o.SetName("a")
	}
	return o
}

func install(t *testing.T) (engine.Config, *engine.Store) {
	t.Helper()
	data, err := os.ReadFile("testdata/cluster.yaml")
	require.NoError(t, err)
	config, store := engine.Config{Webhooks: []engine.Webhook{classWebhook()}}, engine.NewStore()
	for text := range strings.SplitSeq(string(data), "---\n") {
		o := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(text), &o.Object))
		used, err := config.Add(o)
		require.NoError(t, err)
		if !used {
			store.Put(o)
		}
	}
	return config, store
}

func classWebhook() engine.Webhook {
	return engine.Webhook{
		Config: admissionv1.ValidatingWebhook{
			Name: "class.example.com",
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{"example.com"}, APIVersions: []string{"*"}, Resources: []string{"volumes"}},
			}},
			MatchConditions: []admissionv1.MatchCondition{{Name: "special", Expression: "object.spec.class != 'standard'"}},
		},
		Handler: admission.HandlerFunc(func(ctx context.Context, _ admission.Request) admission.Response {
			return admission.Denied(fmt.Sprint(len(engine.ClusterFrom(ctx).List(schema.GroupKind{Kind: "Namespace"}, "")), " namespaces"))
		}),
	}
}

func rights(decision authorizer.Decision) authorizer.AuthorizerFunc {
	return func(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
		return decision, "", nil
	}
}

func TestAdmit(t *testing.T) {
	config, store := install(t)
	e, err := engine.New(config)
	require.NoError(t, err)

	const (
		one      = "spec: {size: 1}"
		erasable = "metadata: {name: a, labels: {erase: now}}, " + one
		free     = "metadata: {name: a, namespace: free}, "
	)
	for name, tc := range map[string]struct {
		engine.Request
		object, old              string
		refused, warning, notRun string
	}{
		"valid":                       {object: one},
		"misspelt field":              {object: "spec: {size: 1, clss: x}", refused: `decoding [{spec.clss unknown field "spec.clss" class}]`},
		"misspelt metadata":           {object: "metadata: {name: a, lables: {}}, " + one, refused: `unknown field "metadata.lables" labels`},
		"malformed metadata":          {object: "metadata: {name: a, labels: {a: 1}}, " + one, refused: "decoding [{metadata json: cannot unmarshal number"},
		"owner without a UID":         {object: "metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: K, name: o}]}, " + one, refused: "validation [{metadata.ownerReferences.uid Invalid value"},
		"generated name":              {object: "metadata: {generateName: a-}, " + one},
		"no name":                     {object: "metadata: {}, " + one, refused: "metadata.name Required value: name or generateName is required"},
		"null is dropped":             {object: "spec: {size: 1, class: null}"},
		"schema":                      {object: "spec: {size: 101}", refused: "validation [{spec.size Invalid value: 101"},
		"unserved version":            {object: "apiVersion: example.com/v2", refused: "served: v1, v1beta1"},
		"deprecated version":          {object: "apiVersion: example.com/v1beta1, " + one, warning: "is deprecated"},
		"bare finalizer":              {object: "metadata: {name: a, finalizers: [x]}, " + one, warning: "domain-qualified"},
		"status is dropped on create": {object: one + ", status: {phase: Lost}"},
		"grows":                       {object: "spec: {size: 2}", old: one},
		"shrinks":                     {object: "spec: {size: 0}", old: one, refused: "a volume cannot shrink"},
		"ratchets":                    {object: "spec: {size: 101, class: b}", old: "spec: {size: 101}"},
		"status write ignores spec":   {Request: engine.Request{Operation: engine.UpdateStatus}, object: "spec: {size: 0}", old: one},
		"status write":                {Request: engine.Request{Operation: engine.UpdateStatus}, object: "status: {phase: Lost}", old: one, refused: "status.phase Unsupported value"},

		"delete, whoever calls":    {old: one, refused: "policies [{ ValidatingAdmissionPolicy 'keep' with binding 'keep' denied request: it is kept"},
		"delete of a built-in":     {old: "apiVersion: v1, kind: Namespace", refused: "it is kept"},
		"delete, other version":    {old: "apiVersion: example.com/v1beta1", refused: "it is kept", warning: "is deprecated"},
		"delete, unknown caller":   {old: erasable, notRun: "policy keep"},
		"delete with the right":    {Request: engine.Request{Authorizer: rights(authorizer.DecisionAllow)}, old: erasable},
		"delete without the right": {Request: engine.Request{Authorizer: rights(authorizer.DecisionDeny)}, old: erasable, refused: "it is kept"},
		"within the parameters":    {object: free + one, notRun: "policy quota"},
		"past the parameters":      {object: free + "spec: {size: 6}", refused: "too big for free", notRun: "policy quota"},
		"unknown namespace":        {object: "metadata: {name: a, namespace: other}, " + one, notRun: "policy quota with the labels of its namespace"},
		"name of a Namespace":      {object: "apiVersion: v1, kind: Namespace, metadata: {name: a.b}", refused: "metadata.name Invalid value"},
		"nameless built-in":        {object: "apiVersion: v1, kind: Secret, metadata: {}", refused: "metadata.name Required value"},
		"no parameters":            {object: "metadata: {name: a, namespace: bare}, " + one, refused: "no params found"},
		"known user":               {Request: engine.Request{User: &user.DefaultInfo{Name: "guest"}}, object: free + one, refused: "not for guests"},
		"webhook":                  {object: "spec: {size: 1, class: fast}", refused: `webhooks [{ admission webhook "class.example.com" denied the request: 3 namespaces`},
	} {
		t.Run(name, func(t *testing.T) {
			request := tc.Request
			request.Object, request.OldObject, request.Cluster = object(t, tc.object), object(t, tc.old), store
			switch {
			case request.Operation != "":
			case tc.old == "":
				request.Operation = engine.Create
			case tc.object == "":
				request.Operation = engine.Delete
			default:
				request.Operation = engine.Update
			}
			result, err := e.Admit(t.Context(), request)
			require.NoError(t, err)
			assert.Equal(t, tc.refused == "", result.Admitted, result.Causes)
			assert.Contains(t, fmt.Sprintf("%s %v", result.Stage, result.Causes), tc.refused)
			assertOnly(t, tc.warning, result.Warnings)
			assertOnly(t, tc.notRun, result.NotRun)
			assert.Equal(t, object(t, tc.object), request.Object, "the request must not be changed")
		})
	}
}

func assertOnly(t *testing.T, want string, got []string) {
	t.Helper()
	if want == "" {
		assert.Empty(t, got)
	} else if assert.Len(t, got, 1) {
		assert.Contains(t, got[0], want)
	}
}

func TestStoredObject(t *testing.T) {
	config, _ := install(t)
	e, err := engine.New(config)
	require.NoError(t, err)

	created, err := e.Admit(t.Context(), engine.Request{Operation: engine.Create, Object: object(t, "spec: {size: 1}, status: {phase: Bound}")})
	require.NoError(t, err)
	assert.Equal(t, "default", created.Object.GetNamespace())
	assert.Equal(t, map[string]any{"size": int64(1), "class": "standard"}, created.Object.Object["spec"])
	assert.Equal(t, map[string]any{"phase": "Pending"}, created.Object.Object["status"])

	updated, err := e.Admit(t.Context(), engine.Request{Operation: engine.Update, Object: object(t, "spec: {size: 2}"), OldObject: created.Object})
	require.NoError(t, err)
	assert.EqualValues(t, 2, updated.Object.GetGeneration())
	assert.Equal(t, created.Object.GetUID(), updated.Object.GetUID())
}

func TestRulesCanBeObservedAndReplaced(t *testing.T) {
	config, _ := install(t)
	e, err := engine.New(config)
	require.NoError(t, err)
	rules, err := e.Rules()
	require.NoError(t, err)
	assert.Len(t, rules, 5)

	old := object(t, "spec: {size: 2}")
	for id, request := range map[engine.RuleID]engine.Request{
		{Kind: volumeKind, Path: "spec.size"}: {Operation: engine.Update, Object: object(t, "spec: {size: 1}"), OldObject: old},
		{Policy: "keep"}:                      {Operation: engine.Delete, OldObject: old},
	} {
		outcome := func(e *engine.Engine) engine.Outcome {
			seen := map[engine.RuleID]engine.Outcome{}
			request.Observe = func(id engine.RuleID, outcome engine.Outcome) { seen[id] = outcome }
			result, err := e.Admit(t.Context(), request)
			require.NoError(t, err)
			assert.Equal(t, seen[id] == engine.Passed, result.Admitted)
			return seen[id]
		}
		for expression, want := range map[string]engine.Outcome{"true": engine.Passed, "1 / 0 == 1": engine.Errored} {
			changed, err := e.WithRule(id, expression)
			require.NoError(t, err)
			assert.Equal(t, want, outcome(changed))
		}
		assert.Equal(t, engine.Refused, outcome(e))
		_, err := e.WithRule(id, "nonsense")
		assert.ErrorContains(t, err, "undeclared reference")
	}
}

func TestNoVerdict(t *testing.T) {
	config, _ := install(t)
	config.CRDs[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Type = ""
	e, err := engine.New(config)
	require.NoError(t, err)

	_, err = e.Admit(t.Context(), engine.Request{Operation: engine.Create, Object: object(t, "kind: Other")})
	require.ErrorIs(t, err, engine.ErrUnknownKind)
	_, err = e.Admit(t.Context(), engine.Request{Operation: engine.Create, Object: object(t, "spec: {}")})
	require.ErrorContains(t, err, "CRD volumes.example.com is invalid")
	_, err = e.Admit(t.Context(), engine.Request{Operation: engine.Update, Object: object(t, "spec: {}")})
	require.ErrorContains(t, err, "an update both")
}

func TestPolicyPartsCanBeReplaced(t *testing.T) {
	config, _ := install(t)
	e, err := engine.New(config)
	require.NoError(t, err)
	parts := e.PolicyParts()
	require.Len(t, parts, 1)

	changed, err := e.WithRule(parts[0].ID, "true")
	require.NoError(t, err)
	result, err := changed.Admit(t.Context(), engine.Request{
		Operation: engine.Delete, OldObject: object(t, "metadata: {name: a, labels: {erase: now}}"), Authorizer: rights(authorizer.DecisionDeny),
	})
	require.NoError(t, err)
	assert.True(t, result.Admitted)

	_, err = e.WithRule(parts[0].ID, "nonsense")
	require.ErrorContains(t, err, "undeclared reference")
	_, err = e.WithRule(engine.RuleID{Policy: "keep", Part: engine.MatchConditions}, "true")
	require.ErrorContains(t, err, "has no matchConditions[0]")
}
