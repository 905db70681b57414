package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/utils/ptr"
)

// generatedSuffix stands for the server's five random characters, so that a verdict never varies.
const generatedSuffix = "xxxxx"

// prepare sets what the server sets before it validates.
func (w *write) prepare() {
	switch w.Operation {
	case Create:
		w.prepareCreate()
	case UpdateStatus:
		status, hasStatus := w.object.Object["status"]
		w.object, w.meta = w.old.DeepCopy(), w.oldMeta
		setStatus(w.object, status, hasStatus)
	default:
		w.prepareUpdate()
	}
	setMetadata(w.object, w.meta)
}

func (w *write) prepareCreate() {
	meta := w.meta
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), names.MaxGeneratedNameLength)] + generatedSuffix
	}
	sum := sha256.Sum256([]byte(w.kind.Group + "/" + w.kind.Kind + "/" + meta.Namespace + "/" + meta.Name))
	meta.UID = types.UID(fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16]))
	meta.CreationTimestamp, meta.Generation = metav1.Now(), 1
	meta.ResourceVersion, meta.ManagedFields = "", nil
	meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = nil, nil
	if w.kind.subresources.Status != nil {
		delete(w.object.Object, "status")
	}
}

func (w *write) prepareUpdate() {
	meta, old := w.meta, w.oldMeta
	// An old manifest, unlike a stored object, has no UID to compare with.
	old.UID = cmp.Or(old.UID, meta.UID)
	meta.UID = cmp.Or(meta.UID, old.UID)
	meta.ResourceVersion, meta.Generation, meta.CreationTimestamp = old.ResourceVersion, old.Generation, old.CreationTimestamp
	meta.ManagedFields = old.ManagedFields
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
	if w.kind.subresources.Status != nil {
		status, hasStatus := w.old.Object["status"]
		setStatus(w.object, status, hasStatus)
	}
	if !equality.Semantic.DeepEqual(withoutMetadata(w.object), withoutMetadata(w.old)) {
		meta.Generation++
	}
}

func setStatus(object *unstructured.Unstructured, status any, present bool) {
	if object.Object["status"] = status; !present {
		delete(object.Object, "status")
	}
}

func withoutMetadata(object *unstructured.Unstructured) map[string]any {
	fields := maps.Clone(object.Object)
	delete(fields, "metadata")
	return fields
}

// stored returns what a read would give after the admitted write.
func (w *write) stored() *unstructured.Unstructured {
	if w.Operation == Delete {
		if len(w.oldMeta.Finalizers) == 0 {
			return nil
		}
		if w.oldMeta.DeletionTimestamp == nil {
			w.oldMeta.DeletionTimestamp, w.oldMeta.DeletionGracePeriodSeconds = ptr.To(metav1.Now()), ptr.To[int64](0)
			w.oldMeta.Generation++
			setMetadata(w.old, w.oldMeta)
		}
		return w.old
	}
	if w.meta.DeletionTimestamp != nil && len(w.meta.Finalizers) == 0 {
		return nil
	}
	// A read defaults again, which brings back the default of a dropped status.
	if _, hasStatus := w.object.Object["status"]; !hasStatus && w.kind.subresources.Status != nil {
		defaults := map[string]any{}
		w.kind.schema.Default(defaults)
		status, hasDefault := defaults["status"]
		setStatus(w.object, status, hasDefault)
	}
	return w.object
}
