package manifest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Base is an earlier commit of the files at some paths.
type Base struct {
	// Unchanged and Changed hold the files at the paths as they were. A deleted file has changed.
	Unchanged, Changed []Source
	// Before and After hold the changed files outside the paths, as they were
	// and as they are. An object may have moved from or to one of them.
	Before, After []Source
}

// OpenBase reads the commit at which HEAD left ref, so that what ref has gained
// since does not look removed. The paths must be in one git work tree.
func OpenBase(ctx context.Context, ref string, paths []string) (*Base, error) {
	repo, within, err := openRepository(ctx, paths)
	if err != nil {
		return nil, err
	}
	commit, err := repo.git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil && ref == "HEAD" {
		// A hook runs before the first commit too, when every object is new.
		return &Base{}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not a commit in %s; a shallow clone may need to fetch it", ref, repo.root)
	}
	// A shallow clone may lack the common ancestor, and then ref itself is the best base.
	if ancestor, err := repo.git(ctx, "", "merge-base", strings.TrimSpace(commit), "HEAD"); err == nil {
		commit = ancestor
	}
	commit = strings.TrimSpace(commit)

	tree, treeErr := repo.git(ctx, "", "ls-tree", "-r", "-z", commit)
	modified, diffErr := repo.git(ctx, "", "diff", "--name-only", "--no-renames", "-z", commit, "--")
	untracked, filesErr := repo.git(ctx, "", "ls-files", "--others", "--exclude-standard", "-z")
	former, renamesErr := repo.formerNames(ctx, commit, within)
	if err := errors.Join(treeErr, diffErr, filesErr, renamesErr); err != nil {
		return nil, err
	}
	area := scope{repo, slices.Concat(within, former)}

	base, changed := &Base{}, map[string]bool{}
	for _, name := range strings.Split(modified+untracked, "\x00") {
		changed[name] = true
		path := filepath.Join(repo.root, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !area.covers(name) && area.neighbours(name) {
			base.After = append(base.After, fromFile(path, true))
		}
	}
	var names, blobs []string
	covered := map[string]bool{}
	for entry := range strings.SplitSeq(tree, "\x00") {
		header, name, _ := strings.Cut(entry, "\t")
		covered[name] = area.covers(name) || changed[name] && area.lostToGlob(name)
		switch {
		case !covered[name] && (!changed[name] || !area.neighbours(name)):
		case strings.HasPrefix(header, "100"):
			names, blobs = append(names, name), append(blobs, strings.Fields(header)[2])
		case strings.HasPrefix(header, "120") && !strings.Contains(name, "\n"):
			// A symbolic link stays as it is when the file behind it changes.
			changed[name] = true
			names, blobs = append(names, name), append(blobs, commit+":"+name)
		}
	}
	contents, err := repo.read(ctx, blobs)
	for i, content := range contents {
		source := FromBytes(repo.display(names[i]), content)
		source.Found = true
		switch {
		case !covered[names[i]]:
			base.Before = append(base.Before, source)
		case changed[names[i]]:
			base.Changed = append(base.Changed, source)
		default:
			base.Unchanged = append(base.Unchanged, source)
		}
	}
	patches := patchesAmong(slices.Concat(base.Changed, base.Unchanged))
	isPatch := func(source Source) bool { return patches[source.Name] }
	base.Changed, base.Unchanged = slices.DeleteFunc(base.Changed, isPatch), slices.DeleteFunc(base.Unchanged, isPatch)
	return base, err
}

type repository struct{ root, workDir string }

// openRepository also returns the paths as named from the root.
func openRepository(ctx context.Context, paths []string) (repository, []string, error) {
	if len(paths) == 0 || slices.Contains(paths, "-") {
		return repository{}, nil, errors.New("standard input has no history; give its earlier version with --old")
	}
	start := realPath(paths[0])
	for !isDirectory(start) {
		start = filepath.Dir(start)
	}
	root, err := repository{root: start}.git(ctx, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return repository{}, nil, err
	}
	repo := repository{root: realPath(strings.TrimSuffix(root, "\n")), workDir: realPath(".")}

	var within []string
	for _, path := range paths {
		relative, err := filepath.Rel(repo.root, realPath(path))
		if err != nil || !filepath.IsLocal(relative) {
			return repository{}, nil, fmt.Errorf("%s is outside the repository %s", path, repo.root)
		}
		within = append(within, filepath.ToSlash(relative))
	}
	return repo, within, nil
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// display names a file as the user would.
func (r repository) display(name string) string {
	path := filepath.Join(r.root, name)
	if relative, err := filepath.Rel(r.workDir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func (r repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Stdin, command.Stderr = r.root, strings.NewReader(stdin), &stderr
	// Git sets GIT_DIR for hooks, and would then take any directory for the root.
	command.Env = slices.DeleteFunc(command.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_DIR=") })
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(stderr.Bytes()), err)
	}
	return string(out), nil
}

// read follows symbolic links. One that leads to no file of the commit reads as empty.
func (r repository) read(ctx context.Context, blobs []string) ([][]byte, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := r.git(ctx, strings.Join(blobs, "\n")+"\n", "cat-file", "--follow-symlinks", "--batch=%(objecttype) %(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(blobs))
	for i := range blobs {
		header, rest, _ := strings.Cut(out, "\n")
		kind, length, _ := strings.Cut(header, " ")
		size, err := strconv.Atoi(length)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cat-file: %s", header)
		}
		if out = rest[size+1:]; kind == "blob" {
			contents[i] = []byte(rest[:size])
		}
	}
	return contents, nil
}
