package manifest

import (
	"path/filepath"
	"strings"
)

func isKustomization(name string) bool {
	return strings.HasPrefix(filepath.Base(name), "kustomization.y")
}

// patchesAmong names the files that a kustomization among the sources lists as
// patches. They look like manifests, and are only parts of objects.
func patchesAmong(sources []Source) map[string]bool {
	patches := map[string]bool{}
	for _, source := range sources {
		if !isKustomization(source.Name) {
			continue
		}
		for chunk, err := range source.Chunks() {
			// Whoever reads the source for its objects reports the error.
			if err != nil {
				break
			}
			value, _, _ := chunk.parse()
			for _, path := range patchPaths(value) {
				patches[filepath.Join(filepath.Dir(source.Name), path)] = true
			}
		}
	}
	return patches
}

func patchPaths(kustomization any) []string {
	var paths []string
	fields, _ := kustomization.(map[string]any)
	for _, key := range []string{"patches", "patchesStrategicMerge"} {
		items, _ := fields[key].([]any)
		for _, item := range items {
			if patch, ok := item.(map[string]any); ok {
				item = patch["path"]
			}
			if path, ok := item.(string); ok {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
