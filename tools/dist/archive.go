package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// entry is a file or directory on disk, and its name in an archive. Without a source it is an empty directory.
type entry struct{ from, name string }

func (r release) writeArchive(name, platform string) error {
	entries := []entry{{r.binary(platform), name + "/fleetgate"}}
	for _, included := range []string{"LICENSE", "README.md", "docs", "examples"} {
		entries = append(entries, entry{filepath.Join(r.source, included), name + "/" + included})
	}
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	if err := errors.Join(writeTar(compressed, entries...), compressed.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.dist, name+".tar.gz"), archive.Bytes(), 0o644)
}

// writeTar leaves out owners, times and the builder's umask.
func writeTar(w io.Writer, entries ...entry) error {
	archive := tar.NewWriter(w)
	for _, e := range entries {
		if e.from == "" {
			if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: e.name + "/", Mode: 0o755, ModTime: time.Unix(0, 0)}); err != nil {
				return err
			}
			continue
		}
		err := filepath.Walk(e.from, func(path string, info fs.FileInfo, err error) error {
			if err != nil || info.IsDir() {
				return err
			}
			relative, err := filepath.Rel(e.from, path)
			if err != nil {
				return err
			}
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			header := &tar.Header{Name: filepath.Join(e.name, relative), Mode: 0o644, Size: int64(len(content)), ModTime: time.Unix(0, 0)}
			if info.Mode()&0o100 != 0 {
				header.Mode = 0o755
			}
			if err := archive.WriteHeader(header); err != nil {
				return err
			}
			_, err = archive.Write(content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
