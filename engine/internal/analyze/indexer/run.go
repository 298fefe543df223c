package indexer

// This file is the life of an update around the analysis itself: its turn among
// processes, the generation that it starts from, and its storing.

import (
	"context"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ripple/engine/internal/analyze/join"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/cache"
)

const (
	// coldFiles is the number of files to analyse past which an update waits for
	// every other such update on the machine, as each can take gigabytes.
	coldFiles = 100

	// patience is how long an update waits for another process's on the same
	// worktree, whose result it could use, before it does the work itself.
	patience = 3 * time.Second
)

func (ix *Indexer) run(ctx context.Context, l *lane, u *update) {
	ix.work.Lock()
	defer ix.work.Unlock()
	defer ix.resetIdleTimer()
	defer func() {
		if problem := recover(); problem != nil {
			ix.publish(l, u, nil, bug.Describe(problem))
		}
	}()
	a := ix.useAnalyzers(u.setup)

	briefly, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer u.lock(briefly, filepath.Join(ix.dir, "lock"))()
	isNew := l.series.Newest() == ""
	base, distance := ix.chooseBase(l, u)
	if distance > coldFiles {
		defer u.lock(ctx, cache.Turn(ix.dir))()
		base, _ = ix.chooseBase(l, u) // whoever had the turn may have done the work
	}
	if ctx.Err() != nil {
		ix.publish(l, u, nil, nil)
		return
	}
	if base.isFresh(u.snapshot, a) && filepath.Dir(base.path) == ix.dir {
		ix.publish(l, u, base, nil)
		return
	}

	u.start(base)
	u.analyse(ctx, a, func() {
		_, _ = u.generation(new(join.Joiner)).save(l.series)
	}) // a lost checkpoint costs only time
	g := u.generation(&a.joiner)
	if ctx.Err() != nil {
		g.retryAt = time.Time{}
	}
	ix.publish(l, u, g, nil)

	// The queries have their answer.
	l.unsaved.Store(g)
	if g.graph.Len() > manySymbols && distance <= coldFiles {
		ix.saveLater(l, g)
		return
	}
	ix.save(l)
	_ = cache.Touch(ix.dir, u.snapshot.Root())
	if isNew || base == nil || distance > coldFiles { // the cache may have grown
		cache.Trim(ix.dir)
	}
}

// publish ends an update for those who wait for it, if it has not been ended.
func (ix *Indexer) publish(l *lane, u *update, g *generation, err error) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	select {
	case <-u.done:
		return
	default:
	}
	if g != nil {
		l.generation = g
	}
	u.result = g
	u.err = err
	if ix.life.Err() != nil {
		u.err = errClosed
	}
	if l.update == u {
		l.update = nil
	}
	close(u.done)
}

// manySymbols is the size past which to store a graph would hold up the next edit's answer.
const manySymbols = 30_000

// saveLater stores a generation once edits have paused, unless a newer one has come.
func (ix *Indexer) saveLater(l *lane, g *generation) {
	const pause = 2 * time.Second
	ix.background.Go(func() {
		select {
		case <-time.After(pause):
		case <-ix.life.Done():
		}
		if l.unsaved.Load() == g {
			ix.save(l)
		}
	})
}

// save stores a lane's newest generation, unless it is stored. On a full disk the index lives in memory.
func (ix *Indexer) save(l *lane) {
	ix.saving.Lock()
	defer ix.saving.Unlock()
	if g := l.unsaved.Swap(nil); g != nil {
		path, err := g.save(l.series)
		ix.saveErr = err
		if err != nil {
			return
		}
		l.saved.Store(path)
		if g.Whole {
			cache.Keep(path, g.Content)
		}
	}
}

// Flush waits until the index is stored, and returns the error if it could not be.
func (ix *Indexer) Flush() error {
	ix.work.Lock()
	defer ix.work.Unlock()
	ix.save(&ix.present)
	ix.saving.Lock()
	defer ix.saving.Unlock()
	return ix.saveErr
}

// chooseBase returns the generation that leaves the least to do, and how much.
func (ix *Indexer) chooseBase(l *lane, u *update) (*generation, int) {
	ix.mu.Lock()
	own := l.generation
	present := ix.present.generation
	past := ix.past.generation
	ix.mu.Unlock()

	candidates := []*generation{own, present, past}
	if newest := l.series.Newest(); newest != "" && (own == nil || newest != l.saved.Load()) {
		candidates = append([]*generation{load(l.series)}, candidates...)
	}
	base, distance := nearest(u.snapshot, candidates...)
	if base == nil || distance > 0 || !base.Whole || base.Content != u.content() {
		kept := loadFile(cache.Kept(ix.dir, u.content()))
		if kept != nil && (base == nil || distance > coldFiles || kept.hasEnvironmentOf(base)) {
			kept.path = "" // it is not the newest, and so is stored again
			return kept, 0
		}
	}
	if base == nil || distance > coldFiles {
		if other := nearerElsewhere(u.snapshot, distance); other != nil {
			distance = other.distance(u.snapshot)
			base = other
		}
	}
	return base, distance
}

// lock takes a lock that the system frees when its holder dies, and returns the
// function that frees it. If it cannot be had in time, or at all, the update goes
// on without: locks save work and memory, and no answer depends on one.
func (u *update) lock(ctx context.Context, path string) (unlock func()) {
	lock := flock.New(path)
	if locked, err := lock.TryLock(); !locked && err == nil {
		u.waiting.Store(true)
		defer u.waiting.Store(false)
		_, _ = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	return func() { _ = lock.Unlock() }
}
