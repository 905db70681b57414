package status

// The reasons that several kinds share.
const (
	// Healthy: everything that the resource needs is in place.
	Healthy = "Healthy"
	// Creating: a workload rolls out for the first time.
	Creating = "Creating"
	// Updating: a workload rolls out a change.
	Updating = "Updating"
	// Scaling: a workload changes its number of replicas.
	Scaling = "Scaling"
	// Failing: a workload does not reach the desired state.
	Failing = "Failing"
	// Blocked: the resource waits for another, or another owner holds its name.
	Blocked = "Blocked"
	// PrerequisiteNotMet: a component waits for another condition.
	PrerequisiteNotMet = "PrerequisiteNotMet"
	// Degraded: a workload is only partly ready after its grace period.
	Degraded = "Degraded"
	// Down: nothing of a workload is ready after its grace period.
	Down = "Down"
	// Suspending: a workload is on its way to being suspended.
	Suspending = "Suspending"
	// Suspended: spec.suspend is true. The condition is True.
	Suspended = "Suspended"
	// SuspensionHeld: another resource keeps the workload stopped.
	SuspensionHeld = "SuspensionHeld"
	// Disabled: the component is not part of the topology. The condition is True.
	Disabled = "Disabled"
	// ClusterTaken: another owner holds the PostgreSQL cluster of a DatabaseServer.
	ClusterTaken = "ClusterTaken"
	// InvalidReference: a referenced resource is absent, or the merged configuration is invalid.
	InvalidReference = "InvalidReference"
	// MissingSecret: a referenced Secret or key is absent.
	MissingSecret = "MissingSecret"
	// ConnectionFailed: an external system did not answer, or refused the credentials.
	ConnectionFailed = "ConnectionFailed"
	// Deleting: the resource is deleted and waits for what it owns.
	Deleting = "Deleting"
	// Error: the reconciler hit an error, which the message carries.
	Error = "Error"
)
