package openend

// This file holds the rules for classes and their members.

import (
	"slices"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

func (f *finder) findAsClass() {
	if class := f.classOf(f.id); class.base != "" {
		f.inherit(class)
	}
	finders := f.language.Info().Types.HeirFinders
	isFinder := func(id index.ID) bool { return slices.Contains(finders, f.g.Ref(id).Member()) }
	spellsFinder := func(edge index.Edge) bool { return f.isProduct(edge.Other) && f.spells(edge.Other, finders) }
	for _, base := range f.Ancestry(f.id)[1:] {
		isFound := len(finders) > 0 && lang.Once(f.Project, "heirs of "+f.g.Ref(base).String(), func() bool {
			return slices.ContainsFunc(f.Inside(base), isFinder) || f.spells(base, finders) ||
				slices.ContainsFunc(f.g.Users(base), spellsFinder)
		})
		if isFound {
			f.add(Enlisted, f.g.Ref(base).Name)
			return
		}
	}
}

// spells reports whether a symbol's code has any of some words.
func (e *Ends) spells(id index.ID, names []string) bool {
	return e.Spells(e.g.Info(id), names...) && lang.HoldsAny(e.Code(id), names...)
}

func (f *finder) findAsMember() {
	g, id := f.g, f.id
	kind := g.Kind(id)
	class := f.classOf(g.Parent(id))
	switch {
	case g.OverridesForeign(id):
		f.add(Overrides, "")
	case g.Is(id, index.Implicit) && kind == index.KindMethod:
		f.add(Implicit, "")
	}
	for _, edge := range g.Uses(id) {
		switch {
		case edge.Kinds&index.Override == 0 || g.Is(id, index.Generated):
		case g.Is(edge.Other, index.Generated):
			f.add(Stubbed, g.Ref(edge.Other).Name)
		case g.Is(edge.Other, index.Registered) && len(keys.Provided(g, edge.Other, index.Takers)) > 0:
			f.add(Registered, " as "+g.Ref(edge.Other).Name)
		}
	}
	if isPrivate(g, id) || isMarkedPrivate(g, id) && f.isUsed() {
		return
	}
	mayServe := f.language.Info().Types.MayServe
	switch {
	case f.isNoHookOf(class.base):
	case class.base != "" && (f.language.Info().Modules.Loading != lang.ByLinking || !f.isUsed()):
		f.inherit(class)
	case class.taker == "" || !kind.Callable() || isMarkedPrivate(g, id):
	case kind == index.KindConstructor && class.isMade, mayServe != nil && !mayServe(g.Ref(id).Member()):
	default:
		f.add(Handed, class.taker)
	}
	if !kind.Callable() || isMarkedPrivate(g, id) {
		return
	}
	f.findWithClass()
	property := f.language.Names().PropertyOf(g.Ref(id).Member())
	switch {
	case len(f.found) > 0:
	case f.isUnmade(class):
		f.add(Unmade, "")
	case property != "" && !f.isUsed() && f.PurposeOf(g.Ref(id).Path, f.language) != lang.Library:
		f.add(Accessor, property)
	}
}

// isNoHookOf reports whether the symbol is a method for the project's own use, which a library's class is known
// not to call.
func (f *finder) isNoHookOf(base string) bool {
	known, ok := f.language.Info().Types.Bases[base]
	name := f.g.Ref(f.id).Member()
	if !ok || f.g.Kind(f.id) != index.KindMethod || known.Hooks().MatchString(name) || f.isListed(name) {
		return false
	}
	_, mayBeUsed := f.g.Lookup(index.Untyped.Ref(name))
	return mayBeUsed || f.isUsed() || len(f.found) > 0
}

// isListed reports whether the options of a class, in a class inside it, have a name as a string. No code reads
// those, so no use leads on from there.
func (f *finder) isListed(name string) bool {
	quoted, ok := f.g.Lookup(index.Quoted.Ref(name))
	return ok && slices.ContainsFunc(f.g.Users(quoted), func(edge index.Edge) bool {
		options := f.g.Parent(edge.Other)
		return f.g.Kind(edge.Other) == index.KindField && f.g.Kind(f.g.Parent(options)).IsType()
	})
}

func (f *finder) inherit(c class) {
	needsMention := c.isNamed && f.language.Info().Types.Bases[c.base].IsNamed
	f.found = append(f.found, End{Cause: Inherits, detail: c.base, needsMention: needsMention})
}

// findWithClass gives a method the ends by which its class is found unseen: whoever finds that calls its methods.
// Settings surely name the class. The other causes are guesses, and count only for a method with no known use.
func (f *finder) findWithClass() {
	for _, end := range f.Of(f.g.Parent(f.id)) {
		isGuess := slices.Contains([]Cause{Computed, Enlisted, Globbed}, end.Cause)
		if end.Cause == InSettings || isGuess && !f.isUsed() {
			end.isOfClass = true
			f.found = append(f.found, end)
		}
	}
}

// isUsed reports whether code outside tests uses the symbol, or may by way of a method that it overrides.
func (f *finder) isUsed() bool {
	uses := func(edge index.Edge) bool {
		isWrapper := f.g.Is(edge.Other, index.OnlyWraps) && slices.ContainsFunc(f.g.Uses(f.id), func(own index.Edge) bool {
			return own.Other == edge.Other
		})
		return edge.Kinds != index.Import && f.isProduct(edge.Other) && !isWrapper
	}
	overrides := func(edge index.Edge) bool { return edge.Kinds&index.Override != 0 }
	return slices.ContainsFunc(f.g.Users(f.id), uses) || slices.ContainsFunc(f.g.Uses(f.id), overrides)
}

// isUnmade reports whether the symbol is a method that only a value from elsewhere could be asked to run.
func (f *finder) isUnmade(c class) bool {
	g, id := f.g, f.id
	purpose := f.PurposeOf(g.Ref(id).Path, f.language)
	isMade := c.isMade || c.isMadeInTests && purpose != lang.Application
	return !isMade && !f.isUsed() && c.isNamed && purpose != lang.Library && g.Kind(g.Parent(id)) == index.KindType &&
		f.language.Info().Modules.Loading != lang.ByLinking && !says(g, id, "static")
}
