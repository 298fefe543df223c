// Package join infers the uses that no one file shows: from a request to its handler, from a
// place that is called to the functions stored in it, and from an object's maker to the methods
// that a library calls on it.
//
// They are drawn anew from all the files' wiring at every update. Only those of routes are kept,
// until a file changes that they rest on.
package join

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A Joiner joins one set of files after another. While their declarations and bases stay the
// same, it reads again only the uses of those that differ. The zero value is ready for use.
type Joiner struct {
	files   []*file
	symbols map[wiring.Node]symbol

	instances map[wiring.Node]symbol // each class, by the node of its values

	held    map[index.Ref]symbol // see heldMembers
	classes map[index.Ref]*class
	paths   map[string]*parsedPath
	routing *routing // nil if the routes must be joined again
}

// Files returns the files, by path, with their inferred uses in place of any that they had.
// It changes none of them, and returns each whose uses stay the same as it is.
func (memory *Joiner) Files(files []*index.File) []*index.File {
	files = slices.SortedFunc(slices.Values(files), func(a, b *index.File) int {
		return strings.Compare(a.Path, b.Path)
	})
	if !memory.follow(files) {
		memory.reset(files)
	}
	j := newJoiner(memory)
	j.addStored()
	j.addRoutes()
	j.addSchemas()
	j.addEvents()
	j.addStages()
	j.addKeys()
	j.addLookups()
	j.addLibraryCalls()
	j.addHandovers()
	j.addPatterns()
	j.markRouted()
	for i, f := range j.files {
		f.finish()
		files[i] = f.File
	}
	return files
}

// A file is one file's facts while they are joined.
type file struct {
	*index.File
	wiring   *wiring.Facts
	naming   *naming.Facts
	notable  []index.Use // those that bear on a held member or on a library's heir
	inferred []index.Use
	previous []index.Use // what was inferred the last time, if that is known
	isFresh  bool        // it has not been joined since it was given
}

func isJoined(use index.Use) bool { return use.Origin >= index.ByRoute }

func compareUses(a, b index.Use) int {
	return cmp.Or(a.Line-b.Line, a.Col-b.Col, a.From-b.From,
		a.To.Compare(b.To), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Origin, b.Origin))
}

// finish puts the inferred uses into the file's facts.
func (f *file) finish() {
	slices.SortFunc(f.inferred, compareUses)
	inferred := slices.Compact(f.inferred)
	if f.isFresh {
		for _, use := range f.Uses {
			if isJoined(use) {
				f.previous = append(f.previous, use)
			}
		}
	}
	if !slices.Equal(inferred, f.previous) {
		joined := *f.File
		joined.Uses = slices.Concat(slices.DeleteFunc(slices.Clone(f.Uses), isJoined), inferred)
		slices.SortStableFunc(joined.Uses, func(a, b index.Use) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
		f.File = &joined
	}
	f.inferred, f.previous, f.isFresh = nil, inferred, false
}

// A symbol is one of a file's.
type symbol struct {
	*file
	i int
}

func (s symbol) facts() *index.Symbol { return &s.Symbols[s.i] }
func (s symbol) ref() index.Ref       { return index.Ref{Path: s.Path, Name: s.facts().Name} }
func (s symbol) isTest() bool         { return s.facts().Flags&index.TestCode != 0 }

// members returns the symbols that are declared directly inside one.
func (s symbol) members() (members []symbol) {
	for i := s.i + 1; i < len(s.Symbols); i++ {
		if name, ok := strings.CutPrefix(s.Symbols[i].Name, s.facts().Name+"."); ok && !strings.Contains(name, ".") {
			members = append(members, symbol{s.file, i})
		}
	}
	return members
}

// A site is a span of a file.
type site struct {
	*file
	wiring.Site
}

func (s site) owner() symbol { return symbol{s.file, s.From} }

// declaration returns the site of a symbol's name.
func (s symbol) declaration() site {
	return site{s.file, wiring.Site{From: s.i, Line: max(s.facts().Decls[0].NameLine, 1), Col: 1}}
}

// infer adds a use at a site, unless it would be one of its own symbol.
func (s site) infer(to index.Ref, kind index.UseKind, origin index.Origin) {
	if to != s.owner().ref() {
		s.inferred = append(s.inferred, index.Use{
			From:   s.From,
			To:     to,
			Kind:   kind | index.Unwritten,
			Origin: origin,
			Line:   s.Line,
			Col:    s.Col,
		})
	}
}

// runs returns the project's symbols that the code of a site uses.
func (s site) runs() (refs []index.Ref) {
	const depends = index.Call | index.ExactCall | index.Construct | index.Read | index.Write
	from := func(line, col int) int {
		return sort.Search(len(s.Uses), func(i int) bool { return cmp.Or(s.Uses[i].Line-line, s.Uses[i].Col-col) >= 0 })
	}
	seen := map[index.Ref]bool{}
	for _, use := range s.Uses[from(s.Line, s.Col):max(from(s.EndLine, s.EndCol), from(s.Line, s.Col))] {
		if use.Kind&depends != 0 && !isJoined(use) && !use.To.IsOutside() && !seen[use.To] {
			seen[use.To] = true
			refs = append(refs, use.To)
		}
	}
	return refs
}

// A joiner holds the wiring of all files, by node.
type joiner struct {
	*Joiner
	closures map[wiring.Node]site
	inflows  map[wiring.Node][]inflow
	deferred []deferred
}

// An inflow is a node whose values another is given.
type inflow struct {
	from wiring.Node
	by   symbol
}

func newJoiner(memory *Joiner) *joiner {
	j := &joiner{Joiner: memory, closures: map[wiring.Node]site{}, inflows: map[wiring.Node][]inflow{}}
	for _, f := range j.files {
		for _, flow := range f.wiring.Flows {
			j.inflows[flow.To] = append(j.inflows[flow.To], inflow{flow.From, symbol{f, flow.By}})
		}
		for _, closure := range f.wiring.Closures {
			j.closures[closure.Node] = site{f, closure.Site}
		}
	}
	return j
}

// addNames lets strings name modules and symbols, as some frameworks' routes do.
func (j *joiner) addNames() {
	named := map[wiring.Node]bool{}
	for _, f := range j.files {
		for _, m := range f.wiring.Mounts {
			named[m.Child] = true
		}
		for _, r := range f.wiring.Routes {
			for _, handler := range r.Handlers {
				named[handler] = true
			}
		}
		for _, g := range f.wiring.Guards {
			for _, node := range g.Nodes {
				named[node] = true
			}
		}
	}
	maps.DeleteFunc(named, func(n wiring.Node, _ bool) bool { return !n.MayBeName() })
	if len(named) == 0 {
		return
	}
	add := func(name wiring.Node, s symbol) {
		if named[name] {
			j.inflows[name] = append(j.inflows[name], inflow{wiring.SymbolNode(s.ref()), s})
		}
	}
	for _, f := range j.files {
		module := strings.TrimSuffix(f.Path, path.Ext(f.Path))
		for end, more := module, true; more; _, end, more = strings.Cut(end, "/") {
			add(wiring.ModuleNode(end), symbol{f, 0})
		}
		for i := 1; i < len(f.Symbols); i++ {
			for end, more := f.Symbols[i].Name, true; more; _, end, more = strings.Cut(end, ".") {
				add(wiring.NamedNode(end), symbol{f, i})
			}
		}
	}
}

// maxTraced bounds the nodes that one question follows a value back through.
const maxTraced = 2000

// A step is a node from which a value can come.
type step struct {
	node   wiring.Node
	by     symbol // whose code passes it on from there
	isKept bool   // on its way it is stored in a field or a variable, and not only passed
}

// trace returns a node, and those from which it gets its values, the nearest first.
func (j *joiner) trace(start wiring.Node) []step {
	return j.traceUntil(start, func(wiring.Node) bool { return false })
}

// traceUntil is like trace, but does not look behind some nodes.
func (j *joiner) traceUntil(start wiring.Node, isEnd func(wiring.Node) bool) []step {
	steps := []step{{node: start}}
	if len(j.inflows[start]) == 0 {
		return steps
	}
	seen := map[step]bool{}
	for i := 0; i < len(steps) && len(steps) < maxTraced; i++ {
		if isEnd(steps[i].node) {
			continue
		}
		_, isSymbol := j.symbols[steps[i].node]
		for _, in := range j.inflows[steps[i].node] {
			next := step{node: in.from, isKept: steps[i].isKept || isSymbol}
			if !seen[next] {
				seen[next] = true
				next.by = in.by
				steps = append(steps, next)
			}
		}
	}
	return steps
}
