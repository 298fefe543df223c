package impact

// This file lists the places that a new name or signature must be carried to.

import (
	"slices"

	"ripple/engine/internal/query/change"
	"ripple/index"
)

// DirectSites returns every place that a change of signature must be carried to, in
// order: the declarations, the uses, the imports and the overrides.
func (r *Result) DirectSites(read Reader) []Site {
	g := r.Graph
	var sites []Site
	wanted := targets{}
	users := map[index.ID]bool{}
	want := func(id index.ID, kinds index.UseKind) {
		wanted[g.Ref(id)] |= kinds
		for _, edge := range g.Users(id) {
			users[edge.Other] = users[edge.Other] || edge.Kinds&kinds != 0
		}
	}
	for _, seed := range r.Change.Symbols {
		id, exists := seed.ID.Get()
		if !exists || seed.Kind == change.Hidden {
			continue
		}
		if kind := g.Kind(id); kind != index.KindFile && kind != index.KindOutside {
			sites = append(sites, declarations(g, id, read)...)
		}
		want(id, written) // these include recursive calls, and every import
		for _, relative := range closure(closure(nil, id, g.Uses), id, g.Users) {
			if g.Kind(relative) == index.KindOutside || onlyHolds(g, id, relative) {
				continue
			}
			want(relative, index.Override)
			for _, twin := range append(counterparts(g, relative), relative) {
				sites = append(sites, declarations(g, twin, read)...)
			}
		}
	}
	for id, isUser := range users {
		if isUser {
			sites = append(sites, newUser(g, id).sitesOf(wanted)...)
		}
	}
	for i := range r.Hits {
		if hit := &r.Hits[i]; hit.Role < Callee && !hit.Foreign {
			sites = append(sites, SitesOf(slices.DeleteFunc(r.Ties(hit, read), r.isHeld(hit)))...)
		}
	}
	isUnwritten := func(s Site) bool {
		return s.Origin >= index.ByRoute && s.Kind&(reaching|keyed)&^index.Indirect == 0
	}
	return merged(slices.DeleteFunc(sites, isUnwritten))
}

// isHeld returns a test for the ties of a hit that are due to an anonymous class, and not to a seed's own name.
func (r *Result) isHeld(hit *Hit) func(Tie) bool {
	return func(tie Tie) bool {
		other, isDispatched := tie.Base.Get()
		if !isDispatched {
			other = hit.ID
		}
		isRelated := isDispatched || tie.Role == Implementation && tie.Kinds == index.Override
		seed := r.Change.Symbols[tie.Seed]
		g, id := r.Change.Latest(r.Graph, seed)
		return isRelated && !isSameMethod(g, id, r.Graph, other)
	}
}

// onlyHolds reports whether an override ties two symbols only because one holds an anonymous class,
// whose code belongs to it. A new name for either leaves the other as it is.
func onlyHolds(g *index.Graph, a, b index.ID) bool { return !isSameMethod(g, a, g, b) }

// isSameMethod reports whether two symbols of which one overrides the other share their signature.
// A function that is stored in a field does so under another name.
func isSameMethod(g *index.Graph, a index.ID, h *index.Graph, b index.ID) bool {
	isStored := g.Kind(a) == index.KindFunction && h.Kind(b) == index.KindField ||
		g.Kind(a) == index.KindField && h.Kind(b) == index.KindFunction
	return isStored || g.Kind(a).IsType() || g.Ref(a).Member() == h.Ref(b).Member()
}
