version: "2"

run:
  allow-parallel-runners: true # no two checkouts share a cache

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way. "lax" allows whatever a rule does not deny, and the longer prefix wins.
    depguard:
      rules:
        api-types:
          files: ["**/crds/*/v1*/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - k8s.io/api/
            - k8s.io/apimachinery/
            - k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1$
            - github.com/fleetgate/fleetgate/crds/
        cel:
          files: ["**/cel/schema/**", "**/cel/engine/**", "**/cel/suite/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/fleetgate/fleetgate/crds, desc: &generic the CEL libraries know nothing of fleetgate's kinds}
            - {pkg: github.com/fleetgate/fleetgate/cel/policies, desc: *generic}
            - {pkg: github.com/fleetgate/fleetgate/webhooks, desc: *generic}
            - {pkg: github.com/fleetgate/fleetgate/controllers, desc: *generic}
            - {pkg: github.com/fleetgate/fleetgate/internal/policy, desc: *generic}
            - {pkg: github.com/fleetgate/fleetgate/internal/gather, desc: *generic}
            - {pkg: github.com/fleetgate/fleetgate/internal/check, desc: *generic}
        cel-schema:
          files: ["**/cel/schema/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/fleetgate/fleetgate/cel/engine, desc: &layers "suite imports engine, which imports schema"}
            - {pkg: github.com/fleetgate/fleetgate/cel/suite, desc: *layers}
        cel-engine:
          files: ["**/cel/engine/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/fleetgate/fleetgate/cel/suite, desc: *layers}
        policy:
          files: ["**/internal/policy/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: &pure "a policy is a pure function: objects in, violations out"}
            - {pkg: k8s.io/client-go, desc: *pure}
            - {pkg: github.com/fleetgate/fleetgate/internal/gather, desc: *pure}
            - {pkg: github.com/fleetgate/fleetgate/cel/engine, desc: *pure}
        below-the-adapters:
          files: ["**/internal/policy/**", "**/internal/gather/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/fleetgate/fleetgate/webhooks, desc: &adapters "webhooks and controllers import gather, which imports policy"}
            - {pkg: github.com/fleetgate/fleetgate/controllers, desc: *adapters}
            - {pkg: github.com/fleetgate/fleetgate/internal/check, desc: *adapters}
        webhooks:
          files: ["**/webhooks/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/fleetgate/fleetgate/controllers, desc: share a decision through internal/policy}
            - {pkg: github.com/fleetgate/fleetgate/internal/check, desc: check imports webhooks}
        controllers:
          files: ["**/controllers/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/fleetgate/fleetgate/webhooks, desc: share a decision through internal/policy}
            - {pkg: github.com/fleetgate/fleetgate/internal/check, desc: share a decision through internal/policy}
        public-controllers:
          files: ["**/controllers/plugin/**", "**/controllers/observe/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/fleetgate/fleetgate/controllers/status
            - github.com/fleetgate/fleetgate/controllers/owned
            - github.com/fleetgate/fleetgate/controllers/internal/stale
            - github.com/fleetgate/fleetgate/controllers/observe
            - github.com/fleetgate/fleetgate/controllers/plugin
          deny:
            - {pkg: github.com/fleetgate/fleetgate/controllers, desc: a library for plugins imports no reconciler}
  exclusions:
    generated: strict
    presets: [comments, std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/fleetgate/fleetgate]
