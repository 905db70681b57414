// Package claim checks a CamundaClusterClaim and works out the requests that it stands for.
package claim

import (
	"context"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

// Result is the outcome of a check. Its plan is complete only if Failure is nil.
type Result struct {
	// Violations are all that is wrong or missing, in a stable order.
	Violations []policy.Violation
	// Failure is what the claim's Ready condition reports. Nil means that the check passes.
	Failure *policy.Violation

	// Policy is what judged the claim: the recorded policy, or the one to record.
	// It shares memory with the Input, and is nil if the Environment is unknown.
	Policy         *fleet.ResolvedPolicy
	DeletionPolicy plugins.DeletionPolicy
	// Requests are in the order of spec.plugins.
	Requests []*Request
	// Order holds the same requests, each after those whose outputs it reads.
	Order []*Request
}

// A Request is one selection, resolved.
type Request struct {
	fleet.Selection
	// Name is the name of the PluginRequest.
	Name string
	// Parameters are merged, and sorted by name.
	Parameters []Parameter

	index        int
	section      *plugins.PluginSection
	registration *plugins.PluginRegistration
	schema       *parameters.Schema
	// own are the claim's parameters, or nil if they cannot be read.
	own parameters.Values
	// refused names those that the claim may not set.
	refused []string
	merged  bool
}

// Option identifies the request's selection.
func (r *Request) Option() Option { return Option{r.Section, r.Registration} }

func (r *Request) field(child string) string {
	return fmt.Sprintf("spec.plugins[%d].%s", r.index, child)
}

// check is the state that the rules share.
type check struct {
	Input
	Result
	// cycle names the sections that read their own outputs, directly or not.
	cycle []string
}

// Check runs every rule whose input exists.
func Check(ctx context.Context, in Input) Result {
	c := &check{Input: in}
	c.Policy = resolvePolicy(in)
	c.DeletionPolicy = deletionPolicy(in.Claim, c.Policy)
	c.Requests = make([]*Request, len(in.Claim.Spec.Plugins))
	for i, selection := range in.Claim.Spec.Plugins {
		r := &Request{Selection: selection, index: i, section: in.Sections[selection.Section], registration: in.Registrations[selection.Registration]}
		r.Name = requestName(in.Claim.Name, r)
		c.Requests[i] = r
	}
	c.Order, c.cycle = order(c.Requests)

	missing := c.missingObjects()
	c.Violations = slices.Concat(
		c.environmentKnown(),
		missing.violations(),
		c.parametersAreObjects(),
		c.registrationsServeSections(),
		c.selectionsAreDistinct(),
		c.presetAllowed(),
		c.releaseAllowed(),
		c.sectionsApply(),
		c.registrationsAllowed(),
		c.requiredSectionsSelected(),
		c.mergeParameters(),
		c.orphanSupported(),
		c.parametersFitSchemas(ctx),
		c.slotsFree(),
		c.inputsAvailable(),
		c.wiringAcyclic(),
	)
	if len(c.Violations) > 0 {
		first := c.Violations[0]
		if first.Reason == policy.InvalidReference {
			first.Message = missing.message()
		}
		c.Failure = &first
	}
	c.Violations = append(c.Violations, c.secondaryStorageSelected()...)
	return c.Result
}

// MergedParameters is what an Input's Previous holds for the next version of the claim.
func (r Result) MergedParameters() map[Option]*apiextensionsv1.JSON {
	merged := make(map[Option]*apiextensionsv1.JSON, len(r.Requests))
	for _, request := range r.Requests {
		if request.merged {
			merged[request.Option()] = request.Values().JSON()
		}
	}
	return merged
}

func notAllowed(field, hint, format string, args ...any) policy.Violation {
	return policy.Violation{Reason: policy.NotAllowed, Field: field, Message: fmt.Sprintf(format, args...), Hint: hint}
}
