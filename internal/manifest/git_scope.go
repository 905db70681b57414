package manifest

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A scope says which files of a repository belong to some paths. All are named from its root.
type scope struct {
	repository
	paths []string
}

// covers reports whether a file is read for the paths.
func (s scope) covers(name string) bool {
	return slices.ContainsFunc(s.paths, func(top string) bool {
		rest, below := strings.CutPrefix(name, top+"/")
		return name == top || (below || top == ".") && HasExtension(name) && hiddenDirectory(rest) == "" && !s.isTemplate(name, top)
	})
}

// neighbours reports whether a file outside the paths may be applied by someone else.
// One in a hidden directory is put away, unless the paths are in there too.
func (s scope) neighbours(name string) bool {
	hidden := hiddenDirectory(name)
	return HasExtension(name) && slices.ContainsFunc(s.paths, func(top string) bool { return strings.HasPrefix(top+"/", hidden) })
}

// lostToGlob reports whether a file is deleted and the paths name all of its
// like that are left in its directory, as a shell's dir/*.yaml does.
func (s scope) lostToGlob(name string) bool {
	if _, err := os.Lstat(filepath.Join(s.root, name)); err == nil || !HasExtension(name) {
		return false
	}
	dir := path.Dir(name)
	entries, _ := os.ReadDir(filepath.Join(s.root, dir))
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return path.Ext(e.Name()) != path.Ext(name) || strings.HasPrefix(e.Name(), ".")
	})
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !slices.Contains(s.paths, path.Join(dir, e.Name())) })
}

// formerNames returns the directories that are gone since commit, and whose files git finds again in one of dirs.
func (r repository) formerNames(ctx context.Context, commit string, dirs []string) ([]string, error) {
	out, err := r.git(ctx, "", "diff", "--name-status", "--find-renames", "--diff-filter=R", "-z", commit, "--")
	var former []string
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		from, to := fields[1], fields[2]
		for _, dir := range dirs {
			rest, below := strings.CutPrefix(to, dir+"/")
			old, alike := strings.CutSuffix(from, "/"+rest)
			if below && alike && (scope{r, dirs}).neighbours(from) && !slices.Contains(former, old) && !isDirectory(filepath.Join(r.root, old)) {
				former = append(former, old)
			}
		}
	}
	return former, err
}

// isTemplate reports whether a walk from top meets the file as a Helm template, and so does not read it.
func (r repository) isTemplate(name, top string) bool {
	for dir := filepath.Dir(name); dir != "." && len(dir) >= len(top); dir = filepath.Dir(dir) {
		if holdsTemplates(filepath.Join(r.root, dir)) {
			_, err := os.Stat(filepath.Join(r.root, name))
			return err == nil
		}
	}
	return false
}

// hiddenDirectory returns name up to the slash after its last hidden directory, or "".
func hiddenDirectory(name string) string {
	dir, _ := path.Split(name)
	start := strings.LastIndex("/"+dir, "/.")
	if start < 0 {
		return ""
	}
	return dir[:start+strings.Index(dir[start:], "/")+1]
}
