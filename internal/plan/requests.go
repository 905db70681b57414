// Package plan works out what a claim that passes its check stands for: its
// requests, its cluster, and its conditions. It reads and writes nothing itself.
package plan

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/crds/builtin"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// A Step is one request of a claim, and how far it has come.
type Step struct {
	*claim.Request

	// Slot is that of its section, and may be empty.
	Slot plugins.Slot
	// WaitsFor names the sections whose outputs it reads and lacks, sorted.
	WaitsFor []string
	// Stored is the claim's own request, or nil.
	Stored *plugins.PluginRequest
	// Err says why the request could not be written.
	Err error
}

// Steps are in the order of the inputs.
type Steps []*Step

// A Store holds the requests of one claim.
type Store struct {
	// Own returns the claim's request of that name, or nil if there is none or it is somebody else's.
	Own func(name string) *plugins.PluginRequest
	// Put writes a request, and leaves what is stored in it.
	Put func(request *plugins.PluginRequest) error
}

// Requests puts each request whose turn has come. One that lacks an input is
// not created, and nor is any after it. One that exists is kept up to date all
// the same, with the last value of that input.
func Requests(in claim.Input, checked claim.Result, store Store) Steps {
	steps := make(Steps, 0, len(checked.Order))
	blocked := false
	for _, request := range checked.Order {
		step := &Step{Request: request, Slot: in.Sections[request.Section].Spec.Slot, Stored: store.Own(request.Name)}
		inputs := step.readInputs(in.Registrations[request.Registration], checked, steps)
		steps = append(steps, step)
		blocked = blocked || len(step.WaitsFor) > 0
		if blocked && step.Stored == nil {
			continue
		}
		want := render(in.Claim, request, checked.DeletionPolicy, inputs)
		if step.Stored, step.Err = nil, store.Put(want); step.Err == nil {
			step.Stored = want
		}
	}
	return steps
}

func (s *Step) readInputs(registration *plugins.PluginRegistration, checked claim.Result, earlier Steps) map[string]string {
	inputs := map[string]string{}
	for _, input := range registration.Spec.Inputs {
		section, key := input.Source()
		first := slices.IndexFunc(checked.Requests, func(r *claim.Request) bool { return r.Section == section })
		if first < 0 {
			continue
		}
		outputs, reported := earlier.of(checked.Requests[first]).Outputs()
		value, given := outputs[key]
		if !given && (!reported || input.Required) {
			s.WaitsFor = append(s.WaitsFor, section)
			if s.Stored != nil {
				value, given = s.Stored.Spec.Inputs[input.Name]
			}
		}
		if given {
			inputs[input.Name] = value
		}
	}
	slices.Sort(s.WaitsFor)
	s.WaitsFor = slices.Compact(s.WaitsFor)
	return inputs
}

func (steps Steps) of(request *claim.Request) *Step {
	return steps[slices.IndexFunc(steps, func(s *Step) bool { return s.Request == request })]
}

// Outputs returns what the plugin reports for the request as it is now.
func (s *Step) Outputs() (outputs map[string]string, reported bool) {
	ready := s.condition(plugins.ConditionOutputsReady)
	if ready == nil || ready.Status != metav1.ConditionTrue || ready.ObservedGeneration != s.Stored.Generation || s.Stored.DeletionTimestamp != nil {
		return nil, false
	}
	return s.Stored.Status.Outputs, true
}

func (s *Step) condition(conditionType string) *metav1.Condition {
	if s.Stored == nil {
		return nil
	}
	return meta.FindStatusCondition(s.Stored.Status.Conditions, conditionType)
}

func render(owner *fleet.CamundaClusterClaim, r *claim.Request, policy plugins.DeletionPolicy, inputs map[string]string) *plugins.PluginRequest {
	return &plugins.PluginRequest{
		ObjectMeta: metav1.ObjectMeta{Name: r.Name, Namespace: owner.Namespace, Labels: map[string]string{
			fleet.LabelClaim:          owner.Name,
			plugins.LabelSection:      r.Section,
			plugins.LabelRegistration: r.Registration,
			owned.ComponentLabel:      r.Section,
			owned.ManagedByLabel:      owned.Manager,
		}},
		Spec: plugins.RequestSpec{
			Section:        r.Section,
			Registration:   r.Registration,
			ClaimRef:       plugins.ClaimReference{Kind: plugins.ClaimKindCluster, Name: owner.Name},
			DeletionPolicy: policy,
			Target:         Target(owner, r.Section),
			Inputs:         inputs,
			Parameters:     r.Values().JSON(),
		},
	}
}

// Target returns the cluster and the ServiceAccounts that the request of a section is for.
func Target(owner *fleet.CamundaClusterClaim, section string) plugins.Target {
	target := plugins.Target{Kind: "CamundaCluster", Name: owner.Name, ServiceAccountName: clusterAccount(owner)}
	switch section {
	case builtin.SectionConnectorsPermissions:
		target.ServiceAccountName = connectorsAccount(owner)
	case builtin.SectionCloudIdentity:
		for _, selection := range owner.Spec.Plugins {
			if suffix := storageAccounts[selection.Registration]; suffix != "" && selection.Section == builtin.SectionSecondaryStorage {
				target.AdditionalServiceAccounts = []string{owner.Name + suffix}
			}
		}
	}
	return target
}

var storageAccounts = map[string]string{builtin.Elasticsearch: "-es-es", builtin.DatabaseServer: "-pg-postgres"}

func clusterAccount(owner *fleet.CamundaClusterClaim) string    { return owner.Name + "-camunda" }
func connectorsAccount(owner *fleet.CamundaClusterClaim) string { return owner.Name + "-connectors" }

// Parameters returns those that the claim's own among requests have now.
func Parameters(owner *fleet.CamundaClusterClaim, requests []plugins.PluginRequest) map[claim.Option]*apiextensionsv1.JSON {
	parameters := map[claim.Option]*apiextensionsv1.JSON{}
	for i := range requests {
		if request := &requests[i]; Owns(owner, request) {
			parameters[claim.Option{Section: request.Spec.Section, Registration: request.Spec.Registration}] = request.Spec.Parameters
		}
	}
	return parameters
}

// Owns reports whether a request or cluster is the claim's: it is its
// controller, or there is none and the label names it, as after a restore.
func Owns(owner *fleet.CamundaClusterClaim, child metav1.Object) bool {
	if controller := metav1.GetControllerOfNoCopy(child); controller != nil {
		return controller.UID == owner.UID
	}
	return child.GetLabels()[fleet.LabelClaim] == owner.Name
}
