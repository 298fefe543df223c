package impact

// This file holds what can be said of tests without a search for all of them.

import (
	"slices"

	"ripple/index"
)

// TestCases returns how many test cases are changed or impacted. Beside those that
// are marked, it counts the test code of which isCollected says that a runner takes it.
func (r *Result) TestCases(isCollected func(index.ID) bool) (n int) {
	isCase := func(id index.ID) bool {
		return r.Graph.Is(id, index.TestCase) || r.Graph.Is(id, index.TestCode) && isCollected(id)
	}
	for id := range r.seeds {
		if isCase(id) {
			n++
		}
	}
	for i := range r.Hits {
		if hit := &r.Hits[i]; hit.Test && hit.spreads && !hit.Changed && isCase(hit.ID) {
			n++
		}
	}
	return n
}

// NearestTests returns up to n test cases that reach a change: the nearest first, and of
// those the most liked. It needs only the direct hits, and looks no further than it must.
func (r *Result) NearestTests(n int, liking func(index.ID) float64) []index.ID {
	const maxVisited, maxCompared = 2000, 64
	var level, tests []index.ID
	seen := newSlots(r.Graph)
	visited := 0
	visit := func(id index.ID) {
		if seen.get(id) == 0 && visited < maxVisited {
			seen.set(id, 1)
			level = append(level, id)
			visited++
		}
	}
	for i := range r.Hits {
		if r.Hits[i].spreads {
			visit(r.Hits[i].ID)
		}
	}
	for len(level) > 0 {
		var found []index.Match
		for _, id := range level {
			if r.Graph.Is(id, index.TestCase) && len(found) < maxCompared {
				found = append(found, index.Match{ID: id, Score: liking(id)})
			}
		}
		slices.SortFunc(found, index.Match.Compare)
		for _, test := range found {
			tests = append(tests, test.ID)
			if len(tests) == n {
				return tests
			}
		}
		from := level
		level = nil
		for _, id := range from {
			for user, goesOn := range dependents(r.Graph, id) {
				if goesOn {
					visit(user)
				}
			}
		}
	}
	return tests
}
