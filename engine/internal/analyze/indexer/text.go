package indexer

import (
	"context"
	"sync"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/cache"
	"ripple/index"
)

// A textIndex is the worktree's bleve index. It only makes searches quick, so no
// query waits for it to be built.
type textIndex struct {
	series cache.Series

	mu       sync.RWMutex // held for reading while search is in use
	search   *index.Search
	path     string // of search, or of one that could not be opened
	building bool   // guarded by Indexer.mu
}

// Search returns up to n symbols that match a text, the best first.
func (ix *Indexer) Search(v *indexed.View, text string, n int) []index.Match {
	t := &ix.text
	if t.reopen(v) && !v.Indexing {
		ix.buildInBackground(v)
	}
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.search.Best(v.Graph, text, n)
}

// IndexText builds the text index, unless it is recent enough.
func (ix *Indexer) IndexText(ctx context.Context, v *indexed.View) error {
	if !ix.text.reopen(v) {
		return nil
	}
	return ix.text.build(ctx, v)
}

func (ix *Indexer) buildInBackground(v *indexed.View) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.text.building || ix.life.Err() != nil {
		return
	}
	ix.text.building = true
	ix.background.Go(func() {
		err := recovering(func() error { return ix.text.build(ix.life, v) })
		ix.mu.Lock()
		defer ix.mu.Unlock()
		ix.text.building = err != nil // after a failure, searches do without
	})
}

// fewSymbols is the number up to which a project has no text index. To score them all
// takes under 2 ms, and to ask the index takes three times that.
const fewSymbols = 5000

// reopen opens the newest index, and reports whether it is time for a newer one.
func (t *textIndex) reopen(v *indexed.View) (outdated bool) {
	if v.Graph.Len() <= fewSymbols {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if path := t.series.Newest(); path != t.path {
		if search, err := index.OpenSearch(path); err == nil {
			_ = t.closeLocked() // it was only read
			t.search = search
		}
		t.path = path
	}
	files := 0
	for range v.Graph.Files() {
		files++
	}
	return t.search == nil || len(t.search.Overlay(v.Graph)) > 20+files/10
}

func (t *textIndex) build(ctx context.Context, v *indexed.View) error {
	_, err := t.series.Publish(func(dir string) error {
		return index.BuildSearch(ctx, dir, v.Graph, func(file index.FileInfo) (string, bool) {
			text, err := v.Snapshot.Read(file.Path)
			if err != nil || text.Hash != file.Hash {
				return "", false
			}
			return text.Content, true
		})
	})
	return err
}

func (t *textIndex) close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.closeLocked()
}

func (t *textIndex) closeLocked() error {
	search := t.search
	t.search = nil
	if search == nil {
		return nil
	}
	return search.Close()
}
