package plugin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
	"github.com/fleetgate/fleetgate/internal/policy/placeholder"
)

const hashDigits = 8

// keepGrants writes a Grant for each template whose inputs have values, and
// deletes the request's others. A Grant that is not in force is a *Problem.
func (s *server) keepGrants(ctx context.Context, request *Request, registration *plugins.PluginRegistration, outputs map[string]string) error {
	var names []string
	var first *Problem
	for _, template := range registration.Spec.GrantTemplates {
		if slices.ContainsFunc(template.RequiresInputs, func(input string) bool { return request.Spec.Inputs[input] == "" }) {
			continue
		}
		names = append(names, grantName(request.Name, template.Name))
		err := applyGrant(ctx, request, registration, template, outputs)
		problem, final := errors.AsType[*Problem](err)
		if err != nil && !final {
			return err
		}
		if first == nil {
			first = problem
		}
	}
	if err := s.deleteGrants(ctx, request, names); err != nil || first == nil {
		return err
	}
	return first
}

func applyGrant(ctx context.Context, request *Request, registration *plugins.PluginRegistration, template plugins.GrantTemplate, outputs map[string]string) error {
	values, err := parameters.Parse(request.Spec.Parameters)
	if err != nil {
		return InvalidParameters("spec.parameters %v", err)
	}
	schema, _ := parameters.SchemaOf(registration)
	fragment, err := placeholder.RenderGrant(template.Template.Raw, placeholder.Values{
		Namespace:      request.Namespace,
		Claim:          request.Spec.ClaimRef.Name,
		Request:        request.Name,
		ServiceAccount: request.Spec.Target.ServiceAccountName,
		Parameters:     schema.WithDefaults(values),
		Outputs:        outputs,
	})
	if err != nil {
		return InvalidParameters("grant template %q: %v", template.Name, err)
	}
	grant := &plugins.Grant{
		ObjectMeta: metav1.ObjectMeta{
			Name:   grantName(request.Name, template.Name),
			Labels: map[string]string{plugins.LabelCluster: owned.LabelValue(request.Spec.Target.Name)},
		},
		Spec: plugins.GrantSpec{
			Cluster:  plugins.ClusterReference{Name: request.Spec.Target.Name},
			Template: template.Name,
			Format:   template.Format,
			Fragment: apiextensionsv1.JSON{Raw: fragment},
		},
	}
	if err := request.Apply(ctx, grant); err != nil {
		return err
	}
	switch ready := meta.FindStatusCondition(grant.Status.Conditions, status.Ready); {
	case ready == nil, ready.ObservedGeneration != grant.Generation:
		return &Problem{ReasonGrantRejected, fmt.Sprintf("Grant %s is not applied yet: the cluster's identity plugin has not answered", grant.Name)}
	case ready.Status != metav1.ConditionTrue:
		return &Problem{ReasonGrantRejected, fmt.Sprintf("Grant %s is not ready: %s: %s", grant.Name, ready.Reason, ready.Message)}
	}
	return nil
}

// grantName is <request>-<template>. A template may be called anything, so one
// that cannot be part of a name is replaced by its hash.
func grantName(request, template string) string {
	if len(validation.IsDNS1123Subdomain(template)) > 0 {
		template = fmt.Sprintf("%x", sha256.Sum256([]byte(template)))[:hashDigits]
	}
	return owned.Shorten(request+"-"+template, validation.LabelValueMaxLength, hashDigits)
}

// deleteGrants deletes the Grants of the request that are not named in keep.
func (s *server) deleteGrants(ctx context.Context, request *Request, keep []string) error {
	var grants plugins.GrantList
	if err := s.client.List(ctx, &grants, client.MatchingFields{s.index: string(request.UID)}); err != nil {
		return fmt.Errorf("list Grants: %w", err)
	}
	for i := range grants.Items {
		if grant := &grants.Items[i]; !slices.Contains(keep, grant.Name) {
			if _, err := request.Delete(ctx, grant); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *server) grantKeys(grant client.Object) []string {
	controller := metav1.GetControllerOfNoCopy(grant)
	if controller == nil || grant.GetLabels()[plugins.LabelRegistration] != s.Registration {
		return nil
	}
	return []string{string(controller.UID)}
}
