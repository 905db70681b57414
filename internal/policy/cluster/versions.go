package cluster

import (
	"fmt"

	"github.com/Masterminds/semver/v3"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// The reasons for which a change of version is refused.
const (
	VersionDowngradeRefused = "VersionDowngradeRefused"
	VersionSkipRefused      = "VersionSkipRefused"
)

var floor = semver.New(8, 9, 0, "", "")

// CheckVersion says why a Camunda version cannot run, or returns "".
func CheckVersion(version core.Version) string {
	parsed, err := semver.StrictNewVersion(string(version))
	if err != nil {
		return fmt.Sprintf("version %q is not a version such as %s", version, floor)
	}
	if parsed.LessThan(floor) {
		return fmt.Sprintf("version %s is below the supported floor %s", version, floor)
	}
	return ""
}

// CheckVersionChange says why brokers may not move to target, given the
// versions recorded for their data and the version to which a downgrade is
// permitted. The highest record counts. The reason is "" if they may.
func CheckVersionChange(recorded []string, target core.Version, permitted string) (reason, message string) {
	running := highest(recorded)
	next, err := semver.StrictNewVersion(string(target))
	switch {
	case running == nil || err != nil:
		return "", ""
	case next.LessThan(running) && permitted != string(target):
		return VersionDowngradeRefused, fmt.Sprintf(
			"the effective version %s is below the running version %s; to downgrade anyway, set the annotation %s to %s",
			next, running, core.AllowVersionDowngradeAnnotation, next)
	case skipsMinor(running, next):
		return VersionSkipRefused, fmt.Sprintf(
			"the effective version %s is more than one minor above the running version %s; upgrade one minor at a time",
			next, running)
	}
	return "", ""
}

// RecordedWhileStopped returns the version to record for brokers that do not
// run, or "" if none ever did. They have not upgraded their data, so a higher
// target does not count yet. A lower one does: its permission is used up.
func RecordedWhileStopped(recorded []string, target core.Version) string {
	running := highest(recorded)
	if running == nil {
		return ""
	}
	if next, err := semver.StrictNewVersion(string(target)); err == nil && next.LessThan(running) {
		return string(target)
	}
	return running.Original()
}

func highest(versions []string) *semver.Version {
	var top *semver.Version
	for _, version := range versions {
		if parsed, err := semver.StrictNewVersion(version); err == nil && (top == nil || parsed.GreaterThan(top)) {
			top = parsed
		}
	}
	return top
}

func skipsMinor(from, to *semver.Version) bool {
	switch to.Major() {
	case from.Major():
		return to.Minor() > from.Minor()+1
	case from.Major() + 1:
		return to.Minor() > 0
	}
	return to.Major() > from.Major()
}
