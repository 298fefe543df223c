// Package unused finds the code that no entry point reaches.
//
// Whatever may be reached in a way that the graph does not show is listed apart, with what to check.
// Fields are never reported, as serialisers and templates use them unseen.
package unused

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/possible"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// Result is the answer, in the form of its JSON.
type Result struct {
	Unused    Group             `json:"unused"`
	OnlyTests Group             `json:"only_tests"`
	Public    Group             `json:"public"`
	Unsure    Group             `json:"unsure"`
	Possible  int               `json:"possible_total"` // symbols that are unsure for a possible use
	Coverage  coverage.Coverage `json:"coverage"`
	Root      string            `json:"root"`
}

// A Group is the clusters of one kind, the longest first.
type Group struct {
	Total    int       `json:"total"`
	Lines    int       `json:"lines"`
	Clusters []Cluster `json:"clusters"`
}

// A Cluster is symbols that can only go together.
type Cluster struct {
	Lines   int      `json:"lines"`
	Symbols []Symbol `json:"symbols"`
	Imports []string `json:"imports,omitempty"` // the places that import them, as path:line:column
	Tested  bool     `json:"tested,omitempty"`  // it is public, and tests use it
	Check   string   `json:"check,omitempty"`   // why it may be in use
}

// A Symbol is one of a cluster.
type Symbol struct {
	ID    string   `json:"id"`
	Kind  string   `json:"kind"`
	Spans [][2]int `json:"spans"` // the first and last line of each declaration

	ref index.Ref
}

// declared yields the project's symbols, less those that stand for files.
func declared(g *index.Graph) iter.Seq[index.ID] {
	return func(yield func(index.ID) bool) {
		for id := range symbolid.All(g) {
			if g.Kind(id) != index.KindFile && !yield(id) {
				return
			}
		}
	}
}

// Find returns up to limit clusters of each kind.
func Find(v *indexed.View, limit int) (*Result, error) {
	g := v.Graph
	m := newMarker(v.Graph)
	m.holdUnseen(v.Snapshot.Languages)
	j := &judge{marker: m, reader: indexed.Reader{View: v}, ends: openend.In(v)}
	r := &Result{Coverage: coverage.Of(v), Root: v.Snapshot.Root()}
	var files, testFiles []index.ID
	for file := range g.Files() {
		if g.Is(file.ID, index.TestCode) {
			testFiles = append(testFiles, file.ID)
		} else {
			files = append(files, file.ID)
		}
	}
	m.mark(byEntry, slices.Concat(files, m.left(j.isEntry))...)
	m.mark(byEntry, slices.Concat(m.left(j.isRegistered), m.left(j.holdsPlace))...)

	doubtful := m.left(func(id index.ID) bool { return !g.Is(id, index.TestCode) && !m.held[id] })
	counts, err := possible.CountEach(v, doubtful)
	if err != nil {
		return nil, err
	}
	var unsure []index.ID
	for _, id := range doubtful {
		doubt := j.doubt(id, counts[id])
		if doubt == "" {
			continue
		}
		m.doubts[id] = doubt
		m.mark(byOpenEnd, id)
		if m.doubts[g.Parent(id)] == "" {
			unsure = append(unsure, id)
		}
		if counts[id] > 0 {
			r.Possible++
		}
	}
	r.Unsure = m.group(j.checklist(unsure), limit)

	r.Public = m.group(m.markPublic(m.left(j.isPublic)), limit)
	m.mark(byTests, slices.Concat(testFiles, m.left(func(id index.ID) bool { return g.Is(id, index.TestCode) }))...)
	r.OnlyTests = m.group(m.clusters(byTests), limit)
	r.Unused = m.group(m.clusters(unreached), limit)
	return r, cmp.Or(j.reader.Err, j.ends.Keys.Err())
}

func (m *marker) group(clusters [][]index.ID, limit int) Group {
	group := Group{Clusters: []Cluster{}}
	for _, ids := range clusters {
		if c := m.cluster(ids); len(c.Symbols) > 0 {
			group.Clusters = append(group.Clusters, c)
			group.Lines += c.Lines
		}
	}
	slices.SortStableFunc(group.Clusters, func(a, b Cluster) int {
		switch {
		case a.Tested == b.Tested:
			return b.Lines - a.Lines
		case a.Tested:
			return 1
		}
		return -1
	})
	group.Total = len(group.Clusters)
	group.Clusters = group.Clusters[:min(group.Total, limit)]
	return group
}

func (m *marker) cluster(ids []index.ID) Cluster {
	g := m.g
	hasTest := func(id index.ID) bool { return m.hasUser(id, true) }
	c := Cluster{Tested: m.reach[ids[0]] == byPublic && slices.ContainsFunc(ids, hasTest), Check: m.doubts[ids[0]]}
	var outer []index.Decl // of the symbol before, unless that is within another
	for i, id := range ids {
		decls := g.Symbol(id).Decls
		isWithin := i > 0 && g.FileOf(ids[i-1]) == g.FileOf(id) && slices.ContainsFunc(outer, func(d index.Decl) bool {
			return d.Start <= decls[0].Start && decls[0].End <= d.End
		})
		if isWithin || g.Kind(id) == index.KindField {
			continue
		}
		s := Symbol{ID: g.Ref(id).String(), Kind: g.Kind(id).String(), ref: g.Ref(id)}
		for _, d := range decls {
			s.Spans = append(s.Spans, [2]int{d.StartLine, d.EndLine})
			c.Lines = c.Lines + d.EndLine - d.StartLine + 1
		}
		outer = decls
		c.Symbols = append(c.Symbols, s)
		c.Imports = append(c.Imports, imports(g, id)...)
	}
	return c
}

func imports(g *index.Graph, id index.ID) (places []string) {
	for _, edge := range g.Users(id) {
		if edge.Kinds&index.Import == 0 {
			continue
		}
		for use := range g.Places(edge.Other) {
			if use.Kind&index.Import != 0 && use.To == g.Ref(id) {
				places = append(places, fmt.Sprintf("%s:%d:%d", g.Ref(edge.Other).Path, use.Line, use.Col))
			}
		}
	}
	return places
}

// Text writes a cluster a line.
func (r *Result) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s of unused code in %s, with %s. Apart from those, %d that only tests reach, %d public, and %d to check.\n%s",
		prose.Count(r.Unused.Total, "cluster"), prose.Printable(r.Root), prose.Count(r.Unused.Lines, "line"),
		r.OnlyTests.Total, r.Public.Total, r.Unsure.Total, r.Coverage)
	r.Unused.write(&b, "Unused: nothing reaches these")
	r.OnlyTests.write(&b, "Only tests reach these")
	r.Public.write(&b, "Public: no entry point here reaches these, but other projects may")
	r.Unsure.write(&b, "To check: no known use reaches these, but something unseen may")
	return b.String()
}

func (g Group) write(b *strings.Builder, title string) {
	const maxSymbols = 6
	if g.Total > len(g.Clusters) {
		title += fmt.Sprintf(" (%d of %d)", len(g.Clusters), g.Total)
	}
	if g.Total > 0 {
		b.WriteString("\n" + title + "\n")
	}
	for _, c := range g.Clusters {
		var names []string
		for i, s := range c.Symbols {
			name := s.ID
			if i > 0 && c.Symbols[i-1].ref.Path == s.ref.Path {
				name = s.ref.Name
			}
			names = append(names, fmt.Sprintf("%s %d-%d", name, s.Spans[0][0], s.Spans[len(s.Spans)-1][1]))
		}
		fmt.Fprintf(b, "%s: %s", prose.Count(c.Lines, "line"), prose.Some(names, maxSymbols))
		if c.Tested {
			b.WriteString(" (tests use it)")
		}
		if c.Check != "" {
			b.WriteString(" (" + prose.Printable(c.Check) + ")")
		}
		b.WriteString("\n")
	}
}
