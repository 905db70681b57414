// Package manifest reads Kubernetes objects from files as kubectl does, and
// remembers where each came from.
//
// Reading has two steps, so that it can stream and use several cores: a
// [Source] is cut into chunks, one per YAML or JSON document, and each [Chunk]
// is parsed into the documents of the objects that it holds.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Limits, past which a document is refused.
const (
	// MaxDocumentBytes bounds a document, which may be a List, with its aliases expanded.
	MaxDocumentBytes = 32 << 20
	// MaxObjectBytes is the API server's limit for one request.
	MaxObjectBytes = 3 << 20
	// MaxDepth bounds the nesting of maps and lists.
	MaxDepth = 200
	// MaxAliasedValues bounds the values that a document's aliases stand for.
	MaxAliasedValues = 100_000
)

// A Document is one object, or the reason why a part of a file gave none.
type Document struct {
	File string
	Line int
	// Object is nil if the document is broken or foreign.
	Object *unstructured.Unstructured
	// Faults say why it is broken, or which keys the object repeats.
	Faults []Fault
	// Foreign marks what a directory holds besides manifests, such as Helm values.
	Foreign bool

	chunk *Chunk
	// prefix is the object's path in the chunk, if that is a List.
	prefix string
}

// A Fault is something wrong with a document's text.
type Fault struct {
	Position
	Field   string
	Message string
}

// Err joins the faults, each with its file and line. It is nil if there are none.
func (d Document) Err() error {
	var errs []error
	for _, fault := range d.Faults {
		errs = append(errs, fmt.Errorf("%s:%d: %s", d.File, fault.Line, fault.Message))
	}
	return errors.Join(errs...)
}

// Documents parses the whole source. It ends with an error if that cannot be read.
func (s Source) Documents() iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for chunk, err := range s.Chunks() {
			if err != nil {
				yield(Document{}, err)
				return
			}
			for _, document := range chunk.Documents() {
				if !yield(document, nil) {
					return
				}
			}
		}
	}
}

// Load returns every object in the files and directories, "-" meaning stdin.
// It fails on the first document with a fault.
func Load(paths []string, stdin io.Reader) ([]*unstructured.Unstructured, error) {
	files, err := Open(paths, stdin)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return Objects(files.Sources...)
}

// Objects returns every object in the sources. It fails on the first document with a fault.
func Objects(sources ...Source) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, source := range sources {
		for document, err := range source.Documents() {
			if err := errors.Join(err, document.Err()); err != nil {
				return nil, err
			}
			if !document.Foreign {
				objects = append(objects, document.Object)
			}
		}
	}
	return objects, nil
}
