// Package history mines a repository's commits for functions that were changed
// together, as cases by which to judge retrieval.
//
// A window is one older commit and some that came after it. Only the older commit is
// indexed, in a folder of its own, so no answer can have seen the change it is asked about.
package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/settings"
	"ripple/index"
)

// A Case is a commit, with the functions of the window's base that it went on to change.
type Case struct {
	Commit, Subject string
	Functions       []index.ID
}

// Seeds returns up to three of a case's functions, evenly spread, to ask from.
func (c Case) Seeds() []index.ID {
	seeds := make([]index.ID, min(len(c.Functions), 3))
	for i := range seeds {
		seeds[i] = c.Functions[i*len(c.Functions)/len(seeds)]
	}
	return seeds
}

// A Window is an indexed older commit, and the cases that follow it.
type Window struct {
	*indexer.Indexer // nil if there is no base
	View             *indexed.View
	Base             string
	Cases            []Case
	Commits          int // how many were looked at
}

// The bounds of a case. A commit beyond them is a sweep, not a change that hangs together.
const (
	maxFiles     = 20
	minFunctions = 2
	maxFunctions = 10
)

// commitsPerCase is about how many commits that edit source it takes to yield a case.
const commitsPerCase = 4

// Open returns the window of up to n cases that ends at a commit. It unpacks the base
// into a new folder at dir, unless that is there already.
func Open(
	ctx context.Context, languages *lang.Set, repo git.Repo, tip string, n int, dir string, wait indexer.Wait,
) (*Window, error) {
	span := commitsPerCase * max(n, 20) // cases come in bursts, which a short span may miss
	log, err := repo.Log(ctx, tip, 10*span)
	if err != nil {
		return nil, err
	}
	w := &Window{Commits: len(log)}
	for i := range log {
		log[i].Edits = slices.DeleteFunc(log[i].Edits, func(e git.Edit) bool { return !isProduct(languages, e.Path) })
	}
	log = slices.DeleteFunc(log, func(c git.Commit) bool { return c.Files > maxFiles || len(c.Edits) == 0 })
	if len(log) == 0 {
		return w, nil
	}
	// In a short history, the base must be late enough to hold some code.
	log = log[:min(span, (len(log)*3+3)/4)]
	w.Base = log[len(log)-1].Parent // which holds none of these commits, as parents come last
	if err := unpack(ctx, languages, repo, w.Base, dir); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	if w.Indexer, err = indexer.New(dir, languages); err != nil {
		return nil, err
	}
	if w.View, err = w.Present(ctx, wait); err == nil {
		err = w.mine(ctx, repo, log, n)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close ends the window's indexer.
func (w *Window) Close() error {
	if w.Indexer == nil {
		return nil
	}
	return w.Indexer.Close()
}

// Remove deletes the window's folder and its index, once it is closed.
func (w *Window) Remove() error {
	if w.Indexer == nil {
		return nil
	}
	dir, err := cache.Worktree(w.Workspace.Root())
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(w.Workspace.Root()), os.RemoveAll(dir))
}

func isProduct(languages *lang.Set, file string) bool {
	l := languages.Of(file)
	return l != nil && !l.Info().IsTest(file)
}

// unpack writes a commit's source and configuration to a folder, with an empty
// repository that keeps the folders above from having any say.
func unpack(ctx context.Context, languages *lang.Set, repo git.Repo, commit, dir string) error {
	if git.CommonDir(dir) != "" {
		return nil
	}
	contents, err := repo.Contents(ctx, commit, limit.FileSize, func(path string) bool {
		isConfig := languages.ConfiguredBy(path) != nil || path == settings.ProjectFile
		return filepath.IsLocal(path) && (languages.Of(path) != nil || isConfig)
	})
	if err != nil {
		return err
	}
	for path, content := range contents {
		file := filepath.Join(dir, filepath.FromSlash(path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600)); err != nil {
			return fmt.Errorf("cannot unpack the older commit: %w; free some space, or set RIPPLE_HOME to another folder", err)
		}
	}
	_, err = git.Plain(dir, filepath.Join(dir, ".git"))
	return err
}
