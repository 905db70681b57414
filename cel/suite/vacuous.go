package suite

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// vacuous says why an admitted step would pass whatever the rules are.
func (p *playback) vacuous(s step, stored *unstructured.Unstructured) error {
	if len(s.want.stored) > 0 {
		return p.unknownInStored(s.want.stored, stored)
	}
	_, hasStatus := s.mergePatch["status"]
	switch {
	case s.jsonPatch != nil || len(s.mergePatch) == 0:
	case s.subresource == "" && hasStatus && len(s.mergePatch) == 1 && len(lacks("", stored.Object, s.mergePatch)) > 0:
		return errors.New("the patch has only status, which this write drops; use the verb status, or expect the drop with stored")
	case s.subresource == "status" && !hasStatus && len(lacks("", stored.Object, s.mergePatch)) > 0:
		return errors.New("the patch has no status, and a status write drops the rest; use the verb update, or expect the drop with stored")
	}
	return nil
}

// unknownInStored finds a misspelt field, which is always absent. Only a session in process knows the schema.
func (p *playback) unknownInStored(want map[string]any, stored *unstructured.Unstructured) error {
	session, inProcess := p.session.(*memorySession)
	if !inProcess {
		return nil
	}
	if rules, err := session.engine.Schema(stored.GroupVersionKind()); err == nil {
		if unknown := rules.UnknownFields(nil, want); len(unknown) > 0 {
			return fmt.Errorf("stored: %s has no field %s", stored.GetKind(), unknown[0].Path)
		}
	}
	return nil
}
