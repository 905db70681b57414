// Package schedule refuses cron schedules that have the right shape and still
// do not parse, such as a minute of 61.
package schedule

import (
	"fmt"
	"strings"

	"github.com/robfig/cron/v3"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

const fiveFields = cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow

// Backups judges the schedule of a BackupSchedule.
func Backups(field string, schedule core.CronSchedule) []policy.Violation {
	return parses(field, string(schedule), fiveFields, `write minute, hour, day of month, month and day of week, as in "0 2 * * *"`)
}

// Archive judges the base backups of a PostgreSQL archive, which may be nil.
func Archive(field string, archive *core.DatabaseArchive) []policy.Violation {
	if archive == nil || archive.BaseBackupSchedule == "" {
		return nil
	}
	return parses(field+".baseBackupSchedule", archive.BaseBackupSchedule, cron.Second|fiveFields|cron.Descriptor,
		`write second, minute, hour, day of month, month and day of week, as in "0 0 2 * * *"`)
}

func parses(field, schedule string, format cron.ParseOption, hint string) []policy.Violation {
	_, err := cron.NewParser(format).Parse(strings.TrimSpace(schedule))
	if err == nil {
		return nil
	}
	return []policy.Violation{{
		Reason:  policy.InvalidSchedule,
		Field:   field,
		Message: fmt.Sprintf("%q is not a cron schedule: %v", schedule, err),
		Hint:    hint,
	}}
}
