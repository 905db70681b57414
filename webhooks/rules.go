package webhooks

import "github.com/fleetgate/fleetgate/internal/policy"

// A Rule is one thing that the webhook reports about a kind.
type Rule struct {
	Group, Kind string
	Reason      string
	// Denies is false for a rule that only warns.
	Denies bool
	// Message says when the rule reports. The real message has the names and values too.
	Message string
}

// Rules lists what the webhook can report, kind by kind.
func Rules() []Rule {
	var all []Rule
	for _, k := range kinds {
		for _, r := range k.rules {
			all = append(all, Rule{Group: k.resource.Group, Kind: k.name(), Reason: string(r.reason), Denies: r.reason.Denies(), Message: r.message})
		}
	}
	return all
}

type rule struct {
	reason  policy.Reason
	message string
}

var (
	referencesExist  = rule{policy.InvalidReference, "an object that it names does not exist"}
	secretsExist     = rule{policy.MissingSecret, "a Secret or a key that it names does not exist"}
	scheduleParses   = rule{policy.InvalidSchedule, "a cron schedule does not parse"}
	mergedSpecRuns   = rule{policy.CannotRun, "the preset, the release and the spec merge into a cluster that cannot run"}
	versionSupported = rule{policy.CannotRun, "the version is below the supported floor 8.9.0"}
	fieldsActedOn    = rule{policy.NotActedOn, "it sets a field that fleetgate validates and does not act on"}
	kindIsRun        = rule{policy.NotActedOn, "fleetgate validates this kind and does not run it"}
	claimsUnharmed   = rule{policy.InUse, "an update or a delete would make stored claims fail their check"}
	notInUse         = rule{policy.InUse, "a delete would make stored claims fail their check"}
	clusterCanFollow = rule{policy.UnsafeChange, "an update lowers the brokers' version, number, partitions or volumes, skips a minor, or changes their storage class"}
	dataStays        = rule{policy.UnsafeChange, "an update names another server or database"}

	claimRules = []rule{
		{policy.NotAllowed, "the Environment does not list the preset or the release"},
		{policy.NotAllowed, "the policy does not allow a selected registration, or requires a section in which nothing is selected"},
		{policy.NotAllowed, "a registration does not serve its section, or the section does not apply to a cluster claim"},
		{policy.NotAllowed, "two options are selected in a section that takes one, or two selections get the same request name"},
		{policy.NotAllowed, "parameters are not a JSON object, are past the limits, are not claim-editable, or name no choice"},
		{policy.NotAllowed, "the merged parameters break the registration's schema, or an update breaks one of its transition rules"},
		{policy.NotAllowed, "the deletion policy is Orphan, and a selected registration does not support it"},
		{policy.SlotConflict, "the claim sets a field that a selected section fills"},
		{policy.MissingInput, "a required input has no selected option, or that option gives another format"},
		{policy.WiringCycle, "the selected options read each other's outputs in a cycle"},
		scheduleParses,
		{policy.NoEnvironment, "the namespace names no Environment, and one exists"},
		{policy.UnknownEnvironment, "the namespace names an Environment that does not exist"},
		{policy.UnknownNamespace, "offline, the namespace is not among the objects"},
		referencesExist,
		{policy.NoSecondaryStorage, "nothing is selected in the section secondary-storage"},
		mergedSpecRuns,
		clusterCanFollow,
		fieldsActedOn,
	}
	environmentRules = []rule{
		{policy.InvalidParameters, "a parameter's name, value or choice breaks the registration's schema"},
		referencesExist,
		claimsUnharmed,
	}
	registrationRules = []rule{
		{policy.InvalidSchema, "parameters is not a structural schema, is past the limits, or has a rule that does not compile or costs too much"},
		{policy.InvalidParameters, "parameterValues break the schema, or claimEditable names a parameter that it lacks"},
		{policy.InvalidTemplate, "a grant template or a metric query does not parse, is past the limits, or has an unknown placeholder"},
		{policy.UndeclaredOutput, "a placeholder names an output that the registration does not declare"},
		{policy.SectionMissing, "a section does not exist"},
		{policy.InvalidReference, "an input reads a section that does not exist"},
		{policy.OperatorVersionUnsupported, "operatorVersions is not a range, or excludes this operator"},
		{policy.DefaultConflict, "another registration of the same section has mode Default too"},
		claimsUnharmed,
	}
	requestRules = []rule{
		{policy.InvalidParameters, "the parameters break the registration's schema, or an update breaks one of its transition rules"},
		referencesExist,
	}
	reservationRules = []rule{
		{policy.BucketReserved, "another reservation holds the bucket or the prefix"},
		{policy.DeadlinePassed, "the phase becomes Running after the deadline"},
	}
)
