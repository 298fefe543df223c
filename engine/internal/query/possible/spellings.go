package possible

// This file knows the spellings that ecosystems derive from a name.

import (
	"path"
	"slices"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// spellings returns the names under which a changed symbol may be used.
func spellings(languages *lang.Set, seed change.Symbol, g *index.Graph, id index.ID) []spelling {
	kind := g.Kind(id)
	switch {
	case keys.IsNamed(g, id):
		return spellingsOfKey(languages, seed.Ref)
	case kind == index.KindFile || kind == index.KindOutside || seed.Kind == change.Added:
		return nil
	}
	of := func(ref index.Ref) spelling {
		return spelling{name: ref.Member(), language: languages.OfSource(ref.Path), isMember: ref.Name != ref.Member()}
	}
	own := of(seed.Ref)
	class := g.Ref(g.Parent(id))
	if kind == index.KindConstructor && class.Name != "" && class.Member() != own.name {
		return []spelling{own, of(class)}
	}
	if own.language.Info().IsSchema() {
		own.reach = anywhere
		others := otherCases(own.name, kind)
		if generated := own.language.Names().Generated; generated != nil && kind == index.KindField {
			others = append(others, generated(seed.Ref)...)
		}
		return own.with(anywhere, others...)
	}
	all := own.with(anywhere, keys.Aliases(g, languages, id)...)
	if kind == index.KindMethod {
		all = append(all, own.with(inText, own.language.Names().PropertyOf(own.name))[1:]...)
	}
	if kind == index.KindField && g.Kind(g.Parent(id)).IsType() || isServed(g, id) {
		all = append(all, own.with(asData, words.Camel(own.name), words.Snake(own.name))[1:]...)
	}
	return all
}

// with returns a spelling, and after it those of some other names.
func (s spelling) with(r reach, names ...string) []spelling {
	all := []spelling{s}
	for _, name := range names {
		isKnown := slices.ContainsFunc(all, func(known spelling) bool { return known.name == name })
		isDistinct := r != asData || !words.IsPlain(name) // "ID" says nothing of "id"
		if name != "" && !isKnown && isDistinct {
			other := s
			other.name, other.reach = name, r
			all = append(all, other)
		}
	}
	return all
}

// otherCases returns the names that generators and ORMs make of a schema's.
func otherCases(name string, kind index.Kind) []string {
	if kind != index.KindField || len(words.Parts(name)) < 2 {
		return nil
	}
	pascal := words.Pascal(name)
	return []string{words.Camel(name), words.Snake(name), pascal, "Get" + pascal, "get" + pascal, "set" + pascal}
}

// isServed reports whether a function is behind a name that clients spell in their own way.
func isServed(g *index.Graph, id index.ID) bool {
	return len(keys.Provided(g, id, index.Fields)) > 0 ||
		slices.ContainsFunc(keys.Provided(g, id, index.Routes), func(route index.ID) bool {
			return path.Base(g.Ref(route).Name) == g.Ref(id).Member() && syntax.IsCapitalized(g.Ref(id).Member())
		})
}

// spellingsOfKey gives a blank spelling to a key that no text spells as it is named.
func spellingsOfKey(languages *lang.Set, key index.Ref) []spelling {
	switch key.Space {
	case index.Columns, index.Fields:
		own := spelling{name: key.Member(), reach: anywhere}
		others := otherCases(own.name, index.KindField)
		if key.Space == index.Columns && key.Name != own.name {
			others = append(others, languages.MethodsOfColumn(own.name)...)
		}
		return own.with(anywhere, others...)
	case index.Variables, index.Events:
		return []spelling{{name: key.Name, reach: anywhere}}
	default:
		return []spelling{{}}
	}
}
