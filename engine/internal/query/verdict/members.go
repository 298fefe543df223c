package verdict

// This file judges the places that are tied to an ended member by more than its name. They are
// broken if its type now lacks it, however common the name is, and whatever other types have.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// isOfLackingType reports whether a sighting asks an ended member's own type for it, in vain.
func (n *name) isOfLackingType(s sighting, e ended) bool {
	if !e.isMember || s.isNew(s.offset) || lang.IsMigration(s.path) {
		return false
	}
	if template.Is(s.path) {
		// Where types are not there to run, they may only describe data.
		isData := !e.isCode() && n.languageOf(e).Checks().RunsInPages
		return !isData && n.isOnNamesake(s, e) && s.isTemplateCode(s.Content, 0) && n.isLacked(e)
	}
	if !n.isOwn(s, e) || n.checked[s.path] && isCompiled(s.file) {
		return false
	}
	return n.isLacked(e) && n.isTiedInCode(s, e)
}

func (n *name) isTiedInCode(s sighting, e ended) bool {
	wasUse := e.users[n.ownerAt(s.file, s.offset)] && n.spellsOnlyUses(s, e)
	receiver := s.receiver()
	switch {
	case isInString(s.facts, s.offset):
		// Where code is imported, such a string most often only asks whether the member is there.
		return wasUse && e.language.Info().Modules.Loading == lang.ByName || e.kind.Callable() && followsHolder(s, e) ||
			isLoadedFromHolder(s, e) || !e.isCode() && n.isListedForHolder(s, e)
	case isDistinctive(s.word) && isOnMade(s, e):
		return true
	case receiver == "":
		return !e.isCode() && n.isKeywordOfHolder(s, e)
	case s.provides():
		return false
	case slices.Contains([]string{"self", "this", "cls", "static"}, receiver):
		return wasUse && (e.isCode() || !e.mayBeInherited) // a library's base keeps many things there
	case wasUse:
		return true
	}
	isData := !strings.HasPrefix(s.after(), "(") && n.languageOf(e).Checks().RunsInPages
	return !isData && n.isOnNamesake(s, e) && n.wasDoubt(s) &&
		(isDistinctive(s.word) || usesType(s.file, e.holderRef()))
}

var receiverEnd = lazy.Regexp(`(\w+)(?:\(\))?(?:\??\.|\??->|::)\z`)

// receiver returns the last word of what a sighting is a member of, or "".
func (s sighting) receiver() string {
	if match := receiverEnd().FindStringSubmatch(s.near()); match != nil {
		return match[1]
	}
	return ""
}

// fold drops what differs between the spellings of a name.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// isOnNamesake reports whether a sighting is a member of something that is named for an ended
// member's type, as current_user is for User, and for no other type that has such a member.
func (n *name) isOnNamesake(s sighting, e ended) bool {
	receiver := s.receiver()
	isRival := func(id index.ID) bool {
		holder := n.g.Ref(n.g.Parent(id)).Member()
		return holder != "" && (isNamedFor(receiver, holder) || strings.HasSuffix(fold(holder), fold(receiver)))
	}
	return isNamedFor(receiver, e.holder) && !slices.ContainsFunc(n.namesakes(e.language), isRival)
}

// isNamedFor reports whether a value's name ends in that of a type, or is several words of it.
func isNamedFor(value, class string) bool {
	return strings.HasSuffix(fold(value), fold(class)) ||
		isDistinctive(value) && strings.Contains(fold(class), fold(value))
}

var making = lazy.Regexp(`(?:(\w+)::\w+|\bnew (\w+))\([^()]*\)\)?\s*(?:\.|->)\z`)

// isOnMade reports whether a sighting is a member of what an ended member's type has just made.
func isOnMade(s sighting, e ended) bool {
	match := making().FindStringSubmatch(s.near())
	return match != nil && match[1]+match[2] == e.holder
}

// usesType reports whether a file names a type, or imports its file.
func usesType(f *file, class index.Ref) bool {
	return f.path == class.Path || slices.ContainsFunc(f.facts.Uses, func(use index.Use) bool {
		return use.To == class || use.To == index.Ref{Path: class.Path}
	})
}

var (
	keywordEnd = lazy.Regexp(`\A(?:__\w+)?=[^=]`)
	openCall   = lazy.Regexp(`\b(\w+)(?:(?:\.\w+)*\.(\w+))?\((?:[^()]|\([^()]*\))*\z`)
)

// isKeywordOfHolder reports whether a sighting names a field in a call of its type, or in a library's query of that.
func (n *name) isKeywordOfHolder(s sighting, e ended) bool {
	const near = 600
	if !keywordEnd().MatchString(s.after()) || !usesType(s.file, e.holderRef()) {
		return false
	}
	match := openCall().FindStringSubmatch(s.Content[max(s.offset-near, 0):s.offset])
	return match != nil && match[1] == e.holder &&
		(match[2] == "" ||
			lang.HasAnyPrefix(match[2], "filter", "get", "create") && len(symbolid.NamesOf(n.view)[match[2]]) == 0)
}

var (
	pairing = lazy.Regexp(`(\w+)(?:["']|::class), *["']\z`)
	mocking = lazy.Regexp(`(?:mock|spy|spyOn|stub|patch\.object|monkeypatch\.setattr)\(\s*(?:\w+\.)*(\w+),\s*["']\z`)
)

// followsHolder reports whether a sighting is a string that comes next after the name of an ended
// method's type, as in a route or a mock.
func followsHolder(s sighting, e ended) bool {
	match := mocking().FindStringSubmatch(s.near())
	if match == nil && isDistinctive(e.holder) {
		match = pairing().FindStringSubmatch(s.near())
	}
	return match != nil && match[1] == e.holder && lang.HasAnyPrefix(s.after(), `"`, "'")
}

var loading = lazy.Regexp(`\b(\w+)(?:::|->|\.objects\.)(?:with|withCount|load|has|whereHas|doesntHave|\w+_related)` +
	`\(\[?(?:\s*["'][\w.]+["'],)*\s*["']\z`)

// isLoadedFromHolder reports whether a sighting names a relation that a query of an ended member's type is to load.
func isLoadedFromHolder(s sighting, e ended) bool {
	match := loading().FindStringSubmatch(s.near())
	return match != nil && fold(match[1]) == fold(e.holder) && lang.HasAnyPrefix(s.after(), `"`, "'", ".")
}

var fieldList = lazy.Regexp(`\b(?:\w*fields|list_\w+|ordering)\s*=\s*[\[(][^\[\]()=]*["']\z`)

// isListedForHolder reports whether a sighting is in a list of fields, in a library's heir that
// is declared for an ended field's type, as a model's form is.
func (n *name) isListedForHolder(s sighting, e ended) bool {
	const near = 2000
	line, _ := s.Position(s.offset)
	class := s.owner(line)
	if n.g.Kind(class).Callable() || class == n.g.FileOf(class) || !lang.HasAnyPrefix(s.after(), `"`, "'") ||
		!fieldList().MatchString(s.Content[max(s.offset-near, 0):s.offset]) {
		return false
	}
	for n.g.Parent(class) != n.g.FileOf(class) {
		class = n.g.Parent(class)
	}
	decl := n.g.Symbol(class).Decls[0]
	isOfHolder := slices.ContainsFunc(s.facts.Uses, func(use index.Use) bool {
		return use.To == e.holderRef() && decl.StartLine <= use.Line && use.Line <= decl.EndLine &&
			lang.HoldsAny(s.Line(use.Line), "model = "+e.holder, "register("+e.holder)
	})
	isItsOwn := slices.ContainsFunc(n.namesakes(e.language), func(id index.ID) bool {
		return slices.Contains(index.Ancestry(class, n.g.Bases), n.g.Parent(id))
	})
	return isOfHolder && !isItsOwn && extendsLibrary(n.g, class)
}

func (e ended) holderRef() index.Ref {
	holder, _ := syntax.Split(e.Name)
	return index.Ref{Path: e.Path, Name: holder}
}

// isLacked reports whether an ended member's type is still there, and surely has nothing of that name.
func (n *name) isLacked(e ended) bool {
	isLacked, isKnown := n.lacked[e.Ref]
	if !isKnown {
		isLacked = n.findsNone(e)
		n.lacked[e.Ref] = isLacked
	}
	return isLacked
}

// findsNone looks for an ended member in its type, in that one's kin, and in what else may give it.
func (n *name) findsNone(e ended) bool {
	class, isThere := n.g.Lookup(e.holderRef())
	if !e.isMember || !isThere || n.g.Kind(class).Callable() || e.overrides || n.stillHas(e) {
		return false
	}
	var kin []index.ID
	for _, heir := range openend.WithHeirs(n.g, class) {
		kin = append(kin, index.Ancestry(heir, n.g.Bases)...)
	}
	members := n.namesakes(e.language)
	catchers := n.languageOf(e).Checks().FieldCatchers
	if e.kind.Callable() {
		catchers = n.languageOf(e).Checks().MethodCatchers
	}
	for _, catcher := range catchers {
		members = append(members, symbolid.NamesOf(n.view)[catcher]...)
	}
	if slices.ContainsFunc(members, func(id index.ID) bool { return slices.Contains(kin, n.g.Parent(id)) }) {
		return false
	}
	if n.g.Kind(class) != index.KindType && !n.isWrittenOut(class, e) &&
		n.isProvided(e) { // anything may stand behind it
		return false
	}
	mayBeColumn := e.language.Info().Modules.Loading == lang.ByName && extendsLibrary(n.g, class) && n.isColumn(n.word)
	return !mayBeColumn && !n.hasNewBase(class, e) && !slices.ContainsFunc(n.sightings, func(s sighting) bool {
		return n.mayGive(s, e)
	})
}

var objectStart = lazy.Regexp(`\A\w+\s*=\s*\{\s*[^\s}]`)

// isWrittenOut reports whether an ended member's holder is an object that lists all its members, and is not
// assigned that one.
func (n *name) isWrittenOut(object index.ID, e ended) bool {
	f := n.file(e.Path)
	if f == nil || n.g.Kind(object) != index.KindValue {
		return false
	}
	decl := n.g.Symbol(object).Decls[0]
	code := f.Content[decl.Name:decl.End]
	isAssigned := slices.ContainsFunc(n.sightings, func(s sighting) bool {
		return s.receiver() == e.holder && s.provides()
	})
	return objectStart().MatchString(code) && !spread().MatchString(code) && !isAssigned &&
		!slices.ContainsFunc(n.sightings, func(s sighting) bool { return s.file == f && s.receiver() == "" })
}

var spread = lazy.Regexp(`(?m)(?:\A[^{]*\{\s*|^(?:\t| {2}| {4}))\.\.\.`)

// hasNewBase reports whether the change may have given an ended member's type a base, a mixin or an
// embedded part that has the member.
func (n *name) hasNewBase(class index.ID, e ended) bool {
	f := n.file(e.Path)
	hasNewHeading := slices.ContainsFunc(n.change.Symbols, func(seed change.Symbol) bool {
		return seed.Ref == e.holderRef() && seed.Kind == change.Signature
	})
	if f == nil || hasNewHeading {
		return true
	}
	holders := words.Set{}
	for _, id := range n.namesakes(e.language) {
		holders[n.g.Ref(n.g.Parent(id)).Member()] = true
	}
	decl := n.g.Symbol(class).Decls[0]
	for line := max(decl.NameLine, 1); line <= decl.EndLine; line++ {
		code := strings.TrimSpace(f.Line(line))
		isEmbedding := holders[lastWord(code)] && !strings.Contains(code, " ")
		if f.isNew(f.LineStart(line)) && (isEmbedding || lang.HasAnyPrefix(code, "use ", "include ", "extend ")) {
			return true
		}
	}
	return false
}

// mayGive reports whether a sighting may give an ended member back to its type: it declares one
// in a way that makes no symbol, is a string in that type, or is new and no mere use.
func (n *name) mayGive(s sighting, e ended) bool {
	if !n.isOwn(s, e) {
		return false
	}
	isString := isInString(s.facts, s.offset)
	isListed := isString && s.path == e.Path && strings.HasPrefix(n.ownerAt(s.file, s.offset).Name, e.holderRef().Name)
	return isListed || n.declares(s, e) ||
		s.isNew(s.offset) && (s.provides() || s.path == e.Path || isString && !e.isCode())
}

// stillHas reports whether an ended member's type has one of its name, as after a move to a base.
func (n *name) stillHas(e ended) bool {
	for _, id := range n.namesakes(e.language) {
		for _, heir := range openend.WithHeirs(n.g, n.g.Parent(id)) {
			if n.g.Ref(heir).Name == e.holderRef().Name {
				return true
			}
		}
	}
	return false
}
