package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// StdinName stands for the file name of standard input.
const StdinName = "<stdin>"

// A Source is a file that can be read any number of times.
type Source struct {
	Name string
	// Found marks a file that was not named but met in a directory, and so need not be a manifest.
	Found bool
	open  func() (io.ReadCloser, error)
}

// FromBytes returns a source that holds data.
func FromBytes(name string, data []byte) Source {
	return Source{Name: name, open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

func fromFile(path string, found bool) Source {
	return Source{Name: path, Found: found, open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

// A Skip is a path that may hold objects and is not read.
type Skip struct{ Path, Reason string }

const (
	helmTemplate    = "templates of a Helm chart: check the output of helm template instead"
	kustomizePatch  = "patches of a kustomization: check the output of kustomize build instead"
	linkedDirectory = "symbolic links to directories: give each as a path of its own"
)

// Files are the sources that some paths lead to.
type Files struct {
	Sources []Source
	Skipped []Skip

	seen   map[string]bool
	spools []*os.File
}

// Open finds the files at paths, "-" meaning stdin. A directory gives its
// .yaml, .yml and .json files at any depth, by name, except in hidden directories.
func Open(paths []string, stdin io.Reader) (*Files, error) {
	files := &Files{seen: map[string]bool{}}
	for _, path := range paths {
		if err := files.add(path, stdin); err != nil {
			files.Close()
			return nil, err
		}
	}
	patches := patchesAmong(files.Sources)
	files.Sources = slices.DeleteFunc(files.Sources, func(source Source) bool {
		if patches[source.Name] {
			files.Skipped = append(files.Skipped, Skip{source.Name, kustomizePatch})
		}
		return patches[source.Name]
	})
	return files, nil
}

// Close removes the copies of pipes.
func (f *Files) Close() {
	for _, spool := range f.spools {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}
}

func (f *Files) add(path string, stdin io.Reader) error {
	if path == "-" {
		return f.spool(StdinName, stdin)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return f.walk(path)
	case info.Mode().IsRegular():
		f.addFile(path, false)
		return nil
	}
	pipe, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.spool(path, pipe), pipe.Close())
}

func (f *Files) addFile(path string, found bool) {
	if path = filepath.Clean(path); !f.seen[path] {
		f.seen[path] = true
		f.Sources = append(f.Sources, fromFile(path, found))
	}
}

func (f *Files) walk(root string) error {
	var templates []string
	// The separator makes the walk follow a root that is a symbolic link.
	root += string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.IsDir() && holdsTemplates(path):
			templates = append(templates, filepath.Clean(path)+string(filepath.Separator))
		case entry.Type() == fs.ModeSymlink && !strings.HasPrefix(entry.Name(), ".") && isDirectory(path):
			// Neither git nor kubectl follows one, and it may lead in a circle.
			f.Skipped = append(f.Skipped, Skip{filepath.Clean(path), linkedDirectory})
		case entry.IsDir(), !HasExtension(path), !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink:
		case slices.ContainsFunc(templates, func(dir string) bool { return strings.HasPrefix(path, dir) }):
			f.Skipped = append(f.Skipped, Skip{filepath.Clean(path), helmTemplate})
		default:
			f.addFile(path, true)
		}
		return nil
	})
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func holdsTemplates(dir string) bool {
	if filepath.Base(dir) != "templates" {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, "..", "Chart.yaml"))
	return err == nil
}

// HasExtension reports whether a file of that name is read when it is met in a directory.
func HasExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
}

// spool copies a pipe to a file, so that it can be read again without being held in memory.
func (f *Files) spool(name string, pipe io.Reader) error {
	if pipe == nil {
		return fmt.Errorf("%s cannot be read here; name a file", name)
	}
	const inMemory = 8 << 20
	head, err := io.ReadAll(io.LimitReader(pipe, inMemory))
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	if len(head) < inMemory {
		f.Sources = append(f.Sources, FromBytes(name, head))
		return nil
	}
	spool, err := os.CreateTemp("", "fleetgate-input-")
	if err != nil {
		return fmt.Errorf("copy %s: %w", name, err)
	}
	f.spools = append(f.spools, spool)
	size, err := io.Copy(spool, io.MultiReader(bytes.NewReader(head), pipe))
	if err != nil {
		return fmt.Errorf("copy %s: %w", name, err)
	}
	f.Sources = append(f.Sources, Source{Name: name, open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(spool, 0, size)), nil
	}})
	return nil
}
