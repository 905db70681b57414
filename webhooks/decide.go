package webhooks

import (
	"context"
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/internal/policy"
)

// impactTimeout leaves time to answer before the API server gives up.
const impactTimeout = 6 * time.Second

// A decision sorts the violations of a write into those that refuse it and those that only warn.
type decision struct {
	denials, warnings []policy.Violation
	mode              Enforcement
}

// A write is a create, an update or a delete. The object that it lacks is nil.
type write struct{ object, old client.Object }

func (g *Gate) decideByKind(ctx context.Context, req admission.Request) (decision, error) {
	d := decision{mode: g.options.Enforcement}
	k, ok := kindOf(req)
	if !ok || k.check == nil {
		return d, nil
	}
	w, err := k.decode(req)
	if err != nil {
		return d, err
	}
	if req.Operation != admissionv1.Delete {
		if d, err = g.judge(ctx, k, w); err != nil {
			return d, err
		}
	}
	if len(d.denials) == 0 && k.impact != nil && w.old != nil {
		d.warnings = append(g.impact(ctx, k, w), d.warnings...)
	}
	return d, nil
}

func (g *Gate) judge(ctx context.Context, k kind, w write) (decision, error) {
	d := decision{mode: g.options.Enforcement}
	reader := g.options.Cached
	violations, err := k.check(g, ctx, reader, w)
	if err == nil && g.options.Live != nil && slices.ContainsFunc(violations, dependsOnOthers) {
		// The cache may not have seen an object that was written a moment ago.
		reader = g.options.Live
		violations, err = k.check(g, ctx, reader, w)
	}
	if err != nil || !slices.ContainsFunc(violations, denies) {
		d.warnings = violations
		return d, err
	}

	// A stored object must stay editable after its policy is tightened.
	var known []policy.Violation
	if w.old != nil {
		if known, err = k.check(g, ctx, reader, write{object: w.old}); err != nil {
			return d, err
		}
	}
	if d.mode, err = g.enforcementIn(ctx, w.object.GetNamespace()); err != nil {
		return d, err
	}
	d.sort(violations, known)
	return d, nil
}

func (d *decision) sort(violations, known []policy.Violation) {
	for _, v := range violations {
		if denies(v) && d.mode == Deny && !v.In(known) {
			d.denials = append(d.denials, v)
		} else {
			d.warnings = append(d.warnings, v)
		}
	}
	// "Create it" is bad advice on a name that is refused whether or not it exists.
	d.warnings = slices.DeleteFunc(d.warnings, func(w policy.Violation) bool {
		return !denies(w) && slices.ContainsFunc(d.denials, func(v policy.Violation) bool { return v.Field == w.Field })
	})
}

func denies(v policy.Violation) bool { return v.Reason.Denies() }

func dependsOnOthers(v policy.Violation) bool { return !v.Reason.IsAdvice() }

// impact never fails a write: it is only advice.
func (g *Gate) impact(ctx context.Context, k kind, w write) []policy.Violation {
	ctx, cancel := context.WithTimeout(ctx, impactTimeout)
	defer cancel()
	warnings, err := k.impact(ctx, g.options.Cached, w)
	if err != nil {
		warnings = append(warnings, policy.Violation{Reason: policy.InUse, Message: "not every claim was checked against this change: " + err.Error()})
	}
	return warnings
}

// decode ignores unknown fields, which another operator's CRDs may have.
func (k kind) decode(req admission.Request) (w write, err error) {
	if w.object, err = k.decodeOne(req.Object); err == nil {
		w.old, err = k.decodeOne(req.OldObject)
	}
	return w, err
}

func (k kind) decodeOne(raw runtime.RawExtension) (client.Object, error) {
	if len(raw.Raw) == 0 {
		return nil, nil
	}
	object := k.prototype.DeepCopyObject().(client.Object)
	if err := utiljson.Unmarshal(raw.Raw, object); err != nil {
		return nil, fmt.Errorf("decode %s: %w", k.name(), err)
	}
	return object, nil
}
