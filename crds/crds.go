// Package crds embeds the CustomResourceDefinitions that are generated from the
// API types in its subpackages.
package crds

import (
	"embed"
	"fmt"
	"io/fs"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// Manifests holds one file for each CRD, named manifests/<group>_<plural>.yaml.
//
//go:embed manifests/*.yaml
var Manifests embed.FS

// Definitions parses every CRD, in the order of their file names.
func Definitions() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	files, err := fs.Glob(Manifests, "manifests/*.yaml")
	if err != nil {
		return nil, err
	}
	definitions := make([]*apiextensionsv1.CustomResourceDefinition, len(files))
	for i, file := range files {
		data, err := Manifests.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if err := yaml.Unmarshal(data, &definitions[i]); err != nil {
			return nil, fmt.Errorf("parse %s: %w", file, err)
		}
	}
	return definitions, nil
}
