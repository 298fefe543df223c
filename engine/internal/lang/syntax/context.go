package syntax

// This file tells when a declaration has changed though its own text has not, because
// other lines govern it: a package, an import of all of a module's names, a condition.
// A language's query captures them as:
//
//	@governs   it governs all of its parent
//	@guard     it governs the rest of its parent, up to the next guard there
//
// The order of the nodes that govern a declaration does not count.

import (
	"cmp"
	"slices"
	"sort"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/tree"
)

// A governor is code that bears on all the declarations in a span.
type governor struct {
	Span
	hash uint64
}

// Govern notes that what a span declares depends on some other code, given by its hash.
func (d *Document) Govern(span Span, hash uint64) {
	d.governors = append(d.governors, governor{span, hash})
}

// GovernFile is like [Document.Govern], for the whole file.
func (d *Document) GovernFile(hash uint64) { d.governing += hash }

func (r *Reader) findGovernors() {
	for n := range r.Tree.Captured("governs") {
		if hash := r.hashTree(0, n.Span()); n.Parent() == r.Tree.Root() {
			r.GovernFile(hash)
		} else {
			r.Govern(n.Parent().Span(), hash)
		}
	}
	last := map[tree.Node]int{} // the governor of each parent's latest guard
	for n := range r.Tree.Captured("guard") {
		if i, ok := last[n.Parent()]; ok {
			r.governors[i].End = n.Start()
		}
		last[n.Parent()] = len(r.governors)
		r.Govern(Span{Start: n.End(), End: n.Parent().End()}, r.hashTree(0, n.Span()))
	}
}

// ContextAt returns a hash of the lines that govern a place, less those that govern the whole file.
func (d *Document) ContextAt(offset int) (sum uint64) {
	for _, g := range d.governors {
		if g.Holds(offset) {
			sum += g.hash
		}
	}
	return sum
}

// Contexts returns a hash of the lines that govern each symbol, by its name. That of the
// file's own symbol covers those which govern all the others too, and theirs leave those out.
func (d *Document) Contexts() map[string]uint64 {
	type edge struct {
		offset int
		sum    uint64 // of the governors that hold from there on
	}
	edges := []edge{{offset: -1}}
	for _, g := range d.governors {
		edges = append(edges, edge{g.Start, g.hash}, edge{g.End, -g.hash})
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.offset, b.offset) })
	for i := 1; i < len(edges); i++ {
		edges[i].sum += edges[i-1].sum
	}

	contexts := map[string]uint64{"": d.governing}
	for _, symbol := range d.File.Symbols[1:] {
		for _, decl := range symbol.Decls {
			next := sort.Search(len(edges), func(i int) bool { return edges[i].offset > decl.Name })
			contexts[symbol.Name] = checksum.Mix(contexts[symbol.Name], edges[next-1].sum)
		}
	}
	return contexts
}
