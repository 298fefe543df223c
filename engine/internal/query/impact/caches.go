package impact

// This file finds the tests that did not run a function only because an earlier test had left its result in a cache.

import (
	"slices"

	"ripple/engine/internal/query/record"
	"ripple/index"
)

// callLinks are the kinds of link that may stand for a call.
var callLinks = []guess{resolved, byUntypedName, byUnresolvedName, byComputedName, byHub}

// addCaches marks the tests that asked a cache which a function may have filled.
func (p *replay) addCaches(function index.ID, trace *record.Trace, how tie) {
	callers := p.callersAlong(function, trace)
	names := map[string]bool{} // by which all those are called
	for _, id := range callers {
		names[p.g.Ref(id).Member()] = true
		if p.g.Kind(id) == index.KindConstructor {
			names[p.g.Ref(p.g.Parent(id)).Member()] = true
		}
	}
	for _, id := range callers {
		ref := p.g.Ref(id)
		caching := p.run.record.Caching(p.run.Run, ref)
		isHidden := caching.IsWrapped || caching.IsSetUp && p.run.IsReported // it is not entered again
		handed := p.usesOfGenericCaches(id)
		isHidden = isHidden || handed&index.Decorate != 0 || handed != 0 && !p.g.Kind(id).Callable()
		if !isHidden && handed == 0 && (id == function || !p.fillsWith(id, caching, names)) {
			continue
		}
		p.addRunners(ref, how)
		if isHidden || p.run.Trace(ref) == nil {
			p.follow(id, how)
		}
	}
}

// callersAlong returns a function, and all that lead to it through code which ran along with it or was not watched.
func (p *replay) callersAlong(function index.ID, trace *record.Trace) []index.ID {
	callers := []index.ID{function}
	ranAlong := p.run.Along(trace)
	p.walk(function, callLinks, func(n node) bool {
		if !p.isSymbol(n) {
			return true
		}
		ref, kind := p.g.Ref(n), p.g.Kind(n)
		isUnwatched := kind.Callable() && p.run.IsReported && !p.run.watched(ref)
		leadsOn := kind != index.KindFile && !kind.IsType() && (isUnwatched || ranAlong(ref))
		if leadsOn || kind == index.KindValue { // which may be the function in a wrapper
			callers = append(callers, n)
		}
		return leadsOn
	})
	return callers
}

// usesOfGenericCaches returns how a symbol uses the caches that are filled by a function which they are given.
func (p *replay) usesOfGenericCaches(user index.ID) (kinds index.UseKind) {
	for _, edge := range p.g.Uses(user) {
		isCall := edge.Kinds&calls != 0 && p.g.Kind(edge.Other).Callable()
		if ref := p.g.Ref(edge.Other); isCall && p.run.record.Caching(p.run.Run, ref).IsGeneric {
			kinds |= edge.Kinds
		}
	}
	return kinds
}

// fillsWith reports whether the code that fills a cache uses any of some names, or calls what may be anything.
func (p *replay) fillsWith(cache index.ID, caching record.Caching, names map[string]bool) bool {
	if len(caching.Fills) == 0 {
		return false
	}
	first := p.g.Symbol(cache).Decls[0].NameLine
	for use := range p.g.Places(cache) {
		if slices.Contains(caching.Fills, use.Line-first) && (names[use.To.Member()] || use.To.Space == index.Hubs) {
			return true
		}
	}
	return false
}
