// Package infer resolves names with no type checker, from the sketches of a project's files.
//
// It follows scopes, imports and the types that are written down, and answers only where those
// leave no doubt. It knows nothing of type parameters, of narrowing, or of what a function
// returns if it does not say.
package infer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A File is one of a project's.
type File struct {
	Path    string
	Symbols []index.Symbol
	Traits  func(symbol int) syntax.Traits
	Lookup  func(name string) (symbol int, ok bool)

	// Sketch is called only if the file is needed. It must always give the same.
	Sketch func() *sketch.File

	Backward []string // the names under which other models lead back to its own

	IsPrelude bool // it imports on behalf of others
}

// A Project is the files whose names can be resolved. It is safe for concurrent use.
type Project struct {
	rules *sketch.Rules
	types lang.Types

	files     map[string]*File
	preludes  []*File
	byWord    map[string][]entity // the symbols, by the last parts of their names
	referrers map[string][]*File  // by their backward names
	attached  func() map[string][]entity
	stems     func() map[string]int
}

// New returns the project of some files, which are in order.
func New(files []*File, rules *sketch.Rules, types lang.Types) *Project {
	p := &Project{rules: rules, types: types, files: make(map[string]*File, len(files)), byWord: map[string][]entity{}}
	p.referrers = map[string][]*File{}
	for _, f := range files {
		p.files[f.Path] = f
		for _, name := range f.Backward {
			p.referrers[name] = append(p.referrers[name], f)
		}
		if f.IsPrelude {
			p.preludes = append(p.preludes, f)
		}
		for _, symbol := range f.Symbols[1:] {
			_, word := syntax.Split(symbol.Name)
			p.byWord[word] = append(p.byWord[word], entity{f, symbol.Name})
		}
	}
	p.attached = sync.OnceValue(p.findAttached)
	p.stems = sync.OnceValue(p.countStems)
	return p
}

// findAttached returns the members that are declared apart from their types, by name.
func (p *Project) findAttached() map[string][]entity {
	attached := map[string][]entity{}
	for word, entities := range p.byWord {
		for _, e := range entities {
			if e.is(syntax.Attached) {
				attached[word] = append(attached[word], e)
			}
		}
	}
	return attached
}

func (p *Project) sees(from, to *File) bool {
	return p.rules.Sees == nil || p.rules.Sees(from.Path, to.Path)
}

// qualified returns the symbols that have a name, with their namespaces, and that a file sees.
func (p *Project) qualified(from *File, full string) (found []entity) {
	_, word := syntax.Split(full)
	for _, e := range p.byWord[word] {
		isVisible := strings.HasSuffix(full, e.name) && p.sees(from, e.file) && e.sketch().Scope.IsShared
		if isVisible && e.fullName() == full {
			found = append(found, e)
		}
	}
	return found
}

// mayName reports whether a bare name could mean something of the project's, by rules that
// are not followed here.
func (p *Project) mayName(word string) bool {
	return slices.ContainsFunc(p.byWord[word], func(e entity) bool {
		return e.name == word || e.kind().IsType() || !p.types.ModulesAreValues
	})
}

// nearest returns the one of some symbols whose folder has the most in common with a file's.
func nearest(from *File, entities []entity) (entity, bool) {
	shared := func(e entity) (n int) {
		for dir := range lang.Upward(path.Dir(e.file.Path)) {
			if strings.HasPrefix(from.Path, dir+"/") {
				n++
			}
		}
		return n
	}
	sorted := slices.SortedStableFunc(slices.Values(entities), func(a, b entity) int {
		return cmp.Compare(shared(b), shared(a))
	})
	return sorted[0], shared(sorted[0]) > shared(sorted[1])
}

// An entity is a symbol, a file, or a module inside a file.
type entity struct {
	file *File
	name string
}

func (e entity) ref() index.Ref { return index.Ref{Path: e.file.Path, Name: e.name} }

// kind returns index.KindFile for any module.
func (e entity) kind() index.Kind {
	if i, ok := e.file.Lookup(e.name); ok {
		return e.file.Symbols[i].Kind
	}
	return index.KindFile
}

func (e entity) is(trait syntax.Traits) bool {
	i, ok := e.file.Lookup(e.name)
	return ok && e.file.Traits(i)&trait != 0
}

var blank = &sketch.Symbol{Scope: new(sketch.Scope)}

func (e entity) sketch() *sketch.Symbol { return cmp.Or(e.file.Sketch().Symbols[e.name], blank) }

func (e entity) fullName() string { return syntax.Join(e.sketch().Scope.Space, e.name) }

// member returns the symbol that the same file declares inside this one.
func (e entity) member(name string) (entity, bool) {
	member := entity{e.file, syntax.Join(e.name, name)}
	_, ok := e.file.Lookup(member.name)
	return member, ok
}

// takes reports whether a call fits any overload, as far as can be told.
func (e entity) takes(t *sketch.Term) bool {
	if !t.Arguments.IsKnown {
		return true
	}
	arities := e.sketch().Arities
	n := t.Arguments.N
	return len(arities) == 0 || slices.ContainsFunc(arities, func(a sketch.Arity) bool {
		return a.Least <= n && n <= a.Most
	})
}
