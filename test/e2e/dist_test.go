package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// must runs a program outside this module's workspace, as a user would.
func must(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	output, err := run(dir, "env", append([]string{"GOWORK=off", program}, args...)...)
	require.NoError(t, err)
	return output
}

func assertAppliesTheExample(t *testing.T, dir, fleetgate string) {
	t.Helper()
	applied := must(t, dir, fleetgate, "dev", "--", "kubectl", "apply", "--filename", "examples/claim")
	assert.Regexp(t, `camundaclusterclaim\.fleet\.camunda\.io/\S+ created`, applied)
}

func TestDist(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	// A release build differs in CGO_ENABLED and -trimpath, which would compile every dependency again.
	must(t, repository, "make", "dist", "DIST="+dist, "VERSION=1.2.3", "PLATFORMS=linux/"+runtime.GOARCH, "RELEASE_BUILD=go build", "HELM="+helm4)
	assert.Equal(t, 3, strings.Count(must(t, dist, "sha256sum", "--check", "checksums.txt"), "OK"))

	t.Run("the archive", func(t *testing.T) {
		unpacked := t.TempDir()
		must(t, unpacked, "tar", "--strip-components=1", "-xzf", filepath.Join(dist, "fleetgate_1.2.3_linux_"+runtime.GOARCH+".tar.gz"))
		assertAppliesTheExample(t, unpacked, "./fleetgate")
	})

	t.Run("the chart", func(t *testing.T) {
		rendered := must(t, dist, helm4, "template", "fleetgate-1.2.3.tgz", "--set", "image.repository=example.com/fleetgate,certificates.mode=self-managed")
		assert.True(t, strings.Contains(rendered, `image: "example.com/fleetgate:1.2.3"`))
		assert.True(t, strings.Contains(rendered, "name: camundaclusterclaims.fleet.camunda.io"))
	})

	t.Run("the image", func(t *testing.T) {
		type descriptor struct{ Digest string }
		var document struct {
			Manifests, Layers []descriptor
			Config            struct {
				descriptor
				User       string
				Entrypoint []string
			}
		}
		layout := t.TempDir()
		must(t, layout, "tar", "-xf", filepath.Join(dist, "fleetgate_1.2.3_image.oci.tar"))
		blob := func(d descriptor) string {
			return filepath.Join(layout, "blobs", strings.Replace(d.Digest, ":", "/", 1))
		}
		read := func(path string) {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(content, &document))
		}
		read(filepath.Join(layout, "index.json"))
		read(blob(document.Manifests[0])) // the platforms
		read(blob(document.Manifests[0])) // this platform's image
		read(blob(document.Config.descriptor))

		assert.Equal(t, "65532:65532", document.Config.User)
		root := t.TempDir()
		must(t, root, "tar", "-xzf", blob(document.Layers[0]))
		files := must(t, root, "find", ".")
		version := must(t, root, "HOME=", "XDG_CACHE_HOME=", "TMPDIR="+filepath.Join(root, "tmp"), filepath.Join(root, document.Config.Entrypoint[0]), "version")
		assert.Contains(t, version, "fleetgate 1.2.3 ")
		assert.Equal(t, files, must(t, root, "find", "."), "the binary must start in a read-only root")
	})
}

func TestBuildFromAClone(t *testing.T) {
	t.Parallel()
	source, err := filepath.Abs(repository)
	require.NoError(t, err)
	clone := t.TempDir()
	must(t, clone, "git", "clone", "--quiet", "--depth=1", "file://"+source, ".")
	must(t, clone, "make", "build")
	assertAppliesTheExample(t, clone, "bin/fleetgate")
}
