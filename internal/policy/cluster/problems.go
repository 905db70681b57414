package cluster

import (
	"fmt"
	"regexp"
	"strings"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// maxBrokers keeps the list of contact points within the 128 KiB that Linux
// allows one environment variable.
const maxBrokers = 500

var serviceNameStart = regexp.MustCompile(`^[a-z][-a-z0-9]*$`)

// Problem is one thing wrong with a field, in a message that stands on its own.
type Problem struct {
	// Field is a path from the root of the object, such as spec.version.
	Field   string
	Message string
}

// Problems returns every reason why the configuration cannot run, in a stable order.
func (e Effective) Problems() []Problem {
	var problems []Problem
	add := func(field, format string, args ...any) {
		problems = append(problems, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
	}

	if e.Name != "" && !serviceNameStart.MatchString(e.Name) {
		add("metadata.name", "the name %q must start with a letter and hold no dot, because it names Services", e.Name)
	}
	if e.Version == "" {
		add("spec.version", "version is required: set it, or name a CamundaRelease in releaseRef")
	} else if message := CheckVersion(e.Version); message != "" {
		add("spec.version", "%s", message)
	}
	brokers := *e.Zeebe.Replicas
	if factor := *e.Zeebe.ReplicationFactor; factor > brokers {
		add("spec.zeebe.replicationFactor", "zeebe.replicationFactor %d exceeds zeebe.replicas %d", factor, brokers)
	}
	if brokers > maxBrokers {
		add("spec.zeebe.replicas", "zeebe.replicas %d exceeds the limit of %d", brokers, maxBrokers)
	}
	if e.Zeebe.StorageSize.Sign() <= 0 {
		add("spec.zeebe.storageSize", "zeebe.storageSize %s must be above zero", e.Zeebe.StorageSize)
	}
	if *e.Connectors.Enabled && e.Connectors.Version == "" {
		add("spec.connectors.version", "connectors.version is required when connectors are enabled")
	}
	if name := accountName(e.Connectors.ServiceAccount); name != "" && name == accountName(e.ServiceAccount) {
		add("spec.connectors.serviceAccount.name", "connectors.serviceAccount.name %q must differ from serviceAccount.name", name)
	}
	return problems
}

// Summary returns the problems as the message of a condition or a warning.
func Summary(problems []Problem) string {
	messages := make([]string, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Message
	}
	return "invalid effective spec: " + strings.Join(messages, "; ")
}

func accountName(account *core.ServiceAccount) core.Ref {
	if account == nil {
		return ""
	}
	return account.Name
}
