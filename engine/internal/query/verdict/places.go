package verdict

// This file grades a sighting of an ended name by the kind of its place.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/catalog"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

func (n *name) inCode(s sighting, e ended) grade {
	d := n.syntaxOf(s.file)
	if n.takesFromHome(s, e, d) {
		return n.byNameAlone(e)
	}
	i := slices.IndexFunc(d.Mentions, func(m syntax.Mention) bool { return m.Offset == s.offset })
	if i < 0 || d.Mentions[i].Scope.Local || d.Mentions[i].Scope.Declares ||
		s.provides() && d.Mentions[i].Place != syntax.Key {
		return fine
	}
	m := &d.Mentions[i]
	wasUser := n.wasUser(s, e, m)
	isOnValue := m.Place == syntax.Member && e.isMember
	isAsItWas := wasUser && !n.isRespelledIn(s.file)
	switch {
	case m.Place == syntax.Key || m.Place == syntax.Module || !isAsItWas && n.isLibrarys(s, m, d):
		return fine
	case e.isAsAttribute:
		return n.byNameAlone(e)
	case n.checked[s.path] && isCompiled(s.file): // the checker has spoken, but for a value whose type it does not know
		if isOnValue && e.kind.Callable() && n.wasDoubt(s) {
			return min(n.byNameAlone(e), suspect)
		}
		return fine
	case isAsItWas && e.kind.IsType() && !e.isMember && !s.language.Checks().Calls.BareCalls && !n.hasNewImports(s.file):
		return broken // a namesake that it could reach would have been found
	case !e.isMember && m.Place == syntax.Member && !wasUser:
		if m.Receiver.IsName && i > 0 && d.Mentions[i-1].Name == e.holder ||
			n.languageOf(e).Info().Modules.Loading == lang.ByName {
			return n.byNameAlone(e)
		}
		return n.asPlugged(s, e)
	case e.isMember && m.Place == syntax.Bare && s.language.Info().Modules.Loading == lang.ByImport:
		return fine
	case wasUser && !e.isMember && s.language.Info().Modules.Loading != lang.ByName:
		if n.checked[s.path] && !s.language.Info().Embeds(s.path) && s.language.Checks().IsCompiled == nil &&
			s.isNew(s.offset) {
			return suspect
		}
		return broken
	case !wasUser && (!n.wasDoubt(s) && !s.isNew(s.offset) || !e.isCode() && s.language.Info().Modules.Loading == lang.ByImport):
		return fine // it was known to be something else, or may be any object's data
	case wasUser:
		return n.inOldUser(s, e, isOnValue)
	}
	return n.byNameAlone(e)
}

// wasUser reports whether a mention's symbol used an ended one, in the way that it now spells its name.
func (n *name) wasUser(s sighting, e ended, m *syntax.Mention) bool {
	wasUser := e.users[n.ownerAt(s.file, s.offset)] || m.Kind == index.Import && e.users[index.Ref{Path: s.path}]
	if wasUser && !e.isMember && m.Place == syntax.Member && s.receiver() != "" {
		return n.wasTakenFrom(s, e)
	}
	return wasUser
}

// wasTakenFrom reports whether a sighting's file took an ended symbol from what it now takes its name from.
func (n *name) wasTakenFrom(s sighting, e ended) bool {
	before := n.change.Before
	id, existed := before.Lookup(index.Ref{Path: s.path})
	old, err := n.change.Past.Read(s.path)
	if !existed || err != nil {
		return false
	}
	past := &file{Text: old}
	return slices.ContainsFunc(before.Facts(id).Uses, func(use index.Use) bool {
		return use.To == e.Ref &&
			sighting{file: past, offset: past.offsetOf(use.Line, use.Col)}.receiver() == s.receiver()
	})
}

// inOldUser grades a sighting in a symbol that is known to have used the ended one.
func (n *name) inOldUser(s sighting, e ended, isOnValue bool) grade {
	if e.mayBeInherited && !n.isRespelledIn(s.file) && !n.isProvided(e) {
		return suspect
	}
	g := n.byNameAlone(e)
	if g == suspect && !s.isNew(s.offset) && (!isOnValue || n.spellsOnlyUses(s, e)) {
		return broken
	}
	return g
}

// asPlugged grades a call of a function's name on a value of unknown type. A decorator may have put the function
// there, as a plug-in's hook. A library could have a method of two words by chance, but hardly one of three.
func (n *name) asPlugged(s sighting, e ended) grade {
	if !e.isDecorated || !isDistinctive(s.word) || !strings.HasPrefix(s.after(), "(") {
		return fine
	}
	if strings.Count(strings.Trim(s.word, "_"), "_") < 2 {
		return min(n.byNameAlone(e), suspect)
	}
	return n.byNameAlone(e)
}

// isRespelledIn reports whether the change has written the name in a file, as in an import from somewhere else.
func (n *name) isRespelledIn(f *file) bool {
	return slices.ContainsFunc(n.sightings, func(s sighting) bool { return s.file == f && s.isNew(s.offset) })
}

// hasNewImports reports whether the change has given a file an import that may bring any name.
func (n *name) hasNewImports(f *file) bool {
	return slices.Contains(n.change.Reimported, f.path) && (n.syntaxOf(f).Star || isCompiled(f))
}

// takesFromHome reports whether a sighting may take an ended function out of what its file exports:
// it reads a member of a value of unknown type, in a file that imports that one.
func (n *name) takesFromHome(s sighting, e ended, d *syntax.Document) bool {
	isRead := slices.ContainsFunc(d.Mentions, func(m syntax.Mention) bool {
		return m.Offset == s.offset && (m.TakesMember() || m.Place == syntax.Member)
	})
	if !isRead || !isDistinctive(s.word) || !s.language.Info().Types.Structural {
		return false
	}
	// A type may have lost a member that its values still have, unless its file has lost both.
	changed, _ := n.change.File(e.Path)
	isValueGone := n.languageOf(e).Checks().RunsInPages && strings.Count(contentOf(changed.Old), s.word+":") > 1 &&
		!strings.Contains(contentOf(changed.New), s.word)
	if (e.isMember || !e.kind.Callable()) && !isValueGone {
		return false
	}
	return slices.ContainsFunc(s.facts.Uses, func(use index.Use) bool {
		return use.Kind&index.Import != 0 && use.To.Path == e.Path
	})
}

// isLibrarys reports whether a bare name is one that its file imports from outside the project.
func (n *name) isLibrarys(s sighting, m *syntax.Mention, d *syntax.Document) bool {
	library := d.Libraries[m.Name]
	if library == "" || m.Place != syntax.Bare {
		return false
	}
	isOwn := slices.ContainsFunc(n.view.Snapshot.Paths(), func(path string) bool {
		return strings.Contains("/"+path, "/"+library+"/") || lang.Stem(path) == library
	})
	return !isOwn && !slices.ContainsFunc(n.change.Files, func(f change.File) bool {
		return strings.Contains("/"+f.Path, "/"+library+"/") || lang.Stem(f.Path) == library
	}) && s.language.Info().Modules.Loading != lang.ByLinking
}

// wasDoubt reports whether, before the change, nothing said what the name meant in a sighting's symbol.
func (n *name) wasDoubt(s sighting) bool {
	before := n.change.Before
	id, existed := before.Lookup(n.ownerAt(s.file, s.offset))
	return !existed || slices.ContainsFunc(before.Uses(id), func(edge index.Edge) bool {
		used := before.Ref(edge.Other)
		return used.Space.IsDoubt() && used.Space != index.Library && strings.TrimRight(used.Member(), "?!=") == s.word
	})
}

// spellsOnlyUses reports whether all the places at which a sighting's symbol spelled the name were uses of the
// ended symbol.
func (n *name) spellsOnlyUses(s sighting, e ended) bool {
	before := n.change.Before
	owner := n.ownerAt(s.file, s.offset)
	id, existed := before.Lookup(owner)
	if !existed {
		return false
	}
	left := 0
	for _, other := range n.sightings {
		if other.file == s.file && n.ownerAt(other.file, other.offset) == owner {
			left++
		}
	}
	for use := range before.Places(id) {
		if use.To == e.Ref {
			left--
		}
	}
	return left <= 0
}

// testTitle matches up to the title of a test or of a group of them.
var testTitle = lazy.Regexp(`\b(?:context|describe|it|suite|test)(?:\.\w+)?[ (]["'\x60]\z`)

func (n *name) inString(s sighting, e ended, literal index.Span) grade {
	text := strings.Trim(s.Content[literal.Start:literal.End], "\"'`:")
	isOwn := n.isOwn(s, e)
	switch {
	case template.IsEmbedded(text) && isOwn:
		return n.inTemplateText(s, e, s.Content[literal.Start:literal.End], literal.Start)
	case isOwn && !lang.IsMigration(s.path) && e.kind.IsType() && strings.Contains(text, `\`+s.word+"::") &&
		!strings.Contains(text, " "):
		qualifier, _, _ := strings.Cut(text, s.word+"::")
		return n.qualified(s, e, qualifier)
	case !isOwn || lang.IsMigration(s.path) || strings.ContainsAny(text, " \n") || !strings.HasSuffix(strings.TrimRight(text, "?!"), s.word):
		return fine
	case text != s.word && strings.TrimRight(text, "?!") != s.word:
		return n.qualified(s, e, strings.TrimSuffix(text, s.word))
	case s.provides() || !e.isCode() && !n.isExport(s, e) || s.isNew(s.offset), testTitle().MatchString(s.near()):
		return fine
	case e.users[n.ownerAt(s.file, s.offset)] && !e.mayBeInherited && !n.isProvided(e) && s.language.Info().Modules.Loading == lang.ByName:
		return broken // a rule had tied it to the symbol
	}
	g := n.byNameAlone(e)
	if isLabel := e.kind.IsType() && !isDistinctive(s.word) ||
		n.g.Is(s.owner(1), index.TestCode) && !e.isMember; isLabel {
		return min(g, suspect)
	}
	return g
}

// isExport reports whether a sighting is in the list of what an ended symbol's own file exports.
func (n *name) isExport(s sighting, e ended) bool {
	return s.path == e.Path && strings.HasPrefix(n.ownerAt(s.file, s.offset).Name, "__")
}

// qualified grades a name that ends a path: that of its module, or one that ends in its holder.
func (n *name) qualified(s sighting, e ended, qualifier string) grade {
	last := lastWord(qualifier)
	module := strings.TrimRight(qualifier, ".:#@\\/")
	home := strings.Replace(e.Path, "/__init__", "", 1)
	isItsModule := last == e.holder && !e.isMember && (module == last || filepattern.Fits(module, home))
	isTelling := len(last) > 3 || last != "" && strings.HasSuffix(qualifier, "#")
	isItsType := e.isMember && isTelling && strings.HasPrefix(fold(e.holder), fold(last)) &&
		(!strings.HasSuffix(qualifier, "/") || isDistinctive(last))
	if module == qualifier || strings.Contains(qualifier, "://") {
		return fine
	}
	if g, isJudged := n.inNamespace(e, module); isJudged && (g == broken || strings.Contains(module, `\`)) {
		return g
	}
	switch {
	case isItsModule && !strings.HasSuffix(qualifier, "/"):
		isOfName := func(b syntax.Binding) bool { return b.Name == s.word }
		if f := n.file(e.Path); f != nil && slices.ContainsFunc(n.syntaxOf(f).Bindings, isOfName) {
			return fine // it is imported there
		}
		if module == last && !isDistinctive(s.word) {
			return suspect
		}
		return broken
	case isItsType && last == e.holder && e.isCode() && n.isLacked(e):
		return broken
	case isItsType && !e.mayBeInherited && !n.stillHas(e):
		if isDistinctive(s.word) || e.users[n.ownerAt(s.file, s.offset)] {
			return broken
		}
		return suspect
	case e.kind.IsType() && strings.HasSuffix(qualifier, `\`):
		return n.byNameAlone(e)
	}
	return fine
}

var settingWord = lazy.Regexp(`[\w.:#@\\/-]*\z`)

// inSettings is for any file that is neither source nor a template.
func (n *name) inSettings(s sighting, e ended) grade {
	before := s.lineBefore()
	qualifier := strings.TrimLeft(settingWord().FindString(before), ":-")
	languages := n.view.Snapshot.Languages
	switch {
	case lang.IsMigration(s.path) || lang.IsFixture(s.path) || catalog.Is(s.path) || lang.HasAnyPrefix(s.after(), "/", "-"):
		return fine
	case languages.IsSource(s.path):
		return min(n.byNameAlone(e), suspect) // it is code that was not analysed
	case qualifier != "":
		return n.qualified(s, e, qualifier)
	case !e.isCode() || n.languageOf(e).Info().Modules.Loading == lang.ByLinking || s.provides():
		return fine
	}
	isValue := slices.ContainsFunc(n.keys.Outside(n.g, index.Computed.Ref(e.holder+"."+s.word)), func(at keys.Place) bool {
		return at.Path == s.path && s.offsetOf(at.Line, at.Col) == s.offset
	})
	if !isValue {
		return fine
	}
	if n.languageOf(e).Info().Modules.Loading != lang.ByName { // without its module, no program could find it
		return min(n.byNameAlone(e), suspect)
	}
	return n.byNameAlone(e)
}
