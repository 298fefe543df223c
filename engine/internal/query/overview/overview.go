// Package overview draws the map of a project: its parts, the ways into it and what it rests on.
//
// A [Survey] is taken once, from the graph's tables. A [Map] is drawn from that in any degree of
// detail, so that the fullest one within a budget can be looked for.
package overview

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/base/prose"
)

// A Map is the answer, in the form of its JSON.
type Map struct {
	Folder string `json:"folder"`
	Files  int    `json:"files"` // of source that is neither generated nor a test's; the parts add up to it
	Parts  []Part `json:"parts"`

	EntryPoints Some[string] `json:"entry_points"`
	Routes      Some[Group]  `json:"routes"` // by the starts of their paths
	Schemas     Some[Group]  `json:"schemas"`
	Tables      Some[string] `json:"tables"`
	Types       Some[string] `json:"graphql_types"`
	Core        []Symbol     `json:"core"`
	Generated   Some[Group]  `json:"generated"`
	Other       Some[Group]  `json:"other"` // the files that are not source
	TestFiles   Some[Group]  `json:"test_files"`
	Commands    Some[string] `json:"test_commands"`

	Coverage coverage.Coverage `json:"coverage"`
	Root     string            `json:"root"`
}

// Some is the first of a number of things, or groups that hold them.
type Some[T any] struct {
	Total int `json:"total"`
	Shown []T `json:"shown"`
}

// A Group is the files or routes under a path, less those of any group below it.
type Group struct {
	Path  string `json:"path"`
	Count int    `json:"count"`
	Most  string `json:"most,omitempty"` // the extension of most of the files, or the folder of most handlers
}

// A Symbol is one that much code uses.
type Symbol struct {
	ID    string `json:"id"`
	Files int    `json:"files"` // the others that use it or its members
}

// MaxDetail is the degree past which a map is not worth drawing.
const MaxDetail = 2000

// Draw returns the map with a degree of detail, from zero. It has about a part for every three degrees.
func (s *Survey) Draw(detail int) *Map {
	few := detail / 12
	m := &Map{
		Folder:      s.folder,
		Files:       len(s.product),
		Parts:       s.parts(1+detail/3, detail/8, detail/24),
		EntryPoints: first(s.entryPoints, few),
		Routes:      groups(s.routes, ".", few),
		Schemas:     groups(s.schemas, s.folder, few/2),
		Tables:      first(s.tables, 2*few),
		Types:       first(s.types, 2*few),
		Core:        first(s.core, few).Shown,
		Generated:   groups(s.generated, s.folder, few/2),
		Other:       groups(s.other, s.folder, few*4/3),
		TestFiles:   groups(s.tests, s.folder, few/2),
		Commands:    first(s.commands, few),
		Coverage:    s.coverage,
		Root:        s.root,
	}
	m.Coverage.Gaps = brief(s.coverage.Gaps, few/8)
	return m
}

func first[T any](all []T, n int) Some[T] {
	return Some[T]{Total: len(all), Shown: append([]T{}, all[:min(len(all), n)]...)}
}

// brief keeps some gaps, and counts the others.
func brief(gaps []string, n int) []string {
	kept := first(gaps, n).Shown
	if more := len(gaps) - n; more > 0 {
		kept = append(kept, prose.Count(more, "gap")+" not shown: a larger budget lists all")
	}
	return kept
}

// groups sums up some items in at most n groups, the largest first.
func groups(items []item, top string, n int) Some[Group] {
	found := Some[Group]{Total: len(items), Shown: []Group{}}
	if n == 0 {
		return found
	}
	for folder, members := range divide(items, top, n) {
		found.Shown = append(found.Shown, Group{Path: folder, Count: len(members), Most: majority(members)})
	}
	slices.SortFunc(found.Shown, func(a, b Group) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Path, b.Path)) })
	return found
}

// majority returns the narrowest kind of more than half of some items, if there is one. A kind that
// is a folder is also of those above it.
func majority(items []item) (most string) {
	counts := map[string]int{}
	for _, it := range items {
		for kind := it.kind; kind != "." && kind != ""; kind = path.Dir(kind) {
			counts[kind]++
			if 2*counts[kind] > len(items) && len(kind) > len(most) {
				most = kind
			}
		}
	}
	return most
}

// heaviest returns the keys of a map by falling weight.
func heaviest[K cmp.Ordered](weights map[K]int) []K {
	return slices.SortedFunc(maps.Keys(weights), func(a, b K) int {
		return cmp.Or(weights[b]-weights[a], cmp.Compare(a, b))
	})
}
