// Package routes reads a graph's endpoints: who handles each, who requests it, and which
// of them a change reaches.
package routes

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/index"
)

// A Route is one endpoint, as one symbol provides it.
type Route struct {
	ID      index.ID // in [index.Routes]
	Handler index.ID // or, if that is a closure, the symbol around it
	Line    int
	Inline  bool // the handler is a closure
}

// Is reports whether a symbol is an endpoint.
func Is(g *index.Graph, id index.ID) bool {
	return g.SpaceOf(id) == index.Routes
}

// IsEntryPoint reports whether a symbol handles a route, or is registered with a framework in another way.
func IsEntryPoint(g *index.Graph, id index.ID) bool {
	return g.Is(id, index.Registered) || slices.ContainsFunc(g.Uses(id), func(edge index.Edge) bool {
		return edge.Kinds&(index.Provide|index.Enclosed) == index.Provide && Is(g, edge.Other)
	})
}

// Reached returns the routes whose handler or middleware is affected, by path. isChanged
// tells the symbols whose own code may differ, and isAffected those that may behave differently.
func Reached(g *index.Graph, isChanged, isAffected func(index.ID) bool) (found []Route) {
	seen := map[index.ID]bool{}
	for id := range g.Space(index.Routes) {
		for _, edge := range g.Users(id) {
			if handler := edge.Other; edge.Kinds&index.Provide != 0 && !seen[handler] && isAffected(handler) {
				found = append(found, reachedIn(g, handler, isChanged(handler), isAffected)...)
				seen[handler] = true
			}
		}
	}
	slices.SortFunc(found, func(a, b Route) int {
		_, pathA := split(g.Ref(a.ID).Name)
		_, pathB := split(g.Ref(b.ID).Name)
		return cmp.Or(strings.Compare(pathA, pathB),
			cmp.Compare(a.ID, b.ID), cmp.Compare(a.Handler, b.Handler), a.Line-b.Line)
	})
	return found
}

// All returns every route, by path.
func All(g *index.Graph) []Route {
	always := func(index.ID) bool { return true }
	return Reached(g, always, always)
}

// Providing returns the routes of some endpoints.
func Providing(g *index.Graph, endpoints []index.ID) []Route {
	return slices.DeleteFunc(All(g), func(r Route) bool { return !slices.Contains(endpoints, r.ID) })
}

// reachedIn returns a symbol's routes, less the closures that run nothing affected.
func reachedIn(g *index.Graph, handler index.ID, all bool, isAffected func(index.ID) bool) (found []Route) {
	type position struct{ line, col int }
	affected := map[position]bool{}
	for use := range g.Places(handler) {
		if !all && use.Origin == index.ByRoute && use.Kind&index.Indirect != 0 {
			if id, ok := g.Lookup(use.To); ok && isAffected(id) {
				affected[position{use.Line, use.Col}] = true
			}
		}
	}
	for use := range g.Places(handler) {
		inline := use.Kind&index.Enclosed != 0
		provides := use.To.Space == index.Routes && use.Kind&index.Provide != 0
		if provides && (all || !inline || affected[position{use.Line, use.Col}]) {
			id, _ := g.Lookup(use.To)
			found = append(found, Route{id, handler, use.Line, inline})
		}
	}
	return found
}

// Shape spells an endpoint without the names of its parameters.
func Shape(name string) string {
	method, path := split(name)
	return method + " " + urlpath.Parse(path).Shape()
}
