package impact

// This file says which mentions must be resolved for the first steps of an impact to be whole.
//
// The users of a function that is only ever called all spell its name. Once it is passed on,
// stored or registered, they may be anywhere, and only a whole index can tell.

import (
	"slices"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/wiring"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// Needs returns the focus on which an impact within some steps rests, as far as a view shows, or
// false if it rests on everything. It is all of that focus once the view has it.
func Needs(v *indexed.View, c *change.Set, steps int) (focus analysis.Focus, ok bool) {
	n := needs{View: v, wirings: indexed.Derive(v, newWirings), isDeep: steps > 1}
	for _, seed := range c.Symbols {
		id, exists := seed.ID.Get()
		if !exists || !n.addUsers(id) || !n.addBody(id) {
			return focus, false
		}
	}
	if !n.isDeep {
		return n.focus, true
	}
	r := Within(v.Graph, v.Snapshot.Languages, c, steps)
	for i := range r.Hits {
		hit := &r.Hits[i]
		if r.holdsUsersOf(hit) && !n.addUsers(hit.ID) || hit.Role != Callee && !n.addBody(hit.ID) {
			return focus, false
		}
	}
	return n.focus, true
}

type needs struct {
	*indexed.View
	*wirings
	focus  analysis.Focus
	isDeep bool // it takes in the steps that run through a closure or a library
}

// wirings holds what a view's files pass on and register.
type wirings struct {
	passed   map[wiring.Node]bool
	routing  map[index.ID]bool // the files with routes or middleware, and the symbols
	closures map[index.ID]bool // the symbols that hold one which is passed on
}

func newWirings(v *indexed.View) *wirings {
	w := &wirings{map[wiring.Node]bool{}, map[index.ID]bool{}, map[index.ID]bool{}}
	for file := range v.Graph.Files() {
		facts := wiring.Decode(v.Graph.Facts(file.ID))
		for _, flow := range facts.Flows {
			w.passed[flow.From] = true
		}
		for _, route := range facts.Routes {
			w.routing[file.ID] = true
			w.routing[file.ID+index.ID(route.From)] = true
			for _, handler := range route.Handlers {
				w.passed[handler] = true
			}
		}
		for _, guard := range facts.Guards {
			w.routing[file.ID] = true
			w.routing[file.ID+index.ID(guard.From)] = true
			for _, node := range guard.Nodes {
				w.passed[node] = true
			}
		}
		for _, closure := range facts.Closures {
			w.closures[file.ID+index.ID(closure.From)] = true
		}
	}
	return w
}

func (n *needs) addBody(id index.ID) bool {
	n.focus.Bodies = append(n.focus.Bodies, n.Graph.Ref(id))
	return !n.routing[id] && (!n.isDeep || !n.closures[id])
}

func (n *needs) addUsers(id index.ID) bool {
	ref := n.Graph.Ref(id)
	g := n.Graph
	isFunction := g.Kind(id) == index.KindFunction || g.Kind(id) == index.KindMethod
	if !isFunction || g.Is(id, index.Implicit) || words.Of(ref.Member()) != ref.Member() {
		return false
	}
	for _, word := range words.All(ref.Name) {
		n.focus.Words = append(n.focus.Words, word)
	}
	if property := n.Snapshot.Languages.OfSource(ref.Path).Names().PropertyOf(ref.Member()); property != "" {
		n.focus.Words = append(n.focus.Words, property)
	}
	if ref.Name != ref.Member() {
		n.focus.Hierarchy = true
		if n.isRouted(g.Parent(id)) {
			return false
		}
	}
	for w := range ways(g, id, true) {
		if g.Kind(w.target) == index.KindOutside {
			if n.isDeep {
				return false
			}
			continue
		}
		if n.passed[wiring.SymbolNode(g.Ref(w.target))] || n.isRouted(w.target) {
			return false
		}
		for _, edge := range g.Users(w.target) {
			// Only all of the code that takes it as a value shows where it goes.
			if edge.Kinds&(index.Read|index.Write) != 0 && !n.addBody(edge.Other) {
				return false
			}
		}
	}
	return true
}

// isRouted reports whether a file that has routes names a symbol as a value, or in a string.
func (n *needs) isRouted(id index.ID) bool {
	g := n.Graph
	users := g.Users(id)
	if quoted, ok := g.Lookup(index.Quoted.Ref(g.Ref(id).Member())); ok {
		users = slices.Concat(users, g.Users(quoted))
	}
	return slices.ContainsFunc(users, func(edge index.Edge) bool {
		return edge.Kinds&index.Read != 0 && n.routing[g.FileOf(edge.Other)]
	})
}
