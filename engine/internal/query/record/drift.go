package record

// This file says how the code has moved on since a run.

import (
	"context"
	"slices"

	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A Drift is what differs between a project and a run.
type Drift struct {
	Symbols []change.Symbol // with no IDs, as they are found without a graph
	Files   []string        // those that differ, and whose symbols were not compared
	New     map[string]bool // those of them that the run did not have
}

// Drifts returns that of each run.
func (r *Record) Drifts(t Tree) []Drift {
	c := comparison{Tree: t, versions: map[string]file{}}
	c.parseEdited(r)
	drifts := make([]Drift, len(r.Runs))
	for i := range slices.Backward(r.Runs) { // the latest has the stamps that are likeliest to hold
		drifts[i] = c.drift(r, &r.Runs[i])
	}
	return drifts
}

// A comparison reads each file once, for any number of runs.
type comparison struct {
	Tree
	parsed   map[string]*parsed
	versions map[string]file
}

// parseEdited reads the source files that differ from any version which has symbols.
func (c *comparison) parseEdited(r *Record) {
	var paths []string
	for _, f := range r.files {
		if hash, exists := c.Snapshot.Hash(f.path); exists && f.symbols != nil && hash != f.hash {
			paths = append(paths, f.path)
		}
	}
	slices.Sort(paths)
	// A file that is left unread counts as changed throughout.
	c.parsed, _ = c.parseEach(context.Background(), slices.Compact(paths), false)
}

func (c *comparison) drift(r *Record, run *Run) Drift {
	d := Drift{New: map[string]bool{}}
	rest := run.files
	for _, entry := range c.Snapshot.Entries {
		for ; len(rest) > 0 && r.files[rest[0]].path < entry.Path; rest = rest[1:] {
			d.Files = append(d.Files, r.files[rest[0]].path)
		}
		if len(rest) == 0 || r.files[rest[0]].path != entry.Path {
			d.Files = append(d.Files, entry.Path)
			d.New[entry.Path] = true
			continue
		}
		old := &r.files[rest[0]]
		rest = rest[1:]
		now, isKnown := c.versions[entry.Path]
		if !isKnown {
			now = c.version(entry, old)
			c.versions[entry.Path] = now
		}
		if now.hash != old.hash {
			c.compare(&d, old)
		}
	}
	for _, n := range rest {
		d.Files = append(d.Files, r.files[n].path)
	}
	return d
}

func (c *comparison) compare(d *Drift, old *file) {
	now := c.parsed[old.path]
	if now == nil || old.symbols == nil {
		d.Files = append(d.Files, old.path)
		return
	}
	add := func(name string, kind change.Kind, isInside bool) {
		ref := index.Ref{Path: old.path, Name: name}
		d.Symbols = append(d.Symbols, change.Symbol{Ref: ref, Kind: kind, Inside: isInside})
	}
	places := map[string]int{}
	for i, s := range old.symbols {
		places[s.name] = i
	}
	var order []int // of the old places of all but the functions
	for _, s := range now.symbols {
		i, existed := places[s.name]
		delete(places, s.name)
		switch then := old.symbols[i]; {
		case !existed:
			add(s.name, change.Added, false)
		case then.heading != s.heading || then.isCallable != s.isCallable:
			add(s.name, change.Signature, false)
		case then.code != s.code:
			add(s.name, change.Body, s.isCallable)
		}
		if existed && !s.isCallable {
			order = append(order, i)
		}
	}
	// Fields and values are loaded with their file, in order.
	isLoadedOtherwise := !slices.IsSorted(order)
	for _, s := range old.symbols {
		if _, isGone := places[s.name]; isGone {
			add(s.name, change.Removed, false)
			isLoadedOtherwise = isLoadedOtherwise || !s.isCallable
		}
	}
	if isLoadedOtherwise {
		add("", change.Body, false)
	}
}
