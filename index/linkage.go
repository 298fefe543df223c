package index

// This file makes one symbol of a declaration and its definition in another file.
//
// Each keeps its ID, since each has text of its own. But whatever uses the declaration
// is given an edge to the definition instead, and both have the same users. A type's
// forward declaration keeps only its own, as there may be thousands of each.

import "slices"

type linkage struct {
	declarers []keyed
	definers  map[string][]ID // by key

	definitions  map[ID][]ID // of each declaration that has any
	defines      map[ID]bool
	declarations map[ID][]ID // the reverse
}

type keyed struct {
	id  ID
	key string
}

func (l *linkage) noteLinkage(from ID, use *Use) {
	switch {
	case use.To.Space != Linkage:
	case use.Kind == Require:
		l.declarers = append(l.declarers, keyed{from, use.To.Name})
	case l.definers == nil:
		l.definers = map[string][]ID{use.To.Name: {from}}
		l.defines = map[ID]bool{from: true}
	default:
		l.definers[use.To.Name] = append(l.definers[use.To.Name], from)
		l.defines[from] = true
	}
}

// pairDefinitions finds each declaration's definitions, and makes them members of its type.
func (l *linker) pairDefinitions() {
	l.definitions = map[ID][]ID{}
	l.declarations = map[ID][]ID{}
	for _, declarer := range l.declarers {
		definers := l.definers[declarer.key]
		if slices.Contains(definers, declarer.id) { // it is defined further down
			continue
		}
		for _, id := range definers {
			if !slices.Contains(l.definitions[declarer.id], id) {
				l.definitions[declarer.id] = append(l.definitions[declarer.id], id)
				l.declarations[id] = append(l.declarations[id], declarer.id)
			}
			if parent := l.Parent(declarer.id); l.Kind(parent).IsType() {
				l.symbols[id].parent = parent
			}
		}
	}
}

// meanings returns the symbols that hold a symbol's code. A declaration has some of its
// own if one of its overloads is defined in place.
func (l *linker) meanings(id ID) []ID {
	if definitions := l.definitions[id]; len(definitions) > 0 && !l.defines[id] {
		return definitions
	}
	return append([]ID{id}, l.definitions[id]...)
}

// shadows returns the declarations that share a use of a symbol with its meanings.
func (l *linker) shadows(id ID, meanings []ID) (shadows []ID) {
	if meanings[0] != id {
		shadows = append(shadows, id)
	}
	if l.Kind(id).IsType() { // a forward declaration keeps only its own uses
		return shadows
	}
	for _, meaning := range meanings {
		for _, declaration := range l.declarations[meaning] {
			if !l.defines[declaration] && !slices.Contains(shadows, declaration) {
				shadows = append(shadows, declaration)
			}
		}
	}
	return shadows
}

// redirect returns the arcs as their users see them, and as what they use sees them.
func (l *linker) redirect() (_, _ [][]arc) {
	var forward, backward []arc
	isSplit := make([]bool, len(l.symbols))
	for declaration, definitions := range l.definitions {
		isSplit[declaration] = true
		for _, id := range definitions {
			isSplit[id] = true
		}
	}
	plain := l.arcs[:0]
	for _, a := range l.arcs {
		if !isSplit[a.from] && !isSplit[a.to] {
			plain = append(plain, a)
			continue
		}
		users := []ID{a.from}
		used := l.meanings(a.to)
		if a.kind == Override {
			users = l.meanings(a.from)
		}
		for _, from := range users {
			for _, to := range used {
				both := arc{from, to, a.kind, a.count}
				forward = append(forward, both)
				backward = append(backward, both)
			}
			for _, to := range l.shadows(a.to, used) {
				backward = append(backward, arc{from, to, a.kind, a.count})
			}
		}
		if users[0] != a.from {
			for _, to := range used {
				forward = append(forward, arc{a.from, to, a.kind, a.count})
			}
		}
	}
	for declaration, definitions := range l.definitions {
		for _, id := range definitions {
			both := arc{id, declaration, Define, 0}
			forward = append(forward, both)
			backward = append(backward, both)
		}
	}
	return [][]arc{plain, forward}, [][]arc{plain, backward}
}

// Declarations returns the symbols of other files that declare what a symbol defines.
func (g *Graph) Declarations(id ID) []ID { return linked(g.Uses(id)) }

// Definitions returns the symbols of other files that define what a symbol declares.
func (g *Graph) Definitions(id ID) []ID { return linked(g.Users(id)) }

func linked(edges []Edge) (ids []ID) {
	for _, edge := range edges {
		if edge.Kinds&Define != 0 {
			ids = append(ids, edge.Other)
		}
	}
	return ids
}
