package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
)

// Why something was not run.
const (
	notAManifest    = "files that are not manifests"
	removedOutside  = "the removal of objects from files outside the paths: give the directory that held them"
	notInCluster    = "the removal of objects that the cluster does not hold"
	noOldObject     = "transition rules: there is no old object; give --old, --base or --cluster"
	unknownBuckets  = "one owner for each bucket, against reservations outside the inputs: give --context or --cluster"
	unreadPolicies  = "the cluster's own admission policies: you may not list them"
	stageOfReading  = "reading"
	stageOfOrdering = "ordering"
)

// admit judges one write at a stage, and returns the other inputs that this depended on.
func (s stage) admit(ctx context.Context, k key, request engine.Request) (engine.Result, []*entry, error) {
	v := &view{ctx: ctx, world: s.world, self: k, subject: cmp.Or(request.Object, request.OldObject), old: request.OldObject}
	request.Cluster = v
	result, err := s.engine.Admit(ctx, request)
	return result, v.changes, cmp.Or(v.err, err)
}

func (r *run) judge(ctx context.Context, d manifest.Document) (outcome, error) {
	o := outcome{document: d}
	if d.Object != nil {
		o.key = r.place(d.Object)
	}
	f := newFinding(d)
	err := r.fill(ctx, f, o.key)
	o.Result = f.Result
	return o, err
}

func (r *run) fill(ctx context.Context, f *finding, k key) error {
	if f.document.Foreign {
		f.skip(notAManifest)
		return nil
	}
	for _, fault := range f.document.Faults {
		f.addAt(fault.Position, report.Error, stageOfReading, fault.Field, fault.Message)
	}
	object := f.document.Object
	if object == nil {
		return nil
	}
	old, err := r.oldOf(ctx, k, object)
	if err != nil {
		return err
	}
	request := r.write(object, old)
	if r.Status {
		if _, err := r.after.engine.Schema(object.GroupVersionKind()); old == nil && err == nil {
			f.Operation = string(engine.UpdateStatus)
			f.add(report.Error, stageOfReading, "", "not found: a status write needs the stored object, and there is no old one of this name")
			return nil
		}
	}
	if len(f.document.Faults) > 0 {
		request.Until = engine.Decoding
	}

	result, changes, err := r.after.admit(ctx, k, request)
	if err != nil {
		return r.withoutVerdict(f, err)
	}
	f.take(request.Operation, result)
	if f.Verdict == report.Skipped {
		return nil
	}
	f.NotRun = append(f.NotRun, r.omissions...)
	if old == nil && r.Base == nil && r.Cluster == nil && k.kind != crdKind && !result.Schemaless {
		f.NotRun = append(f.NotRun, noOldObject)
	}
	if k.kind == reservationKind && r.Cluster == nil && len(r.Context) == 0 {
		f.NotRun = append(f.NotRun, unknownBuckets)
	}
	if r.Cluster != nil && old == nil && k.namespace != "" {
		if err := r.warnOfNamespace(ctx, f, k.namespace); err != nil {
			return err
		}
	}
	if f.Verdict == report.Admitted && r.knowsCluster() && (len(changes) > 0 || r.before.engine != r.after.engine) {
		return r.warnOfOrder(ctx, f, k, request, changes)
	}
	return nil
}

// warnOfNamespace does not refuse, since Helm and Argo CD can create a namespace that no manifest has.
func (r *run) warnOfNamespace(ctx context.Context, f *finding, name string) error {
	found, err := r.after.world.get(ctx, key{kind: namespaceKind, name: name})
	if err == nil && found.object() == nil {
		f.add(report.Warning, stageOfOrdering, "metadata.namespace",
			fmt.Sprintf("neither the cluster nor the inputs have the namespace %q; the server refuses the object until it exists", name))
	}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// warnOfOrder judges an admitted write again, as a dry run of the whole commit would.
func (r *run) warnOfOrder(ctx context.Context, f *finding, k key, request engine.Request, changes []*entry) error {
	result, _, err := r.before.admit(ctx, k, request)
	if errors.Is(err, engine.ErrUnknownKind) || errors.Is(err, errRefusedCRD) {
		// GitOps tools do apply a new CRD before its objects.
		return nil
	}
	if err != nil || result.Admitted {
		return err
	}
	var others []string
	for _, e := range changes {
		others = append(others, fmt.Sprintf("%s (%s:%d)", e.key, e.file, e.line))
	}
	if r.before.engine != r.after.engine && result.Stage != engine.Webhooks {
		others = append(others, "a CRD or admission policy among the inputs")
	}
	cause := result.Causes[0]
	f.add(report.Warning, stageOfOrdering, cause.Field, fmt.Sprintf(
		"admitted only after the change to %s is applied, so a GitOps dry run of both would stall; merge that change first. Until then: %s",
		strings.Join(others, " or "), cause.Message))
	return nil
}

// judgeRepeat takes a second manifest of one object for what it would be: an update of the first.
func (r *run) judgeRepeat(ctx context.Context, o *outcome) error {
	last, err := r.inputs.get(ctx, o.key)
	if last == nil || last.first == last {
		return err
	}
	f, first := &finding{Result: o.Result, document: o.document}, last.first
	defer func() { o.Result = f.Result }()
	f.add(report.Warning, stageOfOrdering, "metadata.name", fmt.Sprintf("%s:%d defines this object too; whichever is applied last replaces the other", first.file, first.line))
	if f.Verdict == report.Refused || first.object() == nil {
		return nil
	}
	request := r.write(o.document.Object, first.object())
	request.Until = engine.Validation
	result, err := r.after.engine.Admit(ctx, request)
	for _, cause := range slices.DeleteFunc(result.Causes, func(c engine.Cause) bool { return c.Field == "metadata.uid" }) {
		f.add(report.Error, string(result.Stage), cause.Field, fmt.Sprintf("as an update of %s:%d: %s", first.file, first.line, cause.Message))
	}
	return err
}

func (r *run) judgeRemoval(ctx context.Context, d manifest.Document, k key, old *unstructured.Unstructured) (report.Result, error) {
	f := newFinding(d)
	f.Operation = string(engine.Delete)
	if r.Cluster != nil {
		// An annotation that guards or frees the object may be in the cluster alone.
		var err error
		if old, err = r.oldOf(ctx, k, d.Object); err != nil {
			return f.Result, err
		}
		if old == nil {
			f.skip(notInCluster)
			return f.Result, nil
		}
	}
	result, _, err := stage{r.readerOf(old), r.after.world}.admit(ctx, k, engine.Request{Operation: engine.Delete, OldObject: old})
	switch {
	case errors.Is(err, engine.ErrUnknownKind), errors.Is(err, errRefusedCRD), err == nil && result.Stage == engine.Decoding:
		// Removing a manifest that no cluster took is no mistake.
		f.skip("the removal of " + k.kind.String() + ": its CRD or version is not known")
	case err != nil:
		return f.Result, err
	default:
		f.take(engine.Delete, result)
	}
	return f.Result, nil
}
