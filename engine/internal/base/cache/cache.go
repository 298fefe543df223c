// Package cache lays out the cache folder, and keeps it within bounds.
//
//	index/NAME-HASH/   one worktree's index; its file "root" names the worktree
//	shared/            what several worktrees can use, such as dependencies' types
//	mirrors/           the copies of source that running servers read; each removes its own
//	servers/           installed language servers, which are never removed here
//	turn               the lock by which large updates take turns
//
// Anything in the first two may be deleted at any moment, at the cost of time.
package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/base/home"
)

const (
	// MaxSize is the number of bytes past which the least recently used parts go.
	MaxSize = 4 << 30
	maxIdle = 30 * 24 * time.Hour

	// A temporary file that is this old was left by a process that died.
	maxTemporaryAge = time.Hour
)

// Worktree returns the folder for the index of the worktree at root.
func Worktree(root string) (string, error) {
	dir, err := home.Cache()
	name := []rune(filepath.Base(root))
	folder := fmt.Sprintf("%s-%016x", string(name[:min(len(name), 40)]), xxhash.Sum64String(root))
	return filepath.Join(dir, "index", folder), err
}

// Shared returns the folder for what belongs to no one worktree. It may not exist yet.
func Shared() (string, error) {
	dir, err := home.Cache()
	return filepath.Join(dir, "shared"), err
}

// Turn returns the path of the lock that large updates take, given any worktree's folder.
func Turn(dir string) string { return filepath.Join(dir, "..", "..", "turn") }

// Touch records that a worktree's index is in use.
func Touch(dir, root string) error {
	file := filepath.Join(dir, "root")
	if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) < time.Hour {
		return nil
	}
	return home.WriteCache(file, []byte(root))
}

// A Part is a worktree's index, or one shared file.
type Part struct {
	Path string
	Root string // the worktree; empty for a shared file
	Size int64
	Used time.Time
}

// Parts returns the cache's parts, the most recently used first.
func Parts() ([]Part, error) {
	dir, err := home.Cache()
	if err != nil {
		return nil, err
	}
	var parts []Part
	for _, folder := range []string{"index", "shared"} {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // it may not exist yet
		for _, entry := range entries {
			parts = append(parts, measure(filepath.Join(dir, folder, entry.Name())))
		}
	}
	slices.SortFunc(parts, func(a, b Part) int { return b.Used.Compare(a.Used) })
	return parts, nil
}

func measure(path string) Part {
	root, _ := os.ReadFile(filepath.Join(path, "root")) // a shared file has none
	part := Part{Path: path, Root: string(root)}
	var files []fs.FileInfo
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, _ error) error { // others may be deleting
		if entry == nil {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			isCounted := slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
			files = append(files, info)
			if !isCounted { // a kept file has two names
				part.Size += info.Size()
			}
			if info.ModTime().After(part.Used) {
				part.Used = info.ModTime()
			}
		}
		return nil
	})
	return part
}

// Trim removes the indexes of worktrees that are gone, what has long been idle,
// and then the least recently used, until the rest fits. It spares one folder.
func Trim(spare string) {
	parts, _ := Parts() // with no cache folder there is nothing to trim
	var total int64
	for _, part := range parts {
		_, err := os.Stat(part.Root)
		gone := part.Root != "" && errors.Is(err, fs.ErrNotExist)
		if part.Path != spare && (gone || time.Since(part.Used) > maxIdle || total+part.Size > MaxSize) {
			_ = os.RemoveAll(part.Path) // or else the next trim will
			continue
		}
		total += part.Size
		removeTemporary(part.Path)
	}
}

// removeTemporary removes the unfinished files that a dead process left in a folder.
func removeTemporary(dir string) {
	entries, _ := os.ReadDir(dir) // it may be a file
	for _, entry := range entries {
		isTemporary := strings.HasPrefix(entry.Name(), "tmp-")
		if info, err := entry.Info(); err == nil && isTemporary && time.Since(info.ModTime()) >= maxTemporaryAge {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // or else the next trim will
		}
	}
}

// Clean removes every part, and returns the number of bytes freed.
func Clean() (int64, error) {
	parts, err := Parts()
	var freed int64
	for _, part := range parts {
		freed += part.Size
		err = errors.Join(err, os.RemoveAll(part.Path))
	}
	return freed, err
}
