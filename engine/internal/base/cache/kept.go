package cache

// This file keeps a worktree's last few indexes by the content that they were made from, so that
// to go back to a branch, or to add a worktree, analyses nothing again.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The bounds on what is kept for one worktree.
const (
	maxKept     = 12
	maxKeptSize = 512 << 20
)

func keptName(content uint64) string { return fmt.Sprintf("kept-%016x", content) }

// Keep gives a file of a worktree's folder a second name, under which [Kept] finds it. It drops
// those that were least recently used. Where there are no hard links, nothing is kept.
func Keep(file string, content uint64) {
	dir := filepath.Dir(file)
	_ = os.Remove(filepath.Join(dir, keptName(content)))
	_ = os.Link(file, filepath.Join(dir, keptName(content)))

	var kept []os.FileInfo
	entries, _ := os.ReadDir(dir) // others may be deleting
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "kept-") {
			kept = append(kept, info)
		}
	}
	slices.SortFunc(kept, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for i, info := range kept {
		size += info.Size()
		if i >= maxKept || size > maxKeptSize {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}

// Kept returns the file that is kept for some content, in a worktree's folder or any other's, or "".
func Kept(dir string, content uint64) string {
	folders := []string{dir}
	entries, _ := os.ReadDir(filepath.Dir(dir)) // it may not exist yet
	for _, entry := range entries {
		folders = append(folders, filepath.Join(filepath.Dir(dir), entry.Name()))
	}
	for _, folder := range folders {
		if file := filepath.Join(folder, keptName(content)); os.Chtimes(file, time.Time{}, time.Now()) == nil {
			return file
		}
	}
	return ""
}
