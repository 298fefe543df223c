package openend

import (
	"slices"
	"strings"

	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A class is what is known of all the values on which a type's methods can be called: its own and its heirs'.
type class struct {
	base  string // a library's class that any of them extends
	taker string // a library's function that any of them is handed to

	isNamed, isMade, isMadeInTests bool
}

func (e *Ends) classOf(typ index.ID) class {
	if known, ok := e.classes.Load(typ); ok {
		return known.(class)
	}
	g := e.g
	var c class
	for _, heir := range WithHeirs(g, typ) {
		for _, edge := range g.Users(heir) {
			isInside := g.Parent(edge.Other) == heir
			c.isNamed = c.isNamed || !isInside && e.isProduct(edge.Other)
			switch {
			case edge.Kinds&index.Construct == 0:
			case e.isProduct(edge.Other):
				c.isMade = true
			default:
				c.isMadeInTests = true
			}
			if edge.Kinds&index.Convert != 0 && g.Kind(heir) == index.KindType {
				c.taker = "a library"
			}
		}
		if !e.isProduct(heir) {
			continue
		}
		if takers := keys.Provided(g, heir, index.Takers); len(takers) > 0 {
			c.taker = g.Ref(takers[0]).Name
		}
		for _, ancestor := range e.Ancestry(heir) {
			if bases := keys.Provided(g, ancestor, index.Bases); len(bases) > 0 && c.base == "" {
				c.base = g.Ref(bases[0]).Name
			}
		}
	}
	e.classes.Store(typ, c)
	return c
}

// WithHeirs returns a type and all that extend it.
func WithHeirs(g *index.Graph, class index.ID) []index.ID {
	types := []index.ID{class}
	seen := map[index.ID]bool{class: true}
	for i := 0; i < len(types); i++ {
		for _, edge := range g.Users(types[i]) {
			if edge.Kinds&index.Extend != 0 && !seen[edge.Other] {
				seen[edge.Other] = true
				types = append(types, edge.Other)
			}
		}
	}
	return types
}

// MayInherit reports whether a method's call of a base's method could land in a class: it is of an heir
// of that, or one of its bases was not resolved and has the name of such an heir.
func MayInherit(g *index.Graph, method, class index.ID) bool {
	if !g.Kind(g.Parent(method)).IsType() {
		return true
	}
	ancestry := index.Ancestry(g.Parent(method), g.Bases)
	family := WithHeirs(g, class)
	isKin := func(base index.ID) bool {
		return slices.ContainsFunc(family, func(heir index.ID) bool { return g.Ref(heir).Member() == g.Ref(base).Name })
	}
	// A mixin's base is whatever its heirs put after it.
	isShared := func(heir index.ID) bool { return slices.Contains(family, heir) }
	return slices.ContainsFunc(WithHeirs(g, ancestry[0]), isShared) || slices.ContainsFunc(ancestry, func(ancestor index.ID) bool {
		return slices.ContainsFunc(keys.Provided(g, ancestor, index.Bases), isKin)
	})
}

// isPrivate reports whether the language keeps a member from other classes.
func isPrivate(g *index.Graph, id index.ID) bool {
	return strings.HasPrefix(g.Ref(id).Member(), "#") || !g.Is(id, index.Public) && says(g, id, "private")
}

// isMarkedPrivate reports whether a member's name asks others to leave it alone. Some libraries name their hooks so.
func isMarkedPrivate(g *index.Graph, id index.ID) bool {
	name := g.Ref(id).Member()
	return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "_")
}

// says reports whether a symbol is declared with a keyword.
func says(g *index.Graph, id index.ID, keyword string) bool {
	before, _, _ := strings.Cut(g.Symbol(id).Signature, g.Ref(id).Member()+"(")
	return slices.Contains(strings.Fields(before), keyword)
}
