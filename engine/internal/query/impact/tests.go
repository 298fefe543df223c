package impact

// This file finds the tests to run, and puts the likeliest first.

import (
	"cmp"
	"container/heap"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// A Test is one that may run the change.
type Test struct {
	lang.Test
	Number  int     // its index in the suite
	Depth   int     // zero if it is itself changed
	Certain bool    // every step to it is a resolved use, or set-up that always runs
	Chance  float64 // orders the tests, and is no probability
	Ran     bool    // it ran the change in a recorded run

	shortcut []Step // its path, if that rests on a recorded run
}

// A Step is one symbol on the way from a test to the change.
type Step struct {
	Ref   index.Ref
	Guess string // why the next step may follow, if no resolved use says that it does
}

// Tests is the result of the search for tests.
type Tests struct {
	List []Test // the likeliest first

	*linker
	result       *Result
	sure, likely []trail // by node: the shortest way without a guess, and the likeliest of all
	subjects     subjects
}

// A trail says how a search came to a node.
type trail struct {
	from   index.Optional // the node before, unless this is the start
	depth  int32          // plus one, so that zero means not reached
	chance float32
	guess  guess
}

// Tests returns the tests that may run the change, or that an answer's gaps may concern.
func (r *Result) Tests(v *indexed.View, gaps coverage.Reach) *Tests {
	t := &Tests{linker: newLinker(v), result: r, subjects: subjects{}}
	s := t.Suite
	starts := append(t.starts(), t.otherStarts(v, gaps)...)
	t.findSure()
	t.findLikely(starts)
	able, isNarrowed := newNarrower(t.linker).spread(starts, nothing)
	for i, test := range s.Tests {
		n := t.g.Len() + i
		if t.likely[n].depth == 0 || isNarrowed && able.Bit(i) == 0 {
			continue
		}
		found := Test{Test: test, Number: i, Certain: t.sure[n].depth > 0, Chance: maxLikeness}
		way := t.Path(found)
		found.Depth = len(way) - 1
		if found.Depth > 0 {
			found.Chance = float64(t.likely[n].chance) * t.subjects.likeness(t.g, test, way[found.Depth].Ref)
		}
		t.List = append(t.List, found)
	}
	slices.SortStableFunc(t.List, func(a, b Test) int { return cmp.Compare(b.Chance, a.Chance) })
	return t
}

// starts returns links to the changed symbols, and to the hits that only the kind of change explains.
func (t *Tests) starts() (links []link) {
	r := t.result
	for _, seed := range r.Change.Symbols {
		if id, exists := seed.ID.Get(); exists {
			links = append(links, link{id, resolved, 1, nothing})
		}
	}
	for i := range r.Hits {
		hit := &r.Hits[i]
		if hit.spreads && slices.ContainsFunc(r.Links(hit), func(l Link) bool { return t.isStart(hit.ID, l) }) {
			links = append(links, link{hit.ID, resolved, t.chanceOf(index.Edge{
				Other: hit.ID,
				Kinds: hit.Kinds,
			}), nothing})
		}
	}
	return links
}

// isStart reports whether the search must start from a user, for the sake of one of its links.
func (t *Tests) isStart(user index.ID, l Link) bool {
	via, exists := l.Via.Get()
	switch {
	case l.Role == Callee || exists && !t.result.seeds[via]:
		return false
	case !exists: // a call through a base ran it only for its own class, which addRemoved takes into account
		return l.Base.IsNone()
	case l.Past:
		return true
	}
	return l.Base.IsNone() && !t.onlyChecks(user, via)
}

// onlyChecks reports whether a user is top-level code that only checks a method which still fits.
func (t *Tests) onlyChecks(user, method index.ID) bool {
	if t.g.Kind(user) != index.KindFile || !t.g.Kind(method).Callable() {
		return false
	}
	return !slices.ContainsFunc(t.g.Users(method), func(edge index.Edge) bool {
		return edge.Other == user && !t.isPassive(method, edge)
	})
}

// findSure follows the hits, and goes on from them to the tests that they are or set up.
func (t *Tests) findSure() {
	t.sure = make([]trail, t.nodes())
	var reached []node
	for _, seed := range t.result.Change.Symbols {
		if id, exists := seed.ID.Get(); exists {
			t.sure[id] = trail{depth: 1}
			reached = append(reached, id)
		}
	}
	for i := range t.result.Hits {
		if hit := &t.result.Hits[i]; hit.spreads && t.sure[hit.ID].depth == 0 {
			t.sure[hit.ID] = trail{from: hit.Via, depth: hit.Depth + 1}
			reached = append(reached, hit.ID)
		}
	}
	for _, from := range reached {
		for _, l := range t.linksOf(from) {
			if _, isTest := t.testOf(l.to); isTest && l.guess == resolved && t.sure[l.to].depth == 0 {
				t.sure[l.to] = trail{from: index.Some(from), depth: t.sure[from].depth + 1}
			}
		}
	}
}

// findLikely is Dijkstra's search, for the greatest product of chances.
func (t *Tests) findLikely(starts []link) {
	const least = 1e-30
	t.likely = make([]trail, t.nodes())
	var queue linkHeap
	offer := func(to node, how trail) {
		t.likely = append(t.likely, make([]trail, t.nodes()-len(t.likely))...) // for the relays that are new
		how.chance = max(how.chance, least)
		if how.chance > t.likely[to].chance {
			t.likely[to] = how
			heap.Push(&queue, link{to: to, chance: how.chance})
		}
	}
	for _, l := range starts {
		how := trail{depth: 1}
		if _, isRelay := t.relayOf(l.to); !isRelay {
			how = t.sure[l.to]
		}
		how.chance = l.chance
		offer(l.to, how)
	}
	for len(queue) > 0 {
		next, _ := heap.Pop(&queue).(link)
		if from := t.likely[next.to]; from.chance == next.chance {
			for _, l := range t.linksOf(next.to) {
				offer(l.to, trail{
					from:   index.Some(next.to),
					depth:  from.depth + 1,
					chance: from.chance * l.chance,
					guess:  l.guess,
				})
			}
		}
	}
}

// A linkHeap has the likeliest link first.
type linkHeap []link

func (h linkHeap) Len() int           { return len(h) }
func (h linkHeap) Less(i, j int) bool { return h[i].chance > h[j].chance }
func (h linkHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }

func (h *linkHeap) Push(x any) {
	l, _ := x.(link)
	*h = append(*h, l)
}

func (h *linkHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// Path returns the way from a test to the changed symbol that it reaches.
func (t *Tests) Path(test Test) []Step {
	if test.shortcut != nil {
		return test.shortcut
	}
	r, trails := t.result, t.likely
	if test.Certain {
		trails = t.sure
	}
	how := trails[t.g.Len()+test.Number]
	steps := []Step{{test.Ref, guesses[how.guess].text}}
	if how.from == index.Some(test.Decl) && how.guess == resolved && !test.Example { // the test is that symbol
		steps = nil
	}
	for id, goesOn := how.from.Get(); goesOn; id, goesOn = how.from.Get() {
		how = trails[id]
		if relay, isRelay := t.relayOf(id); isRelay {
			if start, isStart := relay.(start); isStart {
				steps = append(steps, Step{Ref: start.ref})
			}
			continue
		}
		hit := r.Hit(id)
		if how.depth == 0 && hit != nil { // it is on the way, but does not spread
			how = trail{from: hit.Via, depth: hit.Depth + 1}
		}
		steps = append(steps, Step{t.g.Ref(id), guesses[how.guess].text})
		if len(steps) == 1 {
			steps[0].Ref = test.Ref
		}
		if how.from.IsNone() && how.depth > 1 { // it leads to a symbol that is gone
			steps = append(steps, Step{Ref: r.ViaRef(hit.Link)})
		}
	}
	return steps
}
