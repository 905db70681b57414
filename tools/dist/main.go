// Command dist packs the binaries that `make dist` built into archives and an
// OCI image, without a container engine. The same input gives the same bytes.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.source, "source", "", "the checkout")
	flag.StringVar(&r.dist, "dist", "", "where build/OS/ARCH/fleetgate is, and where the results go")
	flag.StringVar(&r.version, "version", "", "the version to name the results by")
	flag.Parse()
	if err := r.pack(flag.Args()); err != nil {
		log.Fatal("dist: ", err)
	}
}

type release struct{ source, dist, version string }

func (r release) binary(platform string) string {
	return filepath.Join(r.dist, "build", platform, "fleetgate")
}

func (r release) pack(platforms []string) error {
	files := []string{"fleetgate-" + r.version + ".tgz"}
	var linux []string
	for _, platform := range platforms {
		name := "fleetgate_" + r.version + "_" + strings.ReplaceAll(platform, "/", "_")
		if err := r.writeArchive(name, platform); err != nil {
			return fmt.Errorf("pack %s: %w", platform, err)
		}
		files = append(files, name+".tar.gz")
		if strings.HasPrefix(platform, "linux/") {
			linux = append(linux, platform)
		}
	}
	if len(linux) > 0 {
		name := "fleetgate_" + r.version + "_image.oci.tar"
		if err := r.writeImage(name, linux); err != nil {
			return fmt.Errorf("build the image: %w", err)
		}
		files = append(files, name)
	}
	return r.writeChecksums(files)
}

func (r release) writeChecksums(files []string) error {
	var sums []byte
	for _, name := range files {
		content, err := os.ReadFile(filepath.Join(r.dist, name))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join(r.dist, "checksums.txt"), sums, 0o644)
}
