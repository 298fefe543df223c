package openend

// This file tells which of the strings that have a symbol's name may lead to it.

import (
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// findQuoted adds the strings that are the symbol's name. Those that name its module too are settings. Of the
// others, one that could be a word of English says too little: it stays a possible use.
func (f *finder) findQuoted() {
	g, id := f.g, f.id
	name := g.Ref(id).Member()
	quoted, ok := g.Lookup(index.Quoted.Ref(name))
	if !ok {
		return
	}
	loading := f.Keys.Loading(g.Ref(id).Path)
	isOutOfReach, hasModule := f.IsOutOfReach(id), f.HasModuleAtHand(id)
	var settings, others []index.ID
	for _, edge := range g.Users(quoted) {
		user := edge.Other
		isQualified := slices.ContainsFunc(loading, func(r keys.Requirer) bool {
			return r.User == user && g.Ref(r.Key).Member() == name
		})
		switch {
		case g.Is(user, index.Generated): // its strings name what it was generated from
		case user == id || g.Parent(user) == id || g.Info(user).Language != g.Info(id).Language:
		case f.QuotesOther(user, quoted), isOutOfReach && !hasModule(user):
		case isQualified && !isLookedUp(g, user):
			settings = append(settings, user)
		case isQualified, !words.IsPlain(name) && !isExportList(g, user):
			others = append(others, user)
		}
	}
	f.addFrom(InSettings, settings)
	f.addFrom(InString, others)
}

// isLookedUp reports whether a symbol is a table that a method of its own file reads, and so no framework's setting.
func isLookedUp(g *index.Graph, id index.ID) bool {
	return g.Kind(id) == index.KindValue && slices.ContainsFunc(g.Users(id), func(edge index.Edge) bool {
		return g.Kind(edge.Other) == index.KindMethod && g.FileOf(edge.Other) == g.FileOf(id)
	})
}

// isExportList reports whether a symbol is a variable that the language itself reads, such as a list of exports.
func isExportList(g *index.Graph, id index.ID) bool {
	name := g.Ref(id).Name
	return g.Kind(id) == index.KindValue && len(name) > 4 && name[:2] == "__" && name[len(name)-2:] == "__"
}

// IsOutOfReach reports whether a string that is just a symbol's name is taken to mean a field of that name. It is
// if the symbol is a function that nothing is given, of a module that is imported and never used as a value.
func (e *Ends) IsOutOfReach(id index.ID) bool {
	g, ref := e.g, e.g.Ref(id)
	if g.Kind(id) != index.KindFunction || g.Parent(id) != g.FileOf(id) || g.Is(id, index.Registered|index.TestCode) {
		return false
	}
	_, isValue := g.Lookup(index.Namespaces.Ref(ref.Path))
	isField := func(other index.ID) bool { return g.Kind(other) == index.KindField }
	return e.languages.OfSource(ref.Path).Info().Types.ModulesAreValues && !isValue &&
		e.IsImported(g.FileOf(id), false) && slices.ContainsFunc(e.names()[ref.Name], isField)
}

// HasModuleAtHand returns a function that reports whether some code is in a symbol's file, or has a string that
// may name that.
func (e *Ends) HasModuleAtHand(id index.ID) func(user index.ID) bool {
	loading := sync.OnceValue(func() []keys.Requirer { return e.Keys.Loading(e.g.Ref(id).Path) })
	return func(user index.ID) bool {
		isUser := func(r keys.Requirer) bool { return r.User == user }
		return e.g.FileOf(user) == e.g.FileOf(id) || slices.ContainsFunc(loading(), isUser)
	}
}

// QuotesOther reports whether each string of a variable that ends in a name is the dotted path of a
// package of the project's, or of something in a library, as in a framework's settings.
func (e *Ends) QuotesOther(user, quoted index.ID) bool {
	g, name := e.g, e.g.Ref(quoted)
	if g.Kind(user) != index.KindValue {
		return false
	}
	unexplained := map[int]int{} // by line
	for use := range g.Places(user) {
		switch {
		case use.To == name:
			unexplained[use.Line]++
		case use.To.Space == index.Files && use.To.Member() == name.Name && e.isPathOfOther(use.To.Name, user):
			unexplained[use.Line]--
		}
	}
	for _, count := range unexplained {
		if count > 0 {
			return false
		}
	}
	return true
}

func (e *Ends) isPathOfOther(dotted string, user index.ID) bool {
	for range e.Below(strings.ReplaceAll(dotted, ".", "/")) {
		return true
	}
	root, _, _ := strings.Cut(dotted, ".")
	library := e.g.Info(user).Language + ":" + root
	return lang.Once(e.Project, "imports "+library, func() bool {
		for module := range e.g.Space(index.Modules) {
			if strings.HasPrefix(e.g.Ref(module).Name+".", library+".") {
				return true
			}
		}
		return false
	})
}
