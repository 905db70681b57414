package builtin

import (
	"encoding/json"
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

func required(parameter, value string) error {
	if value == "" {
		return plugin.InvalidParameters("the parameter %s is required", parameter)
	}
	return nil
}

// storageParameters are the parameters of both options that create a secondary storage.
type storageParameters[Overrides any] struct {
	Preset     string    `json:"preset"`
	ReleaseRef string    `json:"releaseRef"`
	Overrides  Overrides `json:"overrides"`
}

func readStorageParameters[Overrides any](request *plugin.Request) (storageParameters[Overrides], error) {
	var parameters storageParameters[Overrides]
	if err := request.Parameters(&parameters); err != nil {
		return parameters, err
	}
	if err := required("preset", parameters.Preset); err != nil {
		return parameters, err
	}
	return parameters, required("releaseRef", parameters.ReleaseRef)
}

// presetOf reads the parameter preset alone, for a watch.
func presetOf(request *plugin.Request) string {
	var parameters struct {
		Preset string `json:"preset"`
	}
	_ = request.Parameters(&parameters) // The other parameters are reported as unknown.
	return parameters.Preset
}

// overrides replace fields of a preset.
type overrides struct {
	Resources   *resources        `json:"resources"`
	StorageSize *quantity         `json:"storageSize"`
	Scheduling  *core.Scheduling  `json:"scheduling"`
	PodLabels   map[string]string `json:"podLabels"`
}

func (o overrides) pod() core.Pod {
	return core.Pod{PodLabels: o.PodLabels, Scheduling: o.Scheduling}
}

// storageSize returns the size to ask for, or nil to follow the preset. A
// volume cannot shrink, so once the object exists its size is the least.
func (o overrides) storageSize(exists bool, stored, preset *resource.Quantity) *resource.Quantity {
	var asked *resource.Quantity
	if o.StorageSize != nil {
		asked = &o.StorageSize.Quantity
	}
	live, wanted := stored, asked
	if live == nil {
		live = preset
	}
	if wanted == nil {
		wanted = preset
	}
	if exists && live != nil && (wanted == nil || wanted.Cmp(*live) < 0) {
		return stored
	}
	return asked
}

type resources struct {
	Limits   map[corev1.ResourceName]quantity `json:"limits"`
	Requests map[corev1.ResourceName]quantity `json:"requests"`
	Claims   []corev1.ResourceClaim           `json:"claims"`
}

func (r *resources) requirements() *corev1.ResourceRequirements {
	if r == nil {
		return nil
	}
	list := func(quantities map[corev1.ResourceName]quantity) corev1.ResourceList {
		converted := corev1.ResourceList{}
		for name, q := range quantities {
			converted[name] = q.Quantity
		}
		return converted
	}
	return &corev1.ResourceRequirements{Limits: list(r.Limits), Requests: list(r.Requests), Claims: r.Claims}
}

// quantity refuses what would take for ever to parse, such as 1e-999999999.
// The schema of resources is open, so nothing else has checked those.
type quantity struct{ resource.Quantity }

var quantityPattern = regexp.MustCompile(`^"?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?"?$`)

func (q *quantity) UnmarshalJSON(data []byte) error {
	if !quantityPattern.Match(data) {
		return fmt.Errorf("%.80s is not a quantity such as 500m or 10Gi", data)
	}
	return q.Quantity.UnmarshalJSON(data)
}

func storageClassOf(request *plugin.Request) *string {
	if name := request.Spec.Inputs[keyStorageClass]; name != "" {
		return &name
	}
	return nil
}

// annotationsOf returns nil without the input, and a map, if only an empty one, with it.
func annotationsOf(request *plugin.Request) (map[string]string, error) {
	encoded, given := request.Spec.Inputs[keyAnnotations]
	var annotations map[string]string
	if given && (json.Unmarshal([]byte(encoded), &annotations) != nil || annotations == nil) {
		return nil, plugin.InvalidParameters("the input %s is not a JSON object of strings: %.200q", keyAnnotations, encoded)
	}
	return annotations, nil
}
