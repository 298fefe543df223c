// Package flow follows calls forwards: what a symbol runs, and how one comes to run another.
package flow

// This file is the one rule for what a symbol may run next, which every walk follows.

import (
	"iter"
	"slices"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A Way says how one symbol comes to run another. The surer ones come first.
type Way uint8

// The ways.
const (
	Calls      Way = iota
	Constructs     // a value of the type
	Dispatches     // it calls a method that the other implements or overrides
	Passes         // it hands the function on or stores it, or reads a table that does
	Foreign        // it calls a method of an interface from outside the project, or hands a value on as one
	Untyped        // it calls the name on a value of unknown type
)

func (w Way) String() string {
	return [...]string{"calls", "constructs", "dispatches", "passes", "foreign", "untyped"}[w]
}

// Possible reports whether the way is only a guess.
func (w Way) Possible() bool { return w >= Foreign }

// A Step leads from one symbol to another that it may run.
type Step struct {
	From, To index.ID
	Named    index.ID // what From's code names: To, or else the method or bare name that leads to it
	Way      Way
}

// A Walker finds the steps of a view.
type Walker struct {
	view  *indexed.View
	g     *index.Graph
	tests bool // steps may lead into test code
	heirs map[index.ID][]index.ID
}

// NewWalker returns a walker for a question about some symbols. It stays out of test code,
// whose fakes implement everything, unless one of them is there.
func NewWalker(v *indexed.View, about ...index.ID) *Walker {
	tests := slices.ContainsFunc(about, func(id index.ID) bool { return v.Graph.Is(id, index.TestCode) })
	return &Walker{view: v, g: v.Graph, tests: tests, heirs: map[index.ID][]index.ID{}}
}

// Steps yields the steps from a symbol.
func (w *Walker) Steps(from index.ID) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for _, edge := range w.g.Uses(from) {
			for _, step := range w.along(from, edge) {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// along returns the steps that the uses of one symbol by another make.
func (w *Walker) along(from index.ID, edge index.Edge) (steps []Step) {
	add := func(way Way, targets ...index.ID) {
		for _, to := range targets {
			if w.tests || !w.g.Is(to, index.TestCode) {
				steps = append(steps, Step{From: from, To: to, Named: edge.Other, Way: way})
			}
		}
	}
	to := edge.Other
	kind := w.g.Kind(edge.Other)
	called := edge.Kinds&(index.Call|index.ExactCall|index.Indirect) != 0
	read := edge.Kinds&index.Read != 0
	switch {
	case kind == index.KindOutside && edge.Kinds&index.Call != 0:
		switch ref := w.g.Ref(to); ref.Space {
		case index.Unnamed:
			add(Dispatches, w.heirsOf(to)...)
		case index.Foreign:
			add(Foreign, w.heirsOf(to)...)
		case index.Untyped, index.Unresolved:
			add(Untyped, w.namesakes(from, ref)...)
		}
	case kind == index.KindOutside || kind == index.KindFile:
	case edge.Kinds&^index.Unwritten == index.Indirect && !kind.Callable():
	case kind.IsType() && (called || edge.Kinds&index.Construct != 0):
		add(Constructs, to)
	case called:
		add(Calls, to)
		if edge.Kinds&index.Call != 0 {
			add(Dispatches, w.heirsOf(to)...)
		}
	case read && kind.Callable() && edge.Kinds&(index.Convert|index.Unwritten) != 0:
		add(Foreign, to)
	case read && kind.Callable():
		add(Passes, to)
		add(Passes, w.heirsOf(to)...)
	case read && kind == index.KindValue && w.holdsFunction(to):
		add(Passes, to)
	}
	return steps
}

func (w *Walker) holdsFunction(value index.ID) bool {
	return slices.ContainsFunc(w.g.Uses(value), func(e index.Edge) bool {
		return e.Kinds&index.Read != 0 && w.g.Kind(e.Other).Callable()
	})
}

// heirsOf returns the methods that implement or override one, at any remove.
func (w *Walker) heirsOf(base index.ID) []index.ID {
	if heirs, ok := w.heirs[base]; ok {
		return heirs
	}
	all := []index.ID{base}
	seen := map[index.ID]bool{base: true}
	for i := 0; i < len(all); i++ {
		for _, edge := range w.g.Users(all[i]) {
			if edge.Kinds&index.Override != 0 && !seen[edge.Other] {
				seen[edge.Other] = true
				all = append(all, edge.Other)
			}
		}
	}
	w.heirs[base] = slices.DeleteFunc(all[1:], func(id index.ID) bool { return !w.hasCode(id) })
	return w.heirs[base]
}

// hasCode reports whether a symbol is more than a line of an interface.
func (w *Walker) hasCode(id index.ID) bool {
	if w.g.Kind(id) == index.KindOutside {
		return false
	}
	return w.g.Kind(w.g.Parent(id)) != index.KindInterface ||
		slices.ContainsFunc(w.g.Symbol(id).Decls, func(d index.Decl) bool { return d.Body < d.End })
}

// namesakes returns the functions, in the caller's language, that a name which was not resolved may mean.
func (w *Walker) namesakes(from index.ID, name index.Ref) (ids []index.ID) {
	for _, id := range symbolid.NamesOf(w.view)[name.Name] {
		fits := w.g.Kind(id).Callable() && (name.Space != index.Untyped || w.g.Kind(id) != index.KindFunction)
		if fits && w.g.Info(id).Language == w.g.Info(from).Language {
			ids = append(ids, id)
		}
	}
	return ids
}

// Places returns the uses that make a step, in source order.
func (w *Walker) Places(step Step) (uses []index.Use) {
	names := []index.Ref{w.g.Ref(step.Named)}
	for _, declaration := range w.g.Declarations(step.Named) {
		names = append(names, w.g.Ref(declaration))
	}
	kinds := index.Call | index.ExactCall | index.Construct | index.Indirect
	if step.Way == Passes || step.Way == Foreign && step.To == step.Named {
		kinds = index.Read
	}
	for use := range w.g.Places(step.From) {
		if use.Kind&kinds != 0 && slices.Contains(names, use.To) {
			uses = append(uses, use)
		}
	}
	return uses
}

// Members returns the symbols that hold a symbol's code: for a type or a file its members
// too, and for a declaration its definitions.
func Members(g *index.Graph, id index.ID) []index.ID {
	ids := append([]index.ID{id}, g.Definitions(id)...)
	if kind := g.Kind(id); kind == index.KindFile || kind.IsType() {
		for other := range index.ID(g.Len()) {
			if other != id && (g.Parent(other) == id || g.FileOf(other) == id) {
				ids = append(ids, other)
			}
		}
	}
	return ids
}
