// Package change works out which symbols a change has touched.
//
// It compares two graphs, of the tree before and after, and not the lines of a
// diff. So prose and layout are no change, and a symbol that is gone still has
// its callers, as the type checker resolved them while it was there.
package change

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A Kind says how a symbol has changed.
type Kind string

// The kinds of change.
const (
	Named      Kind = "named"      // the user asked about it, so anything may change
	Body       Kind = "body"       // its signature is as it was
	Signature  Kind = "signature"  // and perhaps its body too
	Added      Kind = "added"      // it is new
	Removed    Kind = "removed"    // or renamed, or moved
	Rebound    Kind = "rebound"    // its text is the same, but an import or a line that governs it has changed
	Hidden     Kind = "hidden"     // it is the same, but some of its users' imports no longer reach it
	Embedded   Kind = "embedded"   // a file that it embeds has changed
	Dependency Kind = "dependency" // it is a package from outside, whose version has changed
	Rendered   Kind = "rendered"   // it is the name of a template that has changed, or that takes in one which has
	Configured Kind = "configured" // it is a variable of the environment, whose setting has changed
	Rerouted   Kind = "rerouted"   // it is an endpoint that is gone, or has another path or method
)

// A Symbol is one changed symbol. It is in at least one of the two graphs.
type Symbol struct {
	Ref    index.Ref
	Kind   Kind
	ID     index.Optional // in the present graph
	Before index.Optional // in Set.Before

	Widened bool // its signature has changed, but every call that fitted it still does
	Inside  bool // it is a function, and nothing of it has changed but the code that a call runs
}

// NamedSymbol returns a symbol that is asked about, and so has no past.
func NamedSymbol(g *index.Graph, id index.ID) Symbol {
	return Symbol{Ref: g.Ref(id), Kind: Named, ID: index.Some(id)}
}

// Breaking reports whether the symbol's users may no longer compile.
func (s Symbol) Breaking() bool {
	return s.Kind == Signature || s.Kind == Removed || s.Kind == Hidden || s.Kind == Rerouted
}

// A File is one changed file. A text is nil where the file is absent or no text.
type File struct {
	Path     string
	Old, New *source.Text

	lost bool // it had an old text, which could not be read
}

// An Alarm is a place that a verdict on the change has called broken or suspect.
type Alarm struct {
	Owner, Because index.Ref
	MayNotLoad     bool // its whole file may fail, and not only the code at the place
}

// A Set is a whole change.
type Set struct {
	Symbols []Symbol
	Words   []string     // that are asked about, though they are no symbol and no key
	Before  *index.Graph // nil if the change was only named

	Base       string   // the ref that the change starts from, as the user would say it
	Files      []File   // every changed file, by path
	Unanalysed []string // those whose effect is not known
	Prose      []string // those that have none, as only people read them
	Templates  []string // those, changed or named, that code is seen to render
	Reimported []string // the source files whose imports have changed
	Alarms     []Alarm  // none until it has been judged
	Notes      []string
	Indexing   bool // Before is partial

	Past *workspace.Snapshot // that Before was made from; nil if no source has changed

	lost []string // the source and configuration whose old text could not be read
}

// Name adds a symbol that the user asks about. A file stands for all that it declares, and an object or a
// class for the resolvers inside it, whose users never name it.
func (s *Set) Name(g *index.Graph, id index.ID) {
	ids := append([]index.ID{id}, resolversIn(g, id)...)
	if g.Kind(id) == index.KindFile {
		ids = slices.Collect(g.Siblings(id))
	}
	known := s.IDs()
	for _, id := range ids {
		if !known[id] {
			s.Symbols = append(s.Symbols, NamedSymbol(g, id))
		}
	}
}

// resolversIn returns the functions inside a symbol that stand behind the fields of a schema.
func resolversIn(g *index.Graph, holder index.ID) (resolvers []index.ID) {
	if g.Kind(holder) == index.KindOutside {
		return nil
	}
	for id := range g.Siblings(holder) {
		isInside := strings.HasPrefix(g.Ref(id).Name, g.Ref(holder).Name+".")
		if isInside && g.Kind(id).Callable() && len(keys.Provided(g, id, index.Fields)) > 0 {
			resolvers = append(resolvers, id)
		}
	}
	return resolvers
}

// NameEnds adds the code at both ends of each key that is asked about, other than a route, since a key has none of
// its own.
func (s *Set) NameEnds(g *index.Graph) {
	const few = 12 // the others are still its users
	for _, symbol := range s.Symbols {
		id, exists := symbol.ID.Get()
		if !exists || symbol.Kind != Named || symbol.Ref.Space.Prefix() == "" {
			continue
		}
		for _, edge := range g.Users(id)[:min(len(g.Users(id)), few)] {
			if g.Kind(edge.Other) != index.KindFile {
				s.Name(g, edge.Other)
			}
		}
	}
}

// Subjects returns the symbols as a reader is told of them: with the templates in the place of their names.
func (s *Set) Subjects() []Symbol {
	subjects := slices.DeleteFunc(slices.Clone(s.Symbols), func(symbol Symbol) bool { return symbol.Kind == Rendered })
	for _, file := range s.Templates {
		template := Symbol{Ref: index.Ref{Path: file}, Kind: Named}
		if _, isChanged := s.File(file); isChanged {
			template.Kind = Body
		}
		if !slices.ContainsFunc(subjects, func(symbol Symbol) bool { return symbol.Ref == template.Ref }) {
			subjects = append(subjects, template)
		}
	}
	return subjects
}

// Former returns the text that a symbol's file had, and the symbol's ID in Before, if that file has changed.
func (s *Set) Former(symbol Symbol) (_ *source.Text, _ index.ID, ok bool) {
	file, isChanged := s.File(symbol.Ref.Path)
	before, existed := symbol.Before.Get()
	if !isChanged || file.Old == nil || !existed || s.Before.Info(before).Hash != file.Old.Hash {
		return nil, 0, false
	}
	return file.Old, before, true
}

// Undoing returns the change that would bring back what this one has taken from the present graph: the symbols that
// are gone, and the headings by which others were registered.
func (s *Set) Undoing(present *index.Graph) *Set {
	undoing := &Set{Before: present}
	for _, symbol := range s.Symbols {
		id, existed := symbol.Before.Get()
		if !existed || symbol.Ref.IsOutside() || s.Before.Is(id, index.TestCase) {
			continue
		}
		switch isGone := symbol.Kind == Removed; {
		case isGone && !s.Before.Kind(id).IsType(): // a file loads no worse without a type
			undoing.Symbols = append(undoing.Symbols, Symbol{Ref: symbol.Ref, Kind: Added, ID: symbol.Before})
		case isGone, symbol.Kind == Signature && s.Before.Is(id, index.Registered):
			undoing.Symbols = append(undoing.Symbols, NamedSymbol(s.Before, id))
		}
	}
	return undoing
}

// IDs returns the changed symbols that exist.
func (s *Set) IDs() map[index.ID]bool {
	ids := make(map[index.ID]bool, len(s.Symbols))
	for _, symbol := range s.Symbols {
		if id, exists := symbol.ID.Get(); exists {
			ids[id] = true
		}
	}
	return ids
}

// Latest returns a changed symbol in the present graph or, if it is gone, in that from before.
func (s *Set) Latest(present *index.Graph, symbol Symbol) (*index.Graph, index.ID) {
	if id, exists := symbol.ID.Get(); exists {
		return present, id
	}
	id, _ := symbol.Before.Get()
	return s.Before, id
}

// File returns a changed file.
func (s *Set) File(path string) (File, bool) {
	i, ok := slices.BinarySearchFunc(s.Files, path, func(f File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !ok {
		return File{}, false
	}
	return s.Files[i], true
}

// Translator returns a function that finds one graph's symbols in another.
func Translator(from, to *index.Graph) func(index.ID) (index.ID, bool) {
	files := map[index.ID]map[string]index.ID{}
	return func(id index.ID) (index.ID, bool) {
		ref := from.Ref(id)
		if from.Kind(id) == index.KindOutside {
			return to.Lookup(ref)
		}
		names, ok := files[from.FileOf(id)]
		if !ok {
			names = map[string]index.ID{}
			if file, ok := to.Lookup(index.Ref{Path: ref.Path}); ok {
				for sibling := range to.Siblings(file) {
					names[to.Ref(sibling).Name] = sibling
				}
			}
			files[from.FileOf(id)] = names
		}
		found, ok := names[ref.Name]
		return found, ok
	}
}
