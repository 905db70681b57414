package main

import (
	"fmt"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/pflag"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds/builtin"
	"github.com/fleetgate/fleetgate/internal/server"
	"github.com/fleetgate/fleetgate/webhooks"
)

// replicaFlags are those that serve and dev share.
type replicaFlags struct {
	namespace       string
	controllers     bool
	enforcement     webhooks.Enforcement
	operatorVersion string
	gracePeriod     time.Duration
}

func (f *replicaFlags) add(flags *pflag.FlagSet, controllersByDefault bool) {
	f.enforcement = webhooks.Deny
	flags.BoolVar(&f.controllers, "controllers", controllersByDefault, "run the reconcilers too")
	flags.Var(&f.enforcement, "enforcement", "what becomes of an object that breaks a policy, unless its namespace says otherwise")
	flags.StringVar(&f.operatorVersion, "operator-version", builtin.OperatorVersion, "the version that a registration's operatorVersions must include")
	flags.DurationVar(&f.gracePeriod, "grace-period", 30*time.Minute, "how long a workload may take to become ready")
}

func (f *replicaFlags) fill(opts *server.Options) error {
	if _, err := semver.NewVersion(f.operatorVersion); err != nil {
		return fmt.Errorf("--operator-version is %q; write a version such as %s", f.operatorVersion, builtin.OperatorVersion)
	}
	if f.gracePeriod <= 0 {
		return fmt.Errorf("--grace-period is %s; it must be positive", f.gracePeriod)
	}
	opts.Webhooks = webhooks.Options{
		Enforcement:     f.enforcement,
		OperatorVersion: f.operatorVersion,
		Controllers:     f.controllers,
		Namespace:       f.namespace,
	}
	if f.controllers {
		opts.Controllers = &controllers.Options{
			OperatorVersion: f.operatorVersion,
			Namespace:       f.namespace,
			ServiceAccount:  server.Name,
			GracePeriod:     f.gracePeriod,
		}
	}
	return nil
}
