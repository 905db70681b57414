package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"

	"github.com/fleetgate/fleetgate/internal/spelling"
)

var metadataFields = []string{"name", "namespace", "generateName", "labels", "annotations", "finalizers", "ownerReferences"}

// decode reads both objects: the new one strictly, the old one as from storage.
func (w *write) decode(context.Context) []Cause {
	if w.kind.deprecation != "" {
		w.AddWarning("", w.kind.deprecation)
	}
	if w.Operation == UpdateStatus && w.kind.schema != nil && w.kind.subresources.Status == nil {
		return []Cause{{Message: fmt.Sprintf("the server could not find the requested resource: %s has no status subresource", w.kind.Kind)}}
	}
	if w.OldObject != nil {
		if from := w.OldObject.GroupVersionKind().Version; from != w.kind.Version && w.kind.converts {
			w.notRun("the conversion webhook of %s: the old %s object was read as %s", w.kind.Kind, from, w.kind.Version)
		}
		w.old, w.oldMeta, _ = w.kind.decode(w.OldObject, true)
		w.oldMeta.Generation = max(w.oldMeta.Generation, 1)
		w.oldMeta.ResourceVersion = cmp.Or(w.oldMeta.ResourceVersion, "1")
		setMetadata(w.old, w.oldMeta)
	}
	if w.Operation == Delete {
		return nil
	}
	var causes []Cause
	w.object, w.meta, causes = w.kind.decode(w.Object, false)
	return causes
}

// Read returns a copy of object as a read from storage would give it: pruned,
// defaulted and in its namespace. It judges nothing.
func (e *Engine) Read(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	k, err := e.kind(object.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	read, meta, _ := k.decode(object, true)
	setMetadata(read, meta)
	return read, nil
}

// decode returns a pruned and defaulted copy, its metadata, and what a strict request is refused for.
func (k *kind) decode(sent *unstructured.Unstructured, stored bool) (*unstructured.Unstructured, *metav1.ObjectMeta, []Cause) {
	object := sent.DeepCopy()
	object.SetAPIVersion(k.GroupVersion().String())
	meta, _, unknownInMeta, err := objectmeta.GetObjectMetaWithOptions(object.Object,
		objectmeta.ObjectMetaOptions{DropMalformedFields: stored, ReturnUnknownFieldPaths: !stored})
	if err != nil && !stored {
		return nil, nil, []Cause{{Field: "metadata", Message: err.Error()}}
	}
	meta = cmp.Or(meta, &metav1.ObjectMeta{})
	if meta.Namespace = cmp.Or(meta.Namespace, metav1.NamespaceDefault); !k.namespaced {
		meta.Namespace = ""
	}

	var causes []Cause
	for _, path := range unknownInMeta {
		causes = append(causes, unknownField(path, spelling.Closest(strings.TrimPrefix(path, "metadata."), metadataFields)))
	}
	switch {
	case k.schema != nil:
		unknown := k.schema.UnknownFields(nil, object.Object)
		for _, field := range unknown {
			causes = append(causes, unknownField(field.Path, field.Suggestion))
		}
		if len(unknown) > 0 {
			k.schema.Prune(object.Object)
		}
		k.schema.Default(object.Object)
		causes = append(causes, k.decodeEmbedded(object, stored)...)
	case k.GroupVersionKind == crdKind && !stored:
		causes = unknownCRDFields(object)
	case k.GroupVersionKind == namespaceKind:
		metav1.SetMetaDataLabel(meta, corev1.LabelMetadataName, meta.Name)
	}
	slices.SortFunc(causes, func(a, b Cause) int { return cmp.Compare(a.Field, b.Field) })
	return object, meta, causes
}

// decodeEmbedded reads the metadata of each x-kubernetes-embedded-resource.
func (k *kind) decodeEmbedded(object *unstructured.Unstructured, stored bool) []Cause {
	if !k.schema.EmbedsResources() {
		return nil
	}
	err, unknown := objectmeta.CoerceWithOptions(nil, object.Object, k.schema.Structural(), false,
		objectmeta.CoerceOptions{DropInvalidFields: stored, ReturnUnknownFieldPaths: !stored})
	if err != nil {
		return []Cause{{Field: err.Field, Message: err.ErrorBody()}}
	}
	var causes []Cause
	for _, path := range unknown {
		causes = append(causes, unknownField(path, ""))
	}
	return causes
}

func unknownCRDFields(object *unstructured.Unstructured) []Cause {
	data, err := object.MarshalJSON()
	if err != nil {
		return []Cause{{Message: err.Error()}}
	}
	unknown, err := kjson.UnmarshalStrict(data, &apiextensionsv1.CustomResourceDefinition{})
	if err != nil {
		return []Cause{{Message: err.Error()}}
	}
	var causes []Cause
	for _, err := range unknown {
		if field, ok := err.(kjson.FieldError); ok { //nolint:errorlint // the library documents this assertion
			causes = append(causes, unknownField(field.FieldPath(), ""))
		}
	}
	return causes
}

func unknownField(path, suggestion string) Cause {
	return Cause{Field: path, Message: fmt.Sprintf("unknown field %q", path), Suggestion: suggestion}
}

func setMetadata(object *unstructured.Unstructured, meta *metav1.ObjectMeta) {
	// Metadata that was decoded from JSON always converts back.
	_ = objectmeta.SetObjectMeta(object.Object, meta)
}
