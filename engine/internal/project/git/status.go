package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Summary names a commit.
type Summary struct {
	ID, Author, Subject string
	Date                string // when it was written, in RFC 3339
}

// Recent returns up to n commits from HEAD backwards, and none before the first
// commit. Below the top of a working tree, it takes those that touch the folder.
func (r Repo) Recent(ctx context.Context, n int) ([]Summary, error) {
	head, err := r.Resolve(ctx, "HEAD")
	if err != nil || head.Base == "" {
		return nil, err
	}
	args := []string{
		"log", "-z", "--max-count=" + strconv.Itoa(n), "--no-color", "--no-notes", "--no-patch", "--no-follow",
		"--encoding=UTF-8", "--format=%H%x00%an%x00%s%x00%aI", head.Base, "--",
	}
	if r.prefix() != "" {
		args = append(args, ".")
	}
	out, err := r.pinned().Run(ctx, nil, args...)
	var commits []Summary
	for f := range slices.Chunk(fields(out), 4) {
		if len(f) == 4 {
			commits = append(commits, Summary{f[0], f[1], f[2], f[3]})
		}
	}
	return commits, err
}

// A Status says how a path differs from HEAD.
type Status struct {
	Path string
	From string // the old path, after a rename or a copy
	Code string // the two letters of git status: for the index, then the working tree
}

// Status returns the paths with uncommitted changes, in order, and untracked
// files one by one.
func (r Repo) Status(ctx context.Context) ([]Status, error) {
	plain, err := r.pinned().withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	// Git would look into a submodule with the filters that the submodule names.
	out, err := plain.Run(ctx, nil,
		"status", "--porcelain=v1", "-z", "--untracked-files=all", "--renames", "--ignore-submodules=dirty", "--", ".")
	if err != nil {
		return nil, err
	}
	all := parseStatus(fields(out), r.prefix())
	_, submodules, err := plain.Tracked(ctx, ".")
	for _, name := range submodules {
		if !slices.ContainsFunc(all, func(s Status) bool { return s.Path == name }) && r.Sub(name).dirty(ctx) {
			all = append(all, Status{Path: name, Code: " M"})
		}
	}
	slices.SortStableFunc(all, func(a, b Status) int { return cmp.Compare(a.Path, b.Path) })
	return all, err
}

func parseStatus(items []string, prefix string) []Status {
	var all []Status
	for i := 0; i < len(items); i++ {
		if len(items[i]) < len("XY a") {
			continue
		}
		s := Status{Code: items[i][:2], Path: strings.TrimPrefix(items[i][3:], prefix)}
		if strings.ContainsAny(s.Code, "RC") && i+1 < len(items) {
			i++
			s.From = strings.TrimPrefix(items[i], prefix)
		}
		all = append(all, s)
	}
	return all
}

// dirty reports whether a submodule is checked out and has changes. One that git
// cannot read may have some.
func (r Repo) dirty(ctx context.Context) bool {
	resolved, _ := filepath.EvalSymlinks(r.Dir) // "" on failure
	if _, present := gitDir(r.Dir); !present || resolved != r.Dir {
		return false
	}
	changes, err := r.Status(ctx)
	return err != nil || len(changes) > 0
}

// prefix returns the folder's path from the top of its working tree, with a final
// slash, or "" at the top.
func (r Repo) prefix() string {
	top, _ := Top(r.Dir)
	if rel, err := filepath.Rel(top, r.Dir); err == nil && rel != "." {
		return filepath.ToSlash(rel) + "/"
	}
	return ""
}

// pinned returns a Repo that core.worktree cannot point at another folder.
func (r Repo) pinned() Repo {
	top, _ := Top(r.Dir)
	r.options = append(slices.Clip(r.options), "--work-tree="+top)
	return r
}
