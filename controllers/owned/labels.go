package owned

// The labels on every object that a reconciler creates.
const (
	ComponentLabel = "camunda.io/component"
	ManagedByLabel = "app.kubernetes.io/managed-by"

	// Manager is the value of ManagedByLabel, and the default field manager.
	Manager = "camunda-operator"
)

// The owner labels. The key names the owner's kind, and the value is its LabelValue.
const (
	ClusterLabel              = "camunda.io/cluster"
	ElasticsearchClusterLabel = "camunda.io/elasticsearch-cluster"
	DatabaseServerLabel       = "camunda.io/database-server"
	DatabaseLabel             = "camunda.io/database"
)

// Labels returns the owner, component and managed-by labels.
func Labels(ownerLabel, ownerName, component string) map[string]string {
	labels := Selector(ownerLabel, ownerName, component)
	labels[ManagedByLabel] = Manager
	return labels
}

// Selector returns the owner and component labels. They select a component's
// pods, and go on the pods and volumes that another operator manages.
func Selector(ownerLabel, ownerName, component string) map[string]string {
	return map[string]string{ownerLabel: LabelValue(ownerName), ComponentLabel: component}
}
