package conformance_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func mergePatch(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }

func patch(t *testing.T, object client.Object, text string) error {
	return cluster.Client.Patch(context.WithoutCancel(t.Context()), object, mergePatch(text))
}

func patchStatus(t *testing.T, object client.Object, status string) error {
	return cluster.Client.Status().Patch(t.Context(), object, mergePatch(`{"status": `+status+`}`))
}

// assertRefusedAt holds for an Invalid answer that has a cause with that text at that field.
func assertRefusedAt(t assert.TestingT, err error, field, text string) {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !assert.True(t, ok && apierrors.IsInvalid(err), "want an Invalid answer, got %v", err) {
		return
	}
	var messages string
	for _, cause := range status.ErrStatus.Details.Causes {
		if cause.Field == field {
			messages += cause.Message + "\n"
		}
	}
	assert.Contains(t, messages, text, "at %s in: %v", field, err)
}

func assertForbidden(t *testing.T, err error, text string) {
	t.Helper()
	require.ErrorContains(t, err, text)
	assert.True(t, apierrors.IsForbidden(err), "want 403, got %v", err)
}

func assertGone(t *testing.T, object client.Object) {
	t.Helper()
	err := cluster.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object)
	assert.True(t, apierrors.IsNotFound(err), "%s is still there: %v", object.GetName(), err)
}
