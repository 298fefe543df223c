package join

import (
	"maps"
	"slices"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// This file keeps what a [Joiner] need not work out again after an edit.

func newFile(f *index.File) file {
	return file{File: f, wiring: wiring.Decode(f), naming: naming.Load(f), isFresh: true}
}

func (memory *Joiner) reset(files []*index.File) {
	*memory = Joiner{
		symbols: map[wiring.Node]symbol{}, instances: map[wiring.Node]symbol{}, paths: map[string]*parsedPath{},
	}
	for _, facts := range files {
		f := new(newFile(facts))
		for i := range f.Symbols {
			node := wiring.SymbolNode(symbol{f, i}.ref())
			memory.symbols[node] = symbol{f, i}
			if f.Symbols[i].Kind == index.KindType {
				memory.instances[node.Result()] = symbol{f, i}
			}
		}
		memory.files = append(memory.files, f)
		f.notable = structure(facts)
	}
	memory.held = memory.heldMembers()
	memory.classes = memory.libraryClasses()
	for _, f := range memory.files {
		memory.findNotable(f)
	}
}

// follow takes the files that differ, and reports whether what it remembers still holds.
func (memory *Joiner) follow(files []*index.File) bool {
	if len(files) != len(memory.files) {
		return false
	}
	for i, f := range memory.files {
		if f.File == files[i] {
			continue
		}
		now := newFile(files[i])
		if !f.hasOutlineOf(&now) {
			return false
		}
		if r := memory.routing; r != nil && (r.restsOn(f) || r.restsOn(&now)) {
			memory.routing = nil
		}
		*f = now
		memory.findNotable(f)
	}
	memory.classes = memory.libraryClasses()
	return true
}

func (f *file) hasOutlineOf(other *file) bool {
	return f.Path == other.Path && slices.Equal(f.wiring.Heirs, other.wiring.Heirs) &&
		slices.EqualFunc(f.Symbols, other.Symbols, func(a, b index.Symbol) bool {
			return a.Name == b.Name && a.Kind == b.Kind
		}) &&
		slices.EqualFunc(structure(f.File), structure(other.File), func(a, b index.Use) bool {
			return a.From == b.From && a.To == b.To && a.Kind == b.Kind
		}) &&
		maps.Equal(f.heldMembers(), other.heldMembers())
}

func isStructure(use *index.Use) bool { return use.Kind&(index.Extend|index.Override) != 0 }

// structure returns the uses by which a file's symbols extend or override others.
func structure(f *index.File) (uses []index.Use) {
	for i := range f.Uses {
		if isStructure(&f.Uses[i]) && !isJoined(f.Uses[i]) {
			uses = append(uses, f.Uses[i])
		}
	}
	return uses
}

func (memory *Joiner) findNotable(f *file) {
	f.notable = nil
	for i := range f.Uses {
		use := &f.Uses[i]
		isNotable := isStructure(use) || memory.classes[use.To] != nil || memory.held[use.To].file != nil
		if isNotable && !isJoined(*use) {
			f.notable = append(f.notable, *use)
		}
	}
}

// A routing is the result of joining the routes, with the nodes that were looked up for it.
type routing struct {
	read     map[wiring.Node]bool
	inferred map[*file][]index.Use
	deferred []deferred
}

// restsOn reports whether a file's wiring has any part in a routing, or would have had.
func (r *routing) restsOn(f *file) bool {
	w := f.wiring
	for i := range f.Symbols {
		if r.read[wiring.SymbolNode(symbol{f, i}.ref())] {
			return true
		}
	}
	return len(w.Routers)+len(w.Mounts)+len(w.Routes)+len(w.Guards)+len(w.Requests)+len(w.Supplies) > 0 ||
		len(w.Unscoped) > 0 ||
		slices.ContainsFunc(w.Flows, func(x wiring.Flow) bool { return r.read[x.To] }) ||
		slices.ContainsFunc(w.Closures, func(x wiring.Closure) bool { return r.read[x.Node] }) ||
		slices.ContainsFunc(w.Constants, func(x wiring.Constant) bool { return r.read[x.Node] }) ||
		slices.ContainsFunc(w.Clients, func(x wiring.Client) bool { return r.read[x.Node] })
}

// A parsedPath is a route's path as a pattern, and as the URL that asks for it.
type parsedPath struct {
	pattern urlpath.Pattern
	url     urlpath.URL
}

func (memory *Joiner) parse(path string) *parsedPath {
	p := memory.paths[path]
	if p == nil {
		pattern := urlpath.Parse(path)
		p = &parsedPath{pattern, urlpath.ParseURL(pattern.String())}
		memory.paths[path] = p
	}
	return p
}
