package impact

// This file finds the tests that may no longer do what they did in a recorded run.

import (
	"maps"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/record"
	"ripple/index"
)

// replayDrift ties a run's tests to all that has changed since. Such a test may take any other
// way from there, also in code that is as it was.
func (r *reviser) replayDrift(run *recordedRun, drift record.Drift) *replay {
	p := newReplay(r.linker, run)
	symbols := drift.Symbols
	for _, path := range drift.Files {
		if p.hasTiedAll() {
			return p
		}
		ref := index.Ref{Path: path}
		p.addRunners(ref, byUser)
		if file, isIndexed := r.g.Lookup(ref); isIndexed {
			symbols = slices.Concat(symbols, r.allOf(file))
		} else if _, exists := r.view.Snapshot.Entry(path); exists || !r.Languages.IsSource(path) {
			p.addReaders(path, drift.New[path])
		}
	}
	for _, symbol := range symbols {
		if p.hasTiedAll() {
			return p
		}
		r.addDrifted(p, symbol)
	}
	return p
}

// addDrifted marks the tests that a symbol may have sent another way.
func (r *reviser) addDrifted(p *replay, symbol change.Symbol) {
	p.addRunners(symbol.Ref, byUser)
	id, exists := r.g.Lookup(symbol.Ref)
	if !exists || symbol.Inside && p.run.watched(symbol.Ref) {
		return
	}
	p.addUnseen(id)
	symbol.ID = index.Some(id)
	s := &starter{Tests: r.Tests, view: r.view}
	s.addSeed(symbol)
	p.followLinks(s.found, byUser)
	p.addGapUsers(coverage.For(r.view, []index.Ref{symbol.Ref}, slices.Values([]index.Ref{})).Reach.Files)
}

// hasTiedAll reports whether every test that the run speaks for has some tie.
func (p *replay) hasTiedAll() bool {
	for _, n := range p.run.numbers {
		if p.found[n].tie == untied {
			return false
		}
	}
	return true
}

// addReaders marks the tests that may read a file which is not source. A run can do without one that it did not
// have, such as its own output, so that matters only to code which is seen to look for it.
func (p *replay) addReaders(path string, isNew bool) {
	links := p.linksOf(p.nodeOf(readersOf{path}))
	if isNew && !p.configures(path) {
		links = slices.DeleteFunc(slices.Clone(links), func(l link) bool { return l.guess == byGap })
	}
	p.followLinks(links, byUser)
}

// replayDetours ties a run's tests to the change by way of the code that they ran, where that has been
// edited since and may now lead to it.
func (r *reviser) replayDetours(run *recordedRun, drift record.Drift) *replay {
	p := newReplay(r.linker, run)
	if !slices.ContainsFunc(slices.Collect(maps.Values(run.numbers)), r.isMissed) {
		return p
	}
	for _, symbol := range drift.Symbols {
		id, exists := r.g.Lookup(symbol.Ref)
		if exists && r.likely[id].depth > 0 && r.g.Kind(id).Callable() {
			p.origin = symbol.Ref
			p.addRunners(symbol.Ref, byUser)
		}
	}
	return p
}

// allOf returns the symbols of a file as new.
func (r *reviser) allOf(file index.ID) (symbols []change.Symbol) {
	for id := range r.g.Siblings(file) {
		symbols = append(symbols, change.Symbol{Ref: r.g.Ref(id), Kind: change.Added})
	}
	return symbols
}
