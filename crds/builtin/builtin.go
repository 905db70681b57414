// Package builtin holds the core sections and the registrations that the
// operator serves itself.
package builtin

import (
	_ "embed"
	"fmt"

	"sigs.k8s.io/yaml"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// OperatorVersion is the level of the operator API that fleetgate implements.
const OperatorVersion = "0.3.0"

// The core sections that the operator treats by name.
const (
	SectionCloudIdentity         = "cloud-identity"
	SectionSecondaryStorage      = "secondary-storage"
	SectionConnectorsPermissions = "connectors-permissions"
)

// The built-in registrations.
const (
	Elasticsearch            = "elasticsearch"
	DatabaseServer           = "database-server"
	ExistingSecondaryStorage = "existing-secondary-storage"
	ExistingObjectStorage    = "existing-object-storage"
	ManagementDatabaseServer = "management-database-server"
	ExistingDatabaseConfigs  = "existing-database-configs"
)

var (
	//go:embed sections.yaml
	sectionsYAML []byte
	//go:embed registrations.yaml
	registrationsYAML []byte
)

// Sections returns a new copy of the eight core sections.
func Sections() ([]*plugins.PluginSection, error) {
	var sections []*plugins.PluginSection
	if err := yaml.UnmarshalStrict(sectionsYAML, &sections); err != nil {
		return nil, fmt.Errorf("parse the core sections: %w", err)
	}
	for _, section := range sections {
		section.SetGroupVersionKind(plugins.GroupVersion.WithKind("PluginSection"))
	}
	return sections, nil
}

// Registrations returns a new copy of the six built-in registrations, as served
// by an operator of that version under that ServiceAccount.
func Registrations(version string, account plugins.ServiceAccountReference) ([]*plugins.PluginRegistration, error) {
	var registrations []*plugins.PluginRegistration
	if err := yaml.UnmarshalStrict(registrationsYAML, &registrations); err != nil {
		return nil, fmt.Errorf("parse the built-in registrations: %w", err)
	}
	for _, registration := range registrations {
		registration.SetGroupVersionKind(plugins.GroupVersion.WithKind("PluginRegistration"))
		registration.Spec.Controller = &plugins.Controller{Name: "camunda-operator", Version: version}
		registration.Spec.ServiceAccount = account
		registration.Spec.DeletionPolicies = []plugins.DeletionPolicy{plugins.DeletionPolicyDelete, plugins.DeletionPolicyOrphan}
	}
	return registrations, nil
}
