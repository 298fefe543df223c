package impact

// This file asks one recorded run which tests some code matters to. It follows the graph only as far
// as a function that the run watched, and from there takes the run's word.

import (
	"slices"

	"ripple/engine/internal/query/record"
	"ripple/index"
)

// A tie says how a run ties a test to some code. A greater one says more.
type tie uint8

const (
	untied    tie = iota
	byLink        // the graph leads to it through nothing that the run watched
	byCache       // it asked what seems to be a cache, which the code may have filled
	byUser        // it ran a function that may use the code
	bySharing     // the code ran once, for it among others
	byRunning     // it ran the code
)

// A finding is a tie, with the symbol that the search started from.
type finding struct {
	tie    tie
	origin index.Ref
}

// A recordedRun is a run, with the numbers that its tests have in the suite.
type recordedRun struct {
	*record.Run
	record  *record.Record
	numbers map[int]int // by index in the run, for those that it still speaks for
	shares  bool        // some of its tests had the same modules, and so the same caches
}

func (r *recordedRun) watched(ref index.Ref) bool { return r.record.Watched(r.Run, ref) }

// A replay is one search of a run.
type replay struct {
	*linker
	run    *recordedRun
	found  []finding // by test of the suite
	origin index.Ref

	asked    map[index.Ref]tie
	followed map[node]tie
}

func newReplay(l *linker, run *recordedRun) *replay {
	return &replay{
		linker: l, run: run, found: make([]finding, len(l.Tests)),
		asked: map[index.Ref]tie{}, followed: map[node]tie{},
	}
}

func (p *replay) mark(test int, how tie) {
	if how > p.found[test].tie {
		p.found[test] = finding{how, p.origin}
	}
}

// addRunners marks the tests that ran a symbol, and those that may depend on its having run for another.
func (p *replay) addRunners(ref index.Ref, how tie) {
	trace := p.run.Trace(ref)
	if trace == nil || p.asked[ref] >= how {
		return
	}
	p.asked[ref] = how
	p.addTrace(trace, how)
	shared := min(how, bySharing)
	if trace.ForAll {
		p.addAll(shared)
	}
	for _, file := range trace.Loading {
		p.addLoaders(file, shared)
	}
	if id, exists := p.g.Lookup(ref); exists && p.run.shares && ref.Name != "" {
		p.addCaches(id, trace, min(how, byCache))
	}
}

func (p *replay) addTrace(trace *record.Trace, how tie) {
	for i := range trace.Tests() {
		if n, ok := p.run.numbers[i]; ok {
			p.mark(n, how)
		}
	}
}

func (p *replay) addAll(how tie) {
	for _, n := range p.run.numbers {
		p.mark(n, how)
	}
}

// addLoaders marks the tests that a change to a file's top-level code would reach. If the graph does not
// know who loads the file, that is all of them.
func (p *replay) addLoaders(path string, how tie) {
	file, exists := p.g.Lookup(index.Ref{Path: path})
	var tests []int
	if exists {
		tests = p.testsLoading(file)
	}
	if len(tests) == 0 && !p.isTestFile(path) {
		p.addAll(how)
	}
	for _, n := range tests {
		p.mark(n, how)
	}
	if trace := p.run.Trace(index.Ref{Path: path}); trace != nil {
		p.addTrace(trace, how)
	}
}

// isTestFile reports whether a file has tests of the run.
func (p *replay) isTestFile(path string) bool {
	return slices.ContainsFunc(p.run.Tests, func(test record.Test) bool { return test.Path == path })
}

// testsLoading returns the tests that may load a file.
func (l *linker) testsLoading(file index.ID) []int {
	tests, isKnown := l.loaders[file]
	if !isKnown {
		l.walk(l.nodeOf(loadersOf{file, !l.g.Is(file, index.TestCode)}), nil, func(n node) bool {
			if test, isTest := l.testOf(n); isTest {
				tests = append(tests, test)
			}
			return true
		})
		l.loaders[file] = tests
	}
	return tests
}

// walk visits each node that the links from one lead to, once, and goes on from those for which visit is true.
// If any kinds of link are given, it takes no others.
func (l *linker) walk(from node, kinds []guess, visit func(node) bool) {
	seen := map[node]bool{from: true}
	for queue := []node{from}; len(queue) > 0; queue = queue[1:] {
		for _, link := range l.linksOf(queue[0]) {
			if !seen[link.to] && (kinds == nil || slices.Contains(kinds, link.guess)) {
				seen[link.to] = true
				if visit(link.to) {
					queue = append(queue, link.to)
				}
			}
		}
	}
}

// isSymbol reports whether a node is one of the project's symbols.
func (l *linker) isSymbol(n node) bool { return int(n) < l.g.Len() && l.g.Kind(n) != index.KindOutside }

// follow goes on from a node that the run could not see, to the tests and the watched functions that may use it.
func (p *replay) follow(from node, how tie) {
	if p.followed[from] >= how {
		return
	}
	p.followed[from] = how
	p.followLinks(p.linksOf(from), how)
}

func (p *replay) followLinks(links []link, how tie) {
	for _, link := range links {
		test, isTest := p.testOf(link.to)
		switch {
		case isTest:
			p.mark(test, byLink)
		case p.isSymbol(link.to) && p.run.watched(p.g.Ref(link.to)):
			p.addRunners(p.g.Ref(link.to), how)
		default:
			p.follow(link.to, how)
		}
	}
}

// addUnseen marks the tests that a symbol may matter to, where running it is not the only way.
func (p *replay) addUnseen(id index.ID) {
	p.addRunners(p.g.Ref(id), byUser)
	p.follow(id, byUser)
	for _, base := range overridden(p.g, id) { // it may be run in the place of that
		p.addRunners(p.g.Ref(base), byUser)
	}
}
