package indexer

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// A generation is a graph, with what it was made from.
type generation struct {
	graph *index.Graph
	note
	path string // where it was loaded from, if it was

	raced   bool      // files changed while they were being analysed
	retryAt time.Time // if it is not whole: until when it is served all the same
}

// A note is stored with the graph.
type note struct {
	Version   uint64
	Digest    uint64 // of the snapshot
	Content   uint64 // of only the files that facts are drawn from
	Setup     uint64
	Whole     bool // no file is pending
	Languages map[string]languageNote
}

type languageNote struct {
	Whole       bool // its update ended well
	Environment uint64
	Memo        []byte
}

// isFresh reports whether a generation, which may be nil, answers for a snapshot.
func (g *generation) isFresh(snapshot *workspace.Snapshot, a *analyzers) bool {
	return g != nil && (g.Whole || time.Now().Before(g.retryAt)) && g.isFor(snapshot, a)
}

func (g *generation) isFor(snapshot *workspace.Snapshot, a *analyzers) bool {
	if g.Digest != snapshot.Digest || g.Setup != a.setup.key {
		return false
	}
	for name, note := range g.Languages {
		l := a.setup.languages.Named(name)
		if l == nil || a.of(l).Environment(note.Memo) != note.Environment {
			return false
		}
	}
	return true
}

// hasEnvironmentOf reports whether no language's server or dependencies differ between two generations.
func (g *generation) hasEnvironmentOf(other *generation) bool {
	for name, note := range g.Languages {
		if theirs, ok := other.Languages[name]; ok && theirs.Environment != note.Environment {
			return false
		}
	}
	return true
}

// load returns a series' newest generation, or nil if it has none that is sound.
func load(series cache.Series) *generation {
	for path, attempts := series.Newest(), 0; attempts < 3; attempts++ {
		g := loadFile(path)
		newer := ""
		if g == nil { // a newer one may replace it before it is open
			newer = series.Newest()
		}
		if newer == "" || newer == path {
			return g
		}
		path = newer
	}
	return nil
}

func loadFile(path string) *generation {
	graph, data, err := index.Load(path)
	g := &generation{graph: graph, path: path}
	if err != nil || json.Unmarshal(data, &g.note) != nil || g.Version != cache.Version {
		return nil
	}
	return g
}

func (g *generation) save(series cache.Series) (string, error) {
	data, err := json.Marshal(g.note)
	if err != nil {
		return "", err
	}
	return series.Publish(func(path string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(g.graph.Save(file, data), file.Close())
	})
}

// distance returns how many of a snapshot's source files a generation, which may
// be nil, has no good facts for.
func (g *generation) distance(snapshot *workspace.Snapshot) int {
	distance := 0
	for i := range snapshot.Entries {
		if snapshot.Entries[i].Role == workspace.Source {
			distance++
		}
	}
	if g == nil || g.graph.Err() != nil {
		return distance
	}
	for file := range g.graph.Files() {
		if hash, ok := snapshot.Hash(file.Path); ok && hash == file.Hash && !file.Pending {
			distance--
		}
	}
	return distance
}

// nearest returns the first of the generations that are nearest to a snapshot.
func nearest(snapshot *workspace.Snapshot, generations ...*generation) (best *generation, distance int) {
	distance = best.distance(snapshot)
	for _, g := range generations {
		if d := g.distance(snapshot); d < distance || best == nil && d == distance && g != nil && g.graph.Err() == nil {
			best, distance = g, d
		}
	}
	return best, distance
}

// nearerElsewhere returns another worktree's generation, if one is nearer than a distance.
// Facts hold no absolute path, so those of a clone serve as they are.
func nearerElsewhere(snapshot *workspace.Snapshot, distance int) *generation {
	const maxTried = 16
	parts, _ := cache.Parts() // without a cache there is nothing to borrow
	var best *generation
	for _, part := range parts[:min(len(parts), maxTried)] {
		g := load(cache.Series{Dir: part.Path, Name: "graph"})
		if d := g.distance(snapshot); d < distance*3/4 {
			best, distance = g, d
		}
	}
	return best
}
