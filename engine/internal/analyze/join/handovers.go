package join

// This file marks the code that libraries are given, and so may run.

import (
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// addHandovers has each heir of a library's class provide that, and each function and class the first
// function of a library that it is handed to.
func (j *joiner) addHandovers() {
	var imported, others []wiring.Handover
	for _, f := range j.files {
		for _, heir := range f.wiring.Heirs {
			symbol{f, heir.Class}.provide(index.Bases.Ref(heir.Base), index.ByLibrary)
		}
		for _, h := range f.wiring.Handovers {
			h.IsImported = h.IsImported && !lang.IsAside(f.Path) // what an example does with an object is its own affair
			if h.IsImported {
				imported = append(imported, h)
			} else {
				others = append(others, h)
			}
		}
	}
	seen := map[wiring.Node]bool{}
	for _, h := range append(imported, others...) {
		for queue := []wiring.Node{h.Node}; len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			if s, ok := j.handedAt(queue[0], h); ok {
				s.provide(index.Takers.Ref(h.Taker), index.ByLibrary)
			}
			for _, in := range j.inflows[queue[0]] {
				if !in.by.isTest() {
					queue = append(queue, in.from)
				}
			}
		}
	}
}

// handedAt returns the function or the class that a node is, or the class of which it is a value. An object is
// passed to all sorts of methods, so it counts only where the taker is known to be a library's.
func (j *joiner) handedAt(node wiring.Node, h wiring.Handover) (symbol, bool) {
	if class, isValue := j.instances[node]; isValue {
		return class, h.IsImported && !class.isTest()
	}
	s, ok := j.symbols[node]
	return s, ok && !s.isTest() && (s.facts().Kind.Callable() || s.facts().Kind == index.KindType && h.IsImported)
}
