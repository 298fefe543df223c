package impact

// This file holds what is particular to keys.

import (
	"slices"

	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// addKeyUsers adds those that require a seed which is a key, and those that provide it.
func (d direct) addKeyUsers() {
	space := d.g.SpaceOf(d.id)
	for _, edge := range d.g.Users(d.id) {
		switch {
		case edge.Kinds&index.Provide != 0 && d.forward == nil:
			d.add(edge, Implementation, implementationScore, false)
		case edge.Kinds&index.Require == 0 && space != index.Files:
		case space == index.Columns, space == index.Fields, space == index.Variables, space == index.Files:
			d.add(edge, Reference, referenceScore, true)
		case d.forward == nil || !d.hasMoved(edge.Other):
			d.add(edge, Caller, callerScore, true)
		}
	}
}

// hasMoved reports whether a past user of a lost key now requires one that is new.
func (d direct) hasMoved(user index.ID) bool {
	now, exists := d.forward(user)
	return !exists || slices.ContainsFunc(d.Graph.Uses(now), func(edge index.Edge) bool {
		if edge.Kinds&index.Require == 0 || d.Graph.SpaceOf(edge.Other) != d.seed.Ref.Space {
			return false
		}
		_, isOld := d.g.Lookup(d.Graph.Ref(edge.Other))
		return !isOld
	})
}

// onlyRequests reports whether all that ties a user to the seed is a URL, which no signature governs.
func (d direct) onlyRequests(edge index.Edge) bool {
	if edge.Kinds&(index.Call|index.Indirect|index.Enclosed) == 0 || keys.IsNamed(d.g, d.id) {
		return false
	}
	requests := false
	for use := range d.g.Places(edge.Other) {
		if use.To == d.seed.Ref && use.Kind&written != 0 {
			if use.Origin != index.ByRoute {
				return false
			}
			requests = true
		}
	}
	return requests
}

// Routes returns the endpoints that the change reaches.
func (r *Result) Routes() []routes.Route {
	isChanged := func(id index.ID) bool { return r.seeds[id] }
	return routes.Reached(r.Graph, isChanged, func(id index.ID) bool {
		hit := r.Hit(id)
		if hit == nil || !r.reaches(hit.Depth+1) {
			return r.seeds[id]
		}
		return r.seeds[id] || hit.spreads || hit.Role == Transitive || hit.Kinds&index.Routed != 0
	})
}
