package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/fleetgate/fleetgate/cel/policies"
	"github.com/fleetgate/fleetgate/cel/schema"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/webhooks"
)

type collection []Entry

func (c *collection) add(rule Entry, place Place) {
	at := slices.IndexFunc(*c, func(e Entry) bool {
		return e.Rung == rule.Rung && e.Reason == rule.Reason && e.Message == rule.Message && e.Expression == rule.Expression
	})
	if at < 0 {
		at, *c = len(*c), append(*c, rule)
	}
	if entry := &(*c)[at]; !slices.Contains(entry.Places, place) {
		entry.Places = append(entry.Places, place)
	}
}

func collect() ([]Entry, error) {
	definitions, err := crds.Definitions()
	if err != nil {
		return nil, err
	}
	var c collection
	if err := errors.Join(c.addSchemas(definitions), c.addPolicies(definitions)); err != nil {
		return nil, err
	}
	for _, rule := range webhooks.Rules() {
		c.add(Entry{Rung: 3, Reason: rule.Reason, Warns: !rule.Denies, Message: rule.Message}, Place{Kind: rule.Kind})
	}
	return c, nil
}

func (c *collection) addSchemas(definitions []*apiextensionsv1.CustomResourceDefinition) error {
	for _, crd := range definitions {
		for _, version := range crd.Spec.Versions {
			compiled, err := schema.CompileResource(version.Schema.OpenAPIV3Schema)
			if err != nil {
				return err
			}
			for _, rule := range compiled.Rules() {
				c.add(
					Entry{Rung: 1, Message: cmp.Or(rule.Message, rule.MessageExpression), Expression: rule.Rule},
					Place{crd.Spec.Names.Kind, strings.TrimPrefix(rule.Path+rule.FieldPath, ".")},
				)
			}
		}
	}
	return nil
}

func (c *collection) addPolicies(definitions []*apiextensionsv1.CustomResourceDefinition) error {
	all, err := policies.Objects()
	if err != nil {
		return err
	}
	kinds := map[string]string{"namespaces": "Namespace", "customresourcedefinitions": "CustomResourceDefinition"}
	for _, crd := range definitions {
		kinds[crd.Spec.Names.Plural] = crd.Spec.Names.Kind
	}
	for _, p := range all {
		var resources []string
		for _, match := range p.Policy.Spec.MatchConstraints.ResourceRules {
			resources = append(resources, match.Resources...)
		}
		for _, resource := range resources {
			plural, _, _ := strings.Cut(resource, "/")
			if kinds[plural] == "" {
				return fmt.Errorf("policy %s: the kind of %q is unknown", p.Policy.Name, resource)
			}
			for _, v := range p.Policy.Spec.Validations {
				c.add(Entry{Rung: 2, Policy: p.Policy.Name, Message: v.Message, Expression: v.Expression}, Place{Kind: kinds[plural]})
			}
		}
	}
	return nil
}
