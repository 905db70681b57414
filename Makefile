SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

.PHONY: generate generate-crds
generate: generate-crds ## Regenerate every generated file

generate-crds:
	go tool controller-gen object crd paths=./crds/... output:crd:stdout | go run ./internal/generate/crds crds/manifests
