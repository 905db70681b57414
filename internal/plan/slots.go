package plan

import (
	"encoding/json"
	"fmt"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// FieldManager owns the fields that a claim sets on its requests and its cluster.
const FieldManager = "camunda-operator-claims"

// A Slot is the field of a cluster that one output fills.
type Slot struct {
	Output string
	// Path leads from the spec to the field.
	Path []string

	// Each slot has one of these.
	text        func(*core.ClusterSpec) *string
	annotations func(*core.ClusterSpec) *core.ServiceAccount
}

// Slots are those that a cluster has.
var Slots = map[plugins.Slot]Slot{
	plugins.SlotWorkloadIdentity: {
		Output: "serviceAccountAnnotations", Path: []string{"serviceAccount", "annotations"},
		annotations: func(s *core.ClusterSpec) *core.ServiceAccount { return made(&s.ServiceAccount) },
	},
	plugins.SlotConnectorsIdentity: {
		Output: "serviceAccountAnnotations", Path: []string{"connectors", "serviceAccount", "annotations"},
		annotations: func(s *core.ClusterSpec) *core.ServiceAccount { return made(&s.Connectors.ServiceAccount) },
	},
	plugins.SlotVolumeEncryption: {
		Output: "storageClassName", Path: []string{"zeebe", "storageClassName"},
		text: func(s *core.ClusterSpec) *string { return made(&s.Zeebe.StorageClassName) },
	},
	plugins.SlotBackupStorage: {
		Output: "objectStorageConfig", Path: []string{"backupStorageRef"},
		text: func(s *core.ClusterSpec) *string { return &s.BackupStorageRef },
	},
	plugins.SlotSecondaryStorage: {
		Output: "secondaryStorageConfig", Path: []string{"storageRef"},
		text: func(s *core.ClusterSpec) *string { return &s.StorageRef },
	},
	plugins.SlotExternalAccess: {
		Output: "externalUrl", Path: []string{"externalUrl"},
		text: func(s *core.ClusterSpec) *string { return &s.ExternalURL },
	},
}

// made returns the value of an optional field, which it creates if it is unset.
func made[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}

func (s Slot) fill(spec *core.ClusterSpec, value string) error {
	if s.text != nil {
		*s.text(spec) = value
		return nil
	}
	var annotations map[string]string
	if json.Unmarshal([]byte(value), &annotations) != nil || annotations == nil {
		return fmt.Errorf("is not a JSON object of strings: %.200q", value)
	}
	s.annotations(spec).Annotations = annotations
	return nil
}

// keep copies the value that the claim last gave the field. What another writer
// put there stays that writer's alone.
func (s Slot) keep(spec *core.ClusterSpec, stored *core.CamundaCluster) {
	ours := appliedFields(stored)["f:spec"]
	for _, name := range s.Path {
		ours = ours["f:"+name]
	}
	if ours == nil {
		return
	}
	last := stored.Spec.DeepCopy()
	if s.text != nil {
		*s.text(spec) = *s.text(last)
		return
	}
	annotations := s.annotations(last).Annotations
	maps.DeleteFunc(annotations, func(key, _ string) bool { return ours["f:"+key] == nil })
	s.annotations(spec).Annotations = annotations
}

// fieldTree is the FieldsV1 form of a set of fields.
type fieldTree map[string]fieldTree

func appliedFields(stored *core.CamundaCluster) fieldTree {
	var tree fieldTree
	for _, entry := range stored.ManagedFields {
		if entry.Manager != FieldManager || entry.Operation != metav1.ManagedFieldsOperationApply || entry.FieldsV1 == nil {
			continue
		}
		if encoded, err := entry.FieldsV1.MarshalJSON(); err == nil && json.Unmarshal(encoded, &tree) == nil {
			break
		}
	}
	return tree
}
