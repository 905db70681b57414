module github.com/fleetgate/fleetgate/test/e2e

go 1.26.0

require github.com/cert-manager/cert-manager v1.21.3
