// Package turn remembers how a project stood when an agent began to work, and what it has been told since.
//
// A record is a cache. Without one, all that differs from HEAD counts as the agent's work.
package turn

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/verdict"
)

const (
	maxKept = 32 << 20 // bytes of uncommitted files in one record
	maxAge  = 7 * 24 * time.Hour
)

// A Record is that of one conversation in one project.
type Record struct {
	Start    *start
	IsJudged bool     // all the work since Start has been
	Told     []string // the findings that the agent has been held for

	workspace *workspace.Workspace
	repo      git.Repo
	path      string
}

// A start is a working tree, as a commit and the files that differed from it.
type start struct {
	Commit string
	Files  map[string]file
}

// A file is what a path held.
type file struct {
	Content  []byte // nil if there was none
	IsUnread bool   // so nothing can be said of it
}

// Open returns the record of a conversation, which may be empty. It is nil outside a git repository.
func Open(w *workspace.Workspace, conversation string) (*Record, error) {
	repo, err := w.Git(false)
	if err != nil {
		return nil, nil //nolint:nilerr // a hook runs in every folder
	}
	cache, err := home.Cache()
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%x.json", sha256.Sum256([]byte(w.Root()+"\x00"+conversation)))
	r := &Record{workspace: w, repo: repo, path: filepath.Join(cache, "turns", name)}
	if data, err := os.ReadFile(r.path); err == nil && json.Unmarshal(data, r) != nil {
		r.Start = nil
	}
	return r, nil
}

// Save keeps the record, and removes those that have long been idle.
func (r *Record) Save() error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	others, _ := os.ReadDir(filepath.Dir(r.path))
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(filepath.Dir(r.path), other.Name())) // the next save tries again
		}
	}
	return home.WriteCache(r.path, data)
}

// Begin takes the working tree as the start. If the last turn was cut short, its start stays, so that its work is
// still judged.
func (r *Record) Begin(ctx context.Context) error {
	if r.Start != nil && !r.IsJudged {
		return nil
	}
	head, err := r.repo.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	differences, err := r.repo.Differences(ctx, head.Base, 0)
	if err != nil {
		return err
	}
	r.Start, r.IsJudged = &start{Commit: head.Base, Files: map[string]file{}}, false
	size := 0
	for _, d := range differences {
		f := file{IsUnread: true}
		if size < maxKept {
			f = r.read(d.Path)
		}
		size += len(f.Content)
		r.Start.Files[d.Path] = f
	}
	return nil
}

func (r *Record) read(path string) file {
	content, err := r.workspace.ReadBytes(path)
	return file{content, err != nil && !errors.Is(err, fs.ErrNotExist)}
}

// Edits returns the files that have changed since the start, by path, with what they held then.
func (r *Record) Edits(ctx context.Context) ([]git.Difference, error) {
	from := r.Start
	if from == nil {
		head, err := r.repo.Resolve(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		from = &start{Commit: head.Base}
	}
	differences, err := r.repo.Differences(ctx, from.Commit, limit.FileSize)
	if err != nil {
		return nil, err
	}
	byPath := map[string]git.Difference{}
	for _, d := range differences {
		byPath[d.Path] = d
	}
	for path, then := range from.Files {
		byPath[path] = git.Difference{Path: path, Old: then.Content}
		if then.IsUnread {
			delete(byPath, path)
		}
	}
	var edits []git.Difference
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		d, now := byPath[path], r.read(path).Content
		if d.Lost || (d.Old == nil) != (now == nil) || !bytes.Equal(d.Old, now) {
			edits = append(edits, d)
		}
	}
	return edits, nil
}

// Untold returns the findings that the agent has not been held for.
func (r *Record) Untold(found []verdict.Finding) []verdict.Finding {
	return slices.DeleteFunc(slices.Clone(found), func(f verdict.Finding) bool {
		return slices.Contains(r.Told, keyOf(f))
	})
}

// Tell notes that the agent is held for some findings.
func (r *Record) Tell(found []verdict.Finding) {
	for _, f := range found {
		r.Told = append(r.Told, keyOf(f))
	}
}

// keyOf returns what a finding is known by while its line moves.
func keyOf(f verdict.Finding) string { return f.Owner.String() + "\x00" + f.Why }
