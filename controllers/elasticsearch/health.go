package elasticsearch

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/status"
)

// health returns ElasticsearchReady during the grace period, and the reason that follows it.
func health(s eckStatus) (_ metav1.Condition, overdue string) {
	overdue = status.Down
	if s.Health == "green" || s.Health == "yellow" {
		overdue = status.Degraded
	}
	message := fmt.Sprintf("Elasticsearch health is %s, with %d nodes available", s.Health, s.AvailableNodes)
	switch {
	case s.Phase == "Invalid":
		return status.False(elasticsearchReady, status.Failing, "ECK finds the Elasticsearch object invalid; its Events say why"), overdue
	case s.Health == "green":
		return status.True(elasticsearchReady, status.Healthy, "Elasticsearch health is green"), overdue
	case s.Health == "yellow":
		return status.False(elasticsearchReady, status.Updating, message), overdue
	case s.Health == "red":
		return status.False(elasticsearchReady, status.Failing, message), overdue
	}
	return status.False(elasticsearchReady, status.Creating, "ECK reports no health yet"), overdue
}
