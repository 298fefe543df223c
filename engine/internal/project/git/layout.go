package git

// This file finds a repository's folders without starting git, which would take
// longer than a whole warm query.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ripple/engine/internal/base/home"
)

// Top returns the top of the working tree around a folder, or else that folder
// and false. A repository around the whole home folder, as for dotfiles, does not count.
func Top(dir string) (string, bool) {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, ok := gitDir(top); ok && !home.IsIn(top) {
			return top, true
		}
	}
	return dir, false
}

// CheckNotBare returns an error if a folder is a repository with no working tree, or only
// points at one, as the folder around a set of worktrees may.
func CheckNotBare(dir string) error {
	own, ok := gitDir(dir)
	if !ok {
		own = dir
	}
	objects, _ := os.Lstat(filepath.Join(own, "objects")) // nil if there are none
	config, _ := readSmall(filepath.Join(own, "config"))
	if objects == nil || !strings.Contains(config, "\n\tbare = true") {
		return nil
	}
	return fmt.Errorf("%s is a bare repository, which has no files to read: ask in one of its worktrees, or make one with `git worktree add DIR`", dir)
}

// gitDir returns the folder that holds a working tree's HEAD and index.
func gitDir(top string) (string, bool) {
	dir := filepath.Join(top, ".git")
	if link, ok := readPath(top, dir, "gitdir: "); ok {
		dir = link
	}
	_, err := os.Lstat(filepath.Join(dir, "HEAD"))
	return dir, err == nil
}

// CommonDir returns the folder that a working tree shares with its linked ones,
// or "" if there is no working tree at that path.
func CommonDir(top string) string {
	dir, ok := gitDir(top)
	if !ok {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(sharedWith(dir)) // "" on failure
	return resolved
}

// sharedWith returns the folder that a working tree's own git folder takes its refs from.
func sharedWith(dir string) string {
	if common, ok := readPath(dir, filepath.Join(dir, "commondir"), ""); ok {
		return common
	}
	return dir
}

// readPath reads a file that holds a path, which is relative to base.
func readPath(base, file, prefix string) (string, bool) {
	text, read := readSmall(file)
	path, ok := strings.CutPrefix(strings.TrimSpace(text), prefix)
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return path, read && ok
}

func readSmall(file string) (string, bool) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 64<<10 {
		return "", false
	}
	data, err := os.ReadFile(file)
	return string(data), err == nil
}
