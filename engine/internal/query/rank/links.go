package rank

// This file follows the graph from what a task matches, to code that has none of its words.

import (
	"slices"

	"ripple/engine/internal/base/top"
	"ripple/index"
)

// isLink reports whether an edge leads to code of the product that runs.
func (l *locator) isLink(edge index.Edge) bool {
	isUse := edge.Kinds&^(index.Import|index.Convert) != 0
	return isUse && l.g.Kind(edge.Other).Callable() && !l.g.Is(edge.Other, index.TestCode)
}

// isEntry reports whether code outside the project starts a function: a runtime,
// or a library whose method it implements.
func (l *locator) isEntry(id index.ID) bool {
	isMain := l.g.Is(id, index.Implicit) && l.g.Ref(id).Member() == "main"
	return isMain || l.g.OverridesForeign(id)
}

func (l *locator) count(edges []index.Edge) (n int) {
	for _, edge := range edges {
		if l.isLink(edge) {
			n++
			if n > maxFan {
				break
			}
		}
	}
	return n
}

// spread shares a weight among the functions that some edges lead to.
func (l *locator) spread(edges []index.Edge, signal Signal, weight float32) {
	const maxLinks = 40
	n := l.count(edges)
	for _, edge := range edges {
		if n <= maxLinks && l.isLink(edge) {
			s := l.of(edge.Other)
			s[signal] = min(s[signal]+weight/sqrt(float32(n)), 1)
		}
	}
}

// addNamedLinks follows the symbols that the task names. A report names what its author called,
// and the fault is often one step further in.
func (l *locator) addNamedLinks() {
	const maxNamed, leastShare = 40, 0.5
	followed := 0
	for i, share := range l.named {
		if share < leastShare {
			continue
		}
		followed++
		if followed > maxNamed {
			return
		}
		id := index.ID(i)
		l.spread(l.g.Uses(id), CalledByNamed, l.named[id])
		l.spread(l.g.Users(id), UsesNamed, l.named[id])
	}
}

// addLinks follows the best matches.
func (l *locator) addLinks() {
	const maxFollowed = 8
	var best []index.Match // as more candidates move those that there are
	for _, c := range strongest(l.found, maxFollowed) {
		best = append(best, index.Match{ID: c.ID, Score: c.Score})
	}
	for _, match := range best {
		weight := float32(match.Score / best[0].Score)
		l.spread(l.g.Uses(match.ID), CalledByMatch, weight)
		l.spread(l.g.Users(match.ID), CallsMatch, weight)
	}
}

// addTests follows the tests that match best. A test reads like the example in a report.
func (l *locator) addTests() {
	const maxTests = 10
	best := top.New(maxTests, index.Match.Compare)
	for id, text := range l.scan.scores {
		if text[whole] > 0 && l.g.Is(index.ID(id), index.TestCode) && l.g.Kind(index.ID(id)).Callable() {
			best.Add(index.Match{ID: index.ID(id), Score: float64(text[title] + text[whole])})
		}
	}
	tests := best.Sorted()
	files := map[index.ID]float32{}
	for _, test := range tests {
		weight := float32(test.Score / tests[0].Score)
		l.spread(l.g.Uses(test.ID), Tested, weight/2)
		for _, edge := range l.g.Uses(test.ID) {
			if l.g.Kind(edge.Other) != index.KindOutside {
				files[l.g.FileOf(edge.Other)] += weight / sqrt(float32(len(l.g.Users(edge.Other))))
			}
		}
	}
	for i := range l.found {
		l.found[i].Signals[FileTested] = log1p(files[l.g.FileOf(l.found[i].ID)])
	}
}

// follow raises what the best matches call, and what that calls. Whoever asks how something
// works must read on from where it starts, which no fix in the fitted cases tells.
func (l *locator) follow() {
	const maxStarts, maxDepth, fade = 3, 3, 0.6
	var level []index.Match
	for _, c := range strongest(l.found, maxStarts) {
		level = append(level, index.Match{ID: c.ID, Score: c.Score})
	}
	for range maxDepth {
		var next []index.Match
		for _, from := range level {
			share := from.Score * fade / float64(sqrt(float32(max(l.count(l.g.Uses(from.ID)), 1))))
			for _, edge := range l.g.Uses(from.ID) {
				if !l.isLink(edge) || edge.Kinds&index.Override != 0 || !l.of(edge.Other).IsFitted() {
					continue
				}
				// What many call is a tool of all, and says little of this one.
				own := share / float64(max(l.count(l.g.Users(edge.Other)), 1))
				c := &l.found[l.slots[edge.Other]]
				c.Score = max(c.Score, own)
				next = append(next, index.Match{ID: edge.Other, Score: own})
			}
		}
		slices.SortFunc(next, index.Match.Compare)
		level = next[:min(len(next), maxFan)]
	}
}
