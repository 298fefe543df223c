package verdict

// This file finds the uses of a symbol that is still there, but is now kept from them.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// addLostExports adds the places that take a name from a module which has stopped exporting it.
func (j *judge) addLostExports() {
	for _, changed := range j.change.Files {
		l := j.view.Snapshot.Languages.OfSource(changed.Path)
		if l == nil || l.Checks().Exports == nil || changed.Old == nil || changed.New == nil {
			continue
		}
		old, _ := l.Checks().Exports(changed.Old.Content)
		now, isWhole := l.Checks().Exports(changed.New.Content)
		for name := range old {
			ref := index.Ref{Path: changed.Path, Name: name}
			if _, isThere := j.g.Lookup(ref); isThere && isWhole && !now[name] {
				j.addTakers(ref)
			}
		}
	}
}

// addTakers adds the lines of other files that took a symbol from its module, and are as they were.
func (j *judge) addTakers(ref index.Ref) {
	before := j.change.Before
	id, existed := before.Lookup(ref)
	if !existed {
		return
	}
	for _, edge := range before.Users(id) {
		f := j.file(before.Ref(edge.Other).Path)
		if f == nil || f.facts == nil || f.path == ref.Path || j.checked[f.path] && isCompiled(f) {
			continue
		}
		isElsewhere := func(use index.Use) bool {
			return use.To.Name == ref.Name && use.To != ref && !use.To.IsOutside()
		}
		if slices.ContainsFunc(f.facts.Uses, isElsewhere) {
			continue
		}
		for _, m := range j.syntaxOf(f).Mentions {
			isTaken := m.Kind == index.Import || m.TakesMember() || m.Place == syntax.Member
			if m.Name == ref.Name && isTaken && !f.isNew(m.Offset) {
				isSure := f.oldLines == nil || m.Kind == index.Import
				j.add(f, spanOf(m.Offset, m.Name), Finding{Why: ref.Name + " is no longer exported", Because: ref, IsBroken: isSure})
			}
		}
	}
}

// hasModifier reports whether a word stands before the name in each of a symbol's declarations.
func hasModifier(g *index.Graph, id index.ID, text string, modifiers ...string) bool {
	for _, decl := range g.Symbol(id).Decls {
		heading := text[min(decl.Start, len(text)):min(decl.Name, len(text))]
		found := false
		for _, word := range words.All(heading[strings.LastIndexByte(heading, '\n')+1:]) {
			found = found || slices.Contains(modifiers, word)
		}
		if !found {
			return false
		}
	}
	return true
}

// addPrivateUses adds the uses, from other types, of the members that the change has made private.
func (j *judge) addPrivateUses() {
	for _, seed := range j.change.Symbols {
		id, exists := seed.ID.Get()
		before, existed := seed.Before.Get()
		if seed.Kind != change.Signature || !exists || !existed || !j.g.Kind(id).Callable() {
			continue
		}
		changed, _ := j.change.File(seed.Ref.Path)
		isPrivate := hasModifier(j.g, id, contentOf(changed.New), "private") &&
			!hasModifier(j.g, id, contentOf(changed.New), "protected")
		if !isPrivate || hasModifier(j.change.Before, before, contentOf(changed.Old), "private") {
			continue
		}
		if hasModifier(j.g, j.g.Parent(id), contentOf(changed.New), "trait") {
			continue // its methods are those of each type that uses it
		}
		for _, edge := range j.g.Users(id) {
			j.addPrivateUse(id, edge.Other)
		}
	}
}

func (j *judge) addPrivateUse(member, user index.ID) {
	ref := j.g.Ref(member)
	f := j.file(j.g.Ref(user).Path)
	if f == nil || f.path == ref.Path || j.checked[f.path] ||
		j.g.Ref(j.g.Parent(user)).Name == j.g.Ref(j.g.Parent(member)).Name {
		return
	}
	for use := range j.g.Places(user) {
		if use.To != ref || use.Kind != index.Call || use.Origin >= index.ByConvention {
			continue
		}
		start := f.offsetOf(use.Line, use.Col)
		finding := Finding{Why: ref.Name + " is now private", Because: ref, IsBroken: true}
		j.add(f, spanOf(start, lexer.WordAt(f.Content, start)), finding)
	}
}
