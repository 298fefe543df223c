// Package indexer keeps one worktree's index equal to its files.
//
// Every query takes a snapshot of the files and compares it with what the index was
// made from. If they differ, one update runs in the background, and all queries wait
// for it for as long as they care to. Nothing is ever changed in place: an update
// makes a new generation from an old one, which may be this process's, another
// process's, or another worktree's.
package indexer

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// An Indexer serves views of one worktree. It is safe for concurrent use.
type Indexer struct {
	Workspace *workspace.Workspace

	dir        string // in the cache
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	// work is held by the one update that runs, and guards its analyzers.
	work      sync.Mutex
	analyzers *analyzers
	idle      *time.Timer

	saving  sync.Mutex
	saveErr error // of the last generation

	mu      sync.Mutex
	present lane
	past    lane       // the tree as it was before the change last asked about
	probes  *analyzers // only asked for their environment, so never busy
	text    textIndex
}

// A lane is the succession of generations for one kind of tree.
type lane struct {
	series     cache.Series
	generation *generation
	view       *indexed.View // of that generation, as last handed out
	update     *update       // nil unless one is under way

	unsaved atomic.Pointer[generation]
	saved   atomic.Value // the path that this process last loaded or stored
}

// New returns the indexer of the worktree at root. It does no work yet.
func New(root string, languages *lang.Set) (*Indexer, error) {
	dir, err := cache.Worktree(root)
	if err != nil {
		return nil, err
	}
	ix := &Indexer{Workspace: workspace.New(root, dir, languages), dir: dir}
	ix.life, ix.end = context.WithCancel(context.Background())
	ix.present.series = cache.Series{Dir: dir, Name: "graph"}
	ix.past.series = cache.Series{Dir: dir, Name: "past"}
	ix.text.series = cache.Series{Dir: dir, Name: "text"}
	return ix, nil
}

// Close stops any update, stores what it had done, and ends the language servers.
func (ix *Indexer) Close() error {
	ix.mu.Lock()
	ix.end()
	ix.mu.Unlock()
	ix.background.Wait()
	ix.Workspace.Close()
	return errors.Join(ix.closeAnalyzers(), ix.text.close())
}

// Present returns a view of the files as they are now.
func (ix *Indexer) Present(ctx context.Context, wait Wait) (*indexed.View, error) {
	return ix.view(ctx, &ix.present, wait, ix.Workspace.Snapshot)
}

// Past returns a view of a snapshot with an overlay. That of the last one is kept,
// so that asking about one base again and again analyses it once.
func (ix *Indexer) Past(ctx context.Context, snapshot *workspace.Snapshot, wait Wait) (*indexed.View, error) {
	return ix.view(ctx, &ix.past, wait, func(context.Context) (*workspace.Snapshot, error) {
		return snapshot, nil
	})
}

// maxAttempts bounds the updates that one query starts, while files keep changing
// under them.
const maxAttempts = 5

type snapshotter func(context.Context) (*workspace.Snapshot, error)

func (ix *Indexer) view(ctx context.Context, l *lane, wait Wait, take snapshotter) (*indexed.View, error) {
	for attempts := 0; ; {
		snapshot, err := take(ctx)
		if err != nil {
			return nil, err
		}
		view, u, err := ix.viewOrUpdate(l, snapshot)
		if view != nil || err != nil {
			return view, err
		}
		finished, err := u.await(ctx, wait)
		switch {
		case err != nil:
			return nil, err
		case !finished:
			return &indexed.View{
				Graph:    u.partial(snapshot),
				Snapshot: snapshot,
				Trusted:  u.setup.trusted,
				Indexing: true,
			}, nil
		case u.snapshot.Digest != snapshot.Digest: // it was for an earlier query's files
			continue
		}
		attempts++
		if !u.result.raced || attempts == maxAttempts || l == &ix.past {
			ix.mu.Lock()
			defer ix.mu.Unlock()
			return l.viewOf(u.result, snapshot, u.setup), nil
		}
	}
}

// viewOrUpdate returns a fresh view if there is one, or else the update to wait for.
func (ix *Indexer) viewOrUpdate(l *lane, snapshot *workspace.Snapshot) (*indexed.View, *update, error) {
	s, err := loadSetup(snapshot)
	if err != nil {
		return nil, nil, err
	}
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.life.Err() != nil {
		return nil, nil, errClosed
	}
	if ix.probes == nil || ix.probes.setup.key != s.key {
		ix.probes = newAnalyzers(s)
	}
	if l.generation == nil {
		l.generation = load(l.series)
		if l.generation != nil {
			l.saved.Store(l.generation.path)
		}
		_ = cache.Touch(ix.dir, snapshot.Root()) // without a cache, the index lives in memory
	}
	if l.generation.isFresh(snapshot, ix.probes) {
		return l.viewOf(l.generation, snapshot, s), nil, nil
	}
	if l.update == nil {
		ix.begin(l, snapshot, s)
	}
	return nil, l.update, nil
}

// begin starts an update. Its caller holds ix.mu.
func (ix *Indexer) begin(l *lane, snapshot *workspace.Snapshot, s setup) {
	u := &update{
		snapshot: snapshot, setup: s, base: l.generation,
		hurry: make(chan struct{}), done: make(chan struct{}),
	}
	l.update = u
	ix.background.Go(func() { ix.run(ix.life, l, u) })
}

var errClosed = errors.New("ripple is shutting down")

func (l *lane) viewOf(g *generation, snapshot *workspace.Snapshot, s setup) *indexed.View {
	if l.view == nil || l.view.Graph != g.graph || l.view.Snapshot != snapshot {
		l.view = &indexed.View{Graph: g.graph, Snapshot: snapshot, Trusted: s.trusted}
	}
	return l.view
}

// Repair reports whether any stored graph has turned out to be damaged, and if so
// forgets it. What was worked out from the views so far must then be done again.
func (ix *Indexer) Repair() (damaged bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	for _, l := range []*lane{&ix.present, &ix.past} {
		if g := l.generation; g != nil && g.graph.Err() != nil {
			_ = os.Remove(g.path) // or else the next generation replaces it
			l.generation = nil
			damaged = true
		}
	}
	return damaged
}

// Stored returns the newest stored graph, or nil, and whether it fits the files.
func (ix *Indexer) Stored(ctx context.Context) (graph *index.Graph, fresh bool, err error) {
	snapshot, err := ix.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, false, err
	}
	s, err := loadSetup(snapshot)
	g := load(ix.present.series)
	if err != nil || g == nil {
		return nil, false, err
	}
	return g.graph, g.isFresh(snapshot, newAnalyzers(s)), nil
}

// await waits for the update to end, and reports false if the deadline came first.
func (u *update) await(ctx context.Context, wait Wait) (finished bool, err error) {
	u.mu.Lock()
	for _, name := range wait.Names {
		if !slices.Contains(u.wanted, name) {
			u.wanted = append(u.wanted, name)
		}
	}
	u.mu.Unlock()

	if !wait.Deadline.IsZero() {
		defer time.AfterFunc(time.Until(wait.Deadline)/3, func() { u.hurrying.Do(func() { close(u.hurry) }) }).Stop()
	}
	finished, err = wait.Until(ctx, u.done, u.progress)
	if finished {
		err = u.err
	}
	return finished, err
}
