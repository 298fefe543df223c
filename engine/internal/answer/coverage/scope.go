package coverage

// This file keeps only the gaps that could change one answer.

import (
	"iter"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// For returns the coverage of an answer about some symbols, which also holds the users of
// others. A file's trouble is a gap only if the file declares one of all those, or holds
// one's name where nothing accounts for it.
func For(v *indexed.View, subjects []index.Ref, others iter.Seq[index.Ref]) Coverage {
	stock := indexed.Derive(v, takeStock)
	if len(stock.troubles) == 0 {
		return stock.whole
	}
	s := scope{view: v, names: map[lang.Language]words.Set{}, files: map[string]bool{}}
	for _, ref := range subjects {
		s.add(ref)
	}
	for ref := range others {
		s.add(ref)
	}
	isElsewhere := func(t trouble) bool { return !s.isTouchedBy(t) }
	return stock.with(slices.DeleteFunc(slices.Clone(stock.troubles), isElsewhere))
}

// OfDeclarations returns the coverage of an answer that says only what is declared.
// A trouble that can hide nothing but uses is no gap of it.
func OfDeclarations(v *indexed.View) Coverage {
	stock := indexed.Derive(v, takeStock)
	isLocal := func(t trouble) bool { return t.isNarrow || t.isConfig }
	return stock.with(slices.DeleteFunc(slices.Clone(stock.troubles), isLocal))
}

// A scope is what an answer rests on.
type scope struct {
	view  *indexed.View
	names map[lang.Language]words.Set
	files map[string]bool
}

// add adds the words with which code would name a symbol.
func (s *scope) add(ref index.Ref) {
	s.files[ref.Path] = true
	languages := s.view.Snapshot.Languages
	l := languages.OfSource(ref.Path)
	name := ref.Name
	switch {
	case ref.Space == index.Modules:
		language, module, _ := strings.Cut(name, ":")
		l = languages.Named(language)
		name = path.Base(module)
	case ref.IsOutside():
		return
	case name == "" || name == "default": // it is imported by its file's name
		name = lang.ModuleName(l, ref.Path)
	}
	if s.names[l] == nil {
		s.names[l] = words.Set{}
	}
	for _, word := range words.All(name) {
		s.names[l][word] = true
	}
}

func (s *scope) isTouchedBy(t trouble) bool {
	languages := s.view.Snapshot.Languages
	for l, names := range s.names {
		switch {
		case t.isConfig:
			if languages.ConfiguredBy(t.path) == l {
				return true
			}
		case languages.OfSource(t.path) != l && !l.Info().IsUsedBy(path.Ext(t.path)):
		case t.isNarrow:
			if slices.ContainsFunc(t.only, func(name string) bool { return names[words.Of(name)] }) {
				return true
			}
		case s.files[t.path] || s.hasLoose(t.path, names):
			return true
		}
	}
	return false
}

// hasLoose reports whether a file may hold any of some names, other than as a known use.
func (s *scope) hasLoose(file string, names words.Set) bool {
	const many = 200 // names, with which any filter would hold one
	g := s.view.Graph
	entry, _ := s.view.Snapshot.Entry(file)
	id, hasFacts := g.Lookup(index.Ref{Path: file})
	filter := entry.Words
	hasFacts = hasFacts && !g.Info(id).Pending
	if hasFacts {
		filter = words.Filter(g.Info(id).Loose)
	}
	if filter != "" && len(names) < many && !filter.MayHoldAny(names) {
		return false
	}
	text, err := s.view.Snapshot.Read(file)
	if err != nil || text.Hash != entry.Hash {
		return true
	}
	found := names.In(text.Content)
	if hasFacts {
		found = syntax.Loose(g.Facts(id), text, found)
	}
	for range found {
		return true
	}
	return false
}
