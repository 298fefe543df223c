package index

import "slices"

// Ancestry returns a type and all that it inherits from, in the order in which members are looked up:
// each before its own bases, and the earlier of two bases first. It tolerates cycles.
//
// It serves every stage, each of which knows types in its own way. Bases gives a type's own, as they are written.
func Ancestry[Type comparable](typ Type, bases func(Type) []Type) []Type {
	var order []Type
	seen := map[Type]bool{}
	var visit func(Type)
	visit = func(typ Type) {
		if seen[typ] {
			return
		}
		seen[typ] = true
		for _, base := range slices.Backward(bases(typ)) {
			visit(base)
		}
		order = append(order, typ)
	}
	visit(typ)
	slices.Reverse(order)
	return order
}

// Bases returns the types that a type extends, in the order in which they are written.
func (g *Graph) Bases(typ ID) (bases []ID) {
	for _, edge := range g.Uses(typ) {
		if edge.Kinds&Extend != 0 && g.Kind(edge.Other).IsType() {
			bases = append(bases, edge.Other)
		}
	}
	if len(bases) > 1 {
		written := map[Ref]int{}
		for use := range g.Places(typ) {
			if use.Kind&Extend != 0 {
				written[use.To] = len(written)
			}
		}
		slices.SortStableFunc(bases, func(a, b ID) int { return written[g.Ref(a)] - written[g.Ref(b)] })
	}
	return bases
}
