package webhooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/crds"
	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// brokenReader answers every read with the result of a function.
type brokenReader func() error

func (r brokenReader) Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error {
	return r()
}

func (r brokenReader) List(context.Context, client.ObjectList, ...client.ListOption) error {
	return r()
}

// allowing holds a namespace whose Environment allows one preset.
func allowing(t *testing.T, preset string) client.Reader {
	scheme := runtime.NewScheme()
	require.NoError(t, errors.Join(corev1.AddToScheme(scheme), crds.AddToScheme(scheme)))
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: map[string]string{fleet.LabelEnvironment: "production"}}},
		&fleet.Environment{ObjectMeta: metav1.ObjectMeta{Name: "production"}, Spec: fleet.EnvironmentSpec{Presets: fleet.Presets{CamundaCluster: []string{preset}}}},
		&core.CamundaClusterPreset{ObjectMeta: metav1.ObjectMeta{Name: preset}},
	).Build()
}

func claimOf(preset core.Ref) *fleet.CamundaClusterClaim {
	return &fleet.CamundaClusterClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "orders"}, Spec: fleet.ClaimSpec{PresetRef: preset}}
}

func create(t *testing.T, options Options, hook, group string, object client.Object) admission.Response {
	raw, err := json.Marshal(object)
	require.NoError(t, err)
	req := admission.Request{AdmissionRequest: admissionv1.AdmissionRequest{
		Operation: admissionv1.Create,
		Kind:      metav1.GroupVersionKind{Group: group, Kind: kindName(object)},
		Namespace: object.GetNamespace(),
		Name:      object.GetName(),
		Object:    runtime.RawExtension{Raw: raw},
	}}
	req.UserInfo.Username = "tenant"
	return New(options).Handlers()["/validate/"+hook].Handle(t.Context(), req)
}

func createClaim(t *testing.T, options Options, preset core.Ref) admission.Response {
	return create(t, options, "deny", fleet.GroupVersion.Group, claimOf(preset))
}

func TestAdmittingAClaimReadsOnlyTheCache(t *testing.T) {
	live := brokenReader(func() error { return errors.New("a live read") })
	assert.True(t, createClaim(t, Options{Cached: allowing(t, "small"), Live: live}, "small").Allowed)
}

func TestADenialFromTheCacheIsConfirmedLive(t *testing.T) {
	options := Options{Cached: allowing(t, "small"), Live: allowing(t, "medium")}
	assert.True(t, createClaim(t, options, "medium").Allowed)
	assert.Contains(t, createClaim(t, options, "large").Result.Message, "allowed: medium")
}

func TestARefusedFieldGetsNoOtherAdvice(t *testing.T) {
	options := Options{Cached: allowing(t, "small")}
	assert.NotContains(t, fmt.Sprint(createClaim(t, options, "smal").Warnings), "spec.presetRef")

	options.Enforcement = Warn
	assert.Contains(t, fmt.Sprint(createClaim(t, options, "smal").Warnings), "spec.presetRef: InvalidReference")
}

func TestAFailureIsNeverAVerdict(t *testing.T) {
	for name, tc := range map[string]struct {
		read   brokenReader
		panics float64
	}{
		"a failed read": {func() error { return errors.New("the cache has not started") }, 0},
		"a panic":       {func() error { panic("a bug") }, 3},
	} {
		t.Run(name, func(t *testing.T) {
			options, before := Options{Cached: tc.read}, testutil.ToFloat64(panics)

			claim := createClaim(t, options, "small")
			assert.False(t, claim.Allowed)
			assert.EqualValues(t, http.StatusInternalServerError, claim.Result.Code)

			reservation := create(t, options, "reservation-owner", celld.GroupVersion.Group, &celld.CelldStorageReservation{ObjectMeta: metav1.ObjectMeta{Name: "r"}})
			assert.False(t, reservation.Allowed)
			assert.EqualValues(t, http.StatusForbidden, reservation.Result.Code, "its creator retries only a 403")

			cluster := create(t, options, "warn", core.GroupVersion.Group, &core.CamundaCluster{Spec: core.ClusterSpec{PresetRef: "small"}})
			assert.True(t, cluster.Allowed)
			require.Len(t, cluster.Warnings, 1)
			assert.Contains(t, cluster.Warnings[0], "could not check this write")

			assert.Equal(t, tc.panics, testutil.ToFloat64(panics)-before)
		})
	}
}

func TestADenialIsCountedAndLoggedInOneLine(t *testing.T) {
	var lines []string
	log := funcr.NewJSON(func(line string) { lines = append(lines, line) }, funcr.Options{})
	denied := decisions.WithLabelValues("CamundaClusterClaim", verdictDenied, string(policy.NotAllowed), string(Deny))
	before := testutil.ToFloat64(denied)

	createClaim(t, Options{Cached: allowing(t, "small"), Log: log}, "small")
	createClaim(t, Options{Cached: allowing(t, "small"), Log: log}, "huge\nforged line")

	require.Len(t, lines, 1)
	assert.NotContains(t, lines[0], "\n")
	assert.Contains(t, lines[0], `"user":"tenant"`)
	assert.Contains(t, lines[0], `"namespace":"shop","name":"orders"`)
	assert.Equal(t, before+1, testutil.ToFloat64(denied))
}

func violations(n int, message string) []policy.Violation {
	all := make([]policy.Violation, n)
	for i := range all {
		all[i] = policy.Violation{Reason: policy.NotAllowed, Field: fmt.Sprintf("spec.plugins[%d]", i/2), Message: message}
	}
	return all
}

func TestWarningsFitWhatTheServerPassesOn(t *testing.T) {
	assert.Contains(t, warningTexts(violations(15, "last"))[14], "last")

	texts := warningTexts(violations(16, "a\nb "+strings.Repeat("é", 300)))
	require.Len(t, texts, 15)
	assert.Equal(t, "and 2 more warnings", texts[14])
	assert.LessOrEqual(t, len(texts[0]), 256)
	assert.True(t, utf8.ValidString(texts[0]))
	assert.NotContains(t, texts[0], "\n")
}

func TestADenialHasOneCauseForEachField(t *testing.T) {
	errs := causes(violations(103, "wrong"))
	require.Len(t, errs, 50)
	assert.Equal(t, "NotAllowed: wrong. NotAllowed: wrong", errs[0].Detail)
	assert.Contains(t, errs[49].Detail, "And 3 more problems")
}

// Anything else would keep a cluster from starting the pods that bring the webhook back.
func TestWebhooksMatchOnlyOurOwnResources(t *testing.T) {
	definitions, err := crds.Definitions()
	require.NoError(t, err)
	var ours []string
	for _, crd := range definitions {
		ours = append(ours, crd.Name)
	}
	for _, webhook := range Configuration().Webhooks {
		assert.Contains(t, []registrationv1.SideEffectClass{registrationv1.SideEffectClassNone, registrationv1.SideEffectClassNoneOnDryRun}, *webhook.SideEffects)
		for _, rule := range webhook.Rules {
			require.Len(t, rule.APIGroups, 1)
			for _, resource := range rule.Resources {
				assert.Contains(t, ours, strings.TrimSuffix(resource, "/status")+"."+rule.APIGroups[0])
			}
		}
	}
}
