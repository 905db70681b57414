package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// writeImage writes an OCI layout, as a tar file, whose one tag covers all the platforms.
func (r release) writeImage(name string, platforms []string) error {
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, text := range platforms {
		platform, err := v1.ParsePlatform(text)
		if err != nil {
			return err
		}
		image, err := r.image(platform)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}

	dir, err := layout.Write(filepath.Join(r.dist, "build", "image"), empty.Index)
	if err != nil {
		return err
	}
	if err := dir.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": r.version})); err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := writeTar(&archive, entry{from: string(dir)}); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.dist, name), archive.Bytes(), 0o644)
}

// envtestDir is made by envtest, which `dev` links in, as any command starts. It
// panics if it cannot, so the directory has to be there in a read-only root.
const envtestDir = "tmp/kubebuilder-envtest"

// image holds the same as the Dockerfile's.
func (r release) image(platform *v1.Platform) (v1.Image, error) {
	var files bytes.Buffer
	if err := writeTar(&files, entry{r.binary(platform.String()), "fleetgate"}, entry{name: "tmp"}, entry{name: envtestDir}); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files.Bytes())), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS:           platform.OS,
		Architecture: platform.Architecture,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       "65532:65532",
			Entrypoint: []string{"/fleetgate"},
			Labels: map[string]string{
				"org.opencontainers.image.title":    "fleetgate",
				"org.opencontainers.image.version":  r.version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
