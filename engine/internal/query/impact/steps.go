package impact

// This file is the one rule for who depends on a symbol, which every walk follows.

import (
	"iter"
	"slices"

	"ripple/index"
)

// Uses of these kinds depend on what a symbol does, and not only on its being there.
const (
	calls    = index.Call | index.ExactCall | index.Construct
	reaching = calls | index.Read | index.Write | index.Copy | index.Extend | index.Indirect

	keyed = index.Provide | index.Require | index.MayRequire

	// handed is the call of a function that the caller is only given. Its other callers are not impacted.
	handed = index.Enclosed | index.Decorate

	// dispatched are the uses of a method that can land in an override.
	dispatched = index.Call | index.Read | index.Write | index.Indirect
)

// A way is one of the names under which code depends on a symbol: its own, or that of a
// method that it overrides.
type way struct {
	target index.ID
	kinds  index.UseKind // the uses of the target that count
}

// ways yields the ways to a symbol, its own first. Those through an interface from
// outside the project lead to too much, and are left out unless they are asked for.
func ways(g *index.Graph, id index.ID, foreign bool) iter.Seq[way] {
	return func(yield func(way) bool) {
		if !yield(way{id, reaching}) {
			return
		}
		for _, base := range overridden(g, id) {
			if (foreign || !isForeign(g, base)) && !yield(way{base, dispatched}) {
				return
			}
		}
	}
}

// carries reports whether an impact goes on from a user. Whoever builds a router runs no handler by that.
func carries(edge index.Edge) bool { return edge.Kinds&index.Routed == 0 }

// dependents yields the symbols that an impact reaches in one step, some more than once, and
// whether it goes on from each.
func dependents(g *index.Graph, id index.ID) iter.Seq2[index.ID, bool] {
	return func(yield func(index.ID, bool) bool) {
		if !passesOn(g, id) {
			return
		}
		for w := range ways(g, id, false) {
			for _, edge := range g.Users(w.target) {
				if edge.Kinds&w.kinds != 0 && !yield(edge.Other, carries(edge)) {
					return
				}
			}
		}
	}
}

// passesOn reports whether an impact goes on from a symbol. Importers do not use top-level code.
func passesOn(g *index.Graph, id index.ID) bool { return g.Kind(id) != index.KindFile }

// overridden returns the methods that a method implements or overrides, at any remove.
func overridden(g *index.Graph, id index.ID) []index.ID {
	if !canOverride(g, id) {
		return nil
	}
	return closure(nil, id, g.Uses)
}

func canOverride(g *index.Graph, id index.ID) bool {
	kind := g.Kind(id)
	return kind == index.KindMethod || kind == index.KindField || kind == index.KindFunction // which a field may hold
}

// closure appends all that Override edges lead to from a symbol.
func closure(list []index.ID, start index.ID, edges func(index.ID) []index.Edge) []index.ID {
	const shortList = 32
	var seen map[index.ID]bool
	first := len(list)
	for next, id := first, start; ; next++ {
		for _, edge := range edges(id) {
			if edge.Kinds&index.Override == 0 || edge.Other == start {
				continue
			}
			if seen[edge.Other] || slices.Contains(list[first:min(len(list), first+shortList)], edge.Other) {
				continue
			}
			list = append(list, edge.Other)
			if len(list)-first > shortList {
				if seen == nil {
					seen = map[index.ID]bool{}
				}
				seen[edge.Other] = true
			}
		}
		if next == len(list) {
			return list
		}
		id = list[next]
	}
}

func isForeign(g *index.Graph, id index.ID) bool {
	return g.SpaceOf(id) == index.Foreign
}
