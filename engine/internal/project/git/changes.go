package git

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Difference is a path that may differ between a commit and the working tree.
type Difference struct {
	Path string
	Old  []byte // nil if the commit lacks it
	Lost bool   // the commit has it, but too large or not in this clone
}

// Differences returns, by path, the files whose content may not be that of a
// commit: committed since, staged, edited or untracked, in submodules too. An
// empty commit stands for nothing at all. Contents over the limit are not read.
func (r Repo) Differences(ctx context.Context, commit string, limit int) ([]Difference, error) {
	tree, submodules, err := r.tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	paths, err := r.touched(ctx, commit, tree)
	if err != nil {
		return nil, err
	}
	var objects []string
	for _, name := range paths {
		if object, had := tree[name]; had {
			objects = append(objects, object)
		}
	}
	contents, err := r.smallObjects(ctx, commit, objects, limit)
	if err != nil {
		return nil, err
	}
	var all []Difference
	for name, spelled := range r.spellings(paths, tree) {
		object, had := tree[name]
		old, isRead := contents[object]
		all = append(all, Difference{Path: spelled, Old: old, Lost: had && !isRead})
	}
	for _, name := range slices.Sorted(maps.Keys(submodules)) {
		all = append(all, r.submoduleDifferences(ctx, name, submodules[name], limit)...)
	}
	slices.SortFunc(all, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	return all, nil
}

func (r Repo) submoduleDifferences(ctx context.Context, name, commit string, limit int) []Difference {
	sub := r.Sub(name)
	if _, present := gitDir(sub.Dir); !present {
		return nil // the listing of files reports that
	}
	inner, err := sub.Differences(ctx, commit, limit)
	if err != nil {
		return []Difference{{Path: name, Lost: true}}
	}
	for i := range inner {
		inner[i].Path = path.Join(name, inner[i].Path)
	}
	return inner
}

// tree returns the objects of a commit's files, and the commits of its submodules.
func (r Repo) tree(ctx context.Context, commit string) (files, submodules map[string]string, err error) {
	if commit == "" {
		return parseTree(nil)
	}
	out, err := r.Run(ctx, nil, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, nil, err
	}
	return parseTree(fields(out))
}

func parseTree(lines []string) (files, submodules map[string]string, err error) {
	files = map[string]string{}
	submodules = map[string]string{}
	for _, line := range lines {
		meta, name, _ := strings.Cut(line, "\t")
		f := strings.Fields(meta) // mode, type, object
		if len(f) != 3 {
			return nil, nil, fmt.Errorf("git ls-tree printed %q, which is not an entry", line)
		}
		if f[0] == submoduleMode {
			submodules[name] = f[2]
		} else {
			files[name] = f[2]
		}
	}
	return files, submodules, nil
}

// touched returns the paths that differ from a commit in the index, or from the
// index in the working tree. No command refreshes the index, as `git diff` does.
func (r Repo) touched(ctx context.Context, commit string, tree map[string]string) ([]string, error) {
	r, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	staged := []string{"diff-index", "-z", "--cached", "--name-only", "--relative", "--ignore-submodules", commit, "--"}
	if commit == "" {
		staged = []string{"ls-files", "-z"}
	}
	out, err := r.Run(ctx, nil, staged...)
	if err != nil {
		return nil, err
	}
	paths := fields(out)
	out, err = r.Run(ctx, nil, "ls-files", "-z", "-v", "--cached", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var unwatched []string // git is told to assume them unchanged, or to skip them
	for _, line := range fields(out) {
		tag, name, _ := strings.Cut(line, " ")
		if tag == "H" {
			continue
		}
		switch info, err := os.Lstat(filepath.Join(r.Dir, name)); {
		case !strings.ContainsAny(tag, "hSs"), tag == "h" && err != nil:
			paths = append(paths, name)
		case err == nil && info.Mode().IsRegular():
			unwatched = append(unwatched, name)
		}
	}
	for names := range slices.Chunk(unwatched, 100) {
		if out, err = r.Run(ctx, nil, append([]string{"hash-object", "--"}, names...)...); err != nil {
			return nil, err
		}
		for i, object := range strings.Fields(string(out)) {
			if object != tree[names[i]] {
				paths = append(paths, names[i])
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// smallObjects returns the contents of those of a commit's objects that are in this clone and
// within a limit.
func (r Repo) smallObjects(ctx context.Context, commit string, ids []string, limit int) (map[string][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	measure := func() ([]byte, error) {
		return r.Run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch-check")
	}
	sizes, err := measure()
	if err != nil { // some versions of git give up at an object that a partial clone has not fetched
		var listed []byte
		listed, err = r.Run(ctx, nil, "rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", commit, "--")
		if err != nil {
			return nil, err
		}
		missing := slices.Sorted(strings.FieldsSeq(string(listed)))
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			_, isMissing := slices.BinarySearch(missing, "?"+id)
			return isMissing
		})
		if sizes, err = measure(); err != nil {
			return nil, err
		}
	}
	var small []string
	for line := range strings.Lines(string(sizes)) {
		var id, kind string
		var size int
		if _, err := fmt.Sscan(line, &id, &kind, &size); err == nil && size <= limit {
			small = append(small, id)
		}
	}
	return r.Objects(ctx, small)
}

// Objects returns the contents of objects by their IDs, less any that are missing.
func (r Repo) Objects(ctx context.Context, ids []string) (map[string][]byte, error) {
	if len(ids) == 0 {
		return map[string][]byte{}, nil
	}
	out, err := r.Run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	return parseObjects(out)
}

func parseObjects(out []byte) (map[string][]byte, error) {
	contents := map[string][]byte{}
	for len(out) > 0 {
		var line []byte
		line, out, _ = bytes.Cut(out, []byte("\n"))
		f := strings.Fields(string(line)) // ID, type, size; or ID, "missing"
		if len(f) != 3 {
			continue
		}
		size, err := strconv.Atoi(f[2])
		if err != nil || size < 0 || size >= len(out) {
			return nil, fmt.Errorf("git cat-file cut the object %s short", f[0])
		}
		contents[f[0]] = out[:size:size]
		out = out[size+1:]
	}
	return contents, nil
}
