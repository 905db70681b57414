package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPatchesBesideACRDArePassedOver(t *testing.T) {
	const patch = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com}, spec: {conversion: {strategy: Webhook}}}`
	dir := fileTree{"bases/gadgets.yaml": gadgetCRD, "patches/webhook.yaml": patch, "kustomization.yaml": "resources: [bases/gadgets.yaml]"}.write(t, t.TempDir())
	object := scratchFile(t, gadget("a", "size: 2"))
	assert.Contains(t, author(t, 0, "check", object, "--crds", dir), "1 admitted")
	assert.Contains(t, author(t, 0, "crds", "diff", dir, dir), "CRDs compared: 1")
	author(t, 0, "test", volumeCases, "--crds", volumeCRD, "--crds", dir)
	assert.Contains(t, author(t, exitCannotRun, "check", object, "--crds", dir+"/patches"), "a server would refuse the CRD")
}

func TestAPathHoldsOneCRDOfEachName(t *testing.T) {
	copies := fileTree{"a.yaml": gadgetCRD, "b.yaml": gadgetCRD}.write(t, t.TempDir())
	assert.Contains(t, author(t, 0, "crds", "diff", copies, copies), "CRDs compared: 1")
	channels := fileTree{"a.yaml": gadgetCRD, "b.yaml": with(gadgetCRD, "cannot shrink", "cannot grow")}.write(t, t.TempDir())
	object := scratchFile(t, gadget("a", "size: 1"))
	for _, args := range [][]string{{"crds", "diff", copies, channels}, {"check", object, "--crds", channels}, {"test", volumeCases, "--crds", channels}} {
		assert.Contains(t, author(t, exitCannotRun, args...), "two different CRDs named gadgets.example.com")
	}
	assert.Contains(t, author(t, exitRefused, "check", object, "--old", scratchFile(t, gadget("a", "size: 2")),
		"--crds", channels+"/a.yaml", "--crds", channels+"/b.yaml"), "cannot grow")
	assert.Contains(t, author(t, exitCannotRun, "test", volumeCases, "--crds", copies+"/a.yaml", volumeCRD), "crd.yaml was taken for a file of cases")
}
