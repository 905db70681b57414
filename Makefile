SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DEFAULT_GOAL := help

VERSION ?= $(shell (git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo v0.0.0-dev) | cut -c2-)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
RELEASE_BUILD ?= CGO_ENABLED=0 go build -trimpath
BENCH ?= .

# K8S picks the Kubernetes version that any target runs against, as in `make conformance K8S=1.30`.
ifdef K8S
export FLEETGATE_KUBERNETES_VERSION := $(K8S)
endif

# Programs come from conda-forge, unless you name your own, as in `make dist HELM=$(which helm)`.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/fleetgate/tools
HELM ?= $(TOOLS)/kubernetes-helm-4.2.0/bin/helm
HELM3 ?= $(TOOLS)/kubernetes-helm-3.19.0/bin/helm
GOLANGCI_LINT ?= $(TOOLS)/golangci-lint-2.12.2/bin/golangci-lint
ACTIONLINT ?= $(TOOLS)/actionlint-1.7.12/bin/actionlint

# golangci-lint caches findings by content but with absolute paths, so each checkout
# needs its own cache: another's findings would get past //nolint and the exclusions.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint$(CURDIR)

# Unlike `go tool`, this heeds GOFLAGS, and so shares the build's cache.
CONTROLLER_GEN := go run sigs.k8s.io/controller-tools/cmd/controller-gen

.PHONY: help build run dev test rules compat conformance e2e bench vet lint generate generate-crds generate-docs generate-chart verify dist clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build bin/fleetgate
	go build -o bin/fleetgate ./cmd/fleetgate

run: build ## Watch a real API server admit and refuse the examples
	bin/fleetgate dev -- examples/tour/run.sh

dev: build ## Keep a cluster with fleetgate running, for your own kubectl
	bin/fleetgate dev

test: ## Run the unit tests and those against a real API server
	go test -vet off -timeout 20m ./...

rules: build ## Require cases that see every rule pass and refuse, and that notice every mutant
	bin/fleetgate test test/rules --min-coverage 100 --mutate
	bin/fleetgate rules --crds crds/manifests --strict | awk '/^(trap|error)/'

compat: build ## Fail if a change to the CRDs breaks users of the last release
	@if ! release=$$(git describe --tags --abbrev=0 --match 'v[0-9]*' 2>/dev/null); then \
		echo 'This clone has no release tag, so there are no CRDs to compare with.'; exit; fi; \
	released=$$(mktemp -d); trap 'rm -r "$$released"' EXIT; \
	git archive "$$release" crds/manifests | tar -x -C "$$released"; \
	echo "Comparing with $$release"; \
	bin/fleetgate crds diff "$$released" crds/manifests $(addprefix --accept ,$(wildcard crds/accepted-changes.txt))

conformance: ## Run every rule case on a real API server (K8S=1.30 picks its version)
	go test -vet off -count 1 -timeout 20m ./test/conformance

e2e: $(HELM) $(HELM3) ## Install the chart with Helm and cert-manager, and test it under load
	cd test/e2e && HELM=$(HELM) HELM3=$(HELM3) go test -vet off -count 1 -timeout 20m ./...

bench: ## Run the benchmarks (BENCH=Admission picks some)
	go test -run '^$$' -bench '$(BENCH)' -timeout 60m ./test/bench

vet: ## Run go vet
	go vet ./...

lint: $(GOLANGCI_LINT) $(ACTIONLINT) ## Run the linters
	$(GOLANGCI_LINT) run
	cd test/e2e && $(GOLANGCI_LINT) run
	cd tools/dist && $(GOLANGCI_LINT) run
	$(ACTIONLINT)

generate: generate-crds generate-docs generate-chart ## Regenerate every generated file

generate-crds:
	$(CONTROLLER_GEN) object crd paths=./crds/... output:crd:stdout | go run ./internal/generate/crds crds/manifests

generate-docs: generate-crds
	go run ./internal/generate/docs docs

generate-chart: generate-crds
	go run ./internal/generate/chart charts/fleetgate
	$(CONTROLLER_GEN) rbac:roleName=fleetgate-gate paths=./webhooks/... output:dir=charts/fleetgate/files/gate
	$(CONTROLLER_GEN) rbac:roleName=fleetgate-controllers paths=./controllers/... output:dir=charts/fleetgate/files/controllers

verify: ## Fail if a generated file or go.mod is out of date
	@state() { git status --porcelain; git diff HEAD; }; before=$$(state); \
	$(MAKE) --no-print-directory generate; \
	[ "$$before" = "$$(state)" ] || { git status --short; echo 'Generated files were stale: commit what `make generate` wrote.' >&2; exit 1; }
	go mod tidy -diff

dist: $(HELM) ## Build the archives, chart and image into dist/ (PLATFORMS=linux/amd64 picks some)
	mkdir -p $(DIST)
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(RELEASE_BUILD) -ldflags '-s -w -X main.version=$(VERSION)' \
			-o $(DIST)/build/$$platform/fleetgate ./cmd/fleetgate; \
	done
	$(HELM) package charts/fleetgate --version $(VERSION) --app-version $(VERSION) --destination $(DIST)
	go -C tools/dist run . -source $(CURDIR) -dist $(abspath $(DIST)) -version $(VERSION) $(PLATFORMS)
	rm -r $(DIST)/build

clean: ## Remove what build, lint and dist wrote
	rm -rf bin .cache dist

# The directory under TOOLS is named PACKAGE-VERSION.
$(TOOLS)/%: prefix = $(firstword $(subst /, ,$*))
$(TOOLS)/%:
	@command -v micromamba >/dev/null || { echo 'This target fetches $(prefix) with micromamba. Install micromamba, or name your own program as the top of the Makefile shows.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(TOOLS)/$(prefix) --override-channels --channel conda-forge $$(sed 's/\(.*\)-/\1=/' <<<$(prefix))
