package join

// This file works out the middleware, the hooks and the validators that a request for a route runs.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

type guard struct {
	site
	wiring.Guard
	paths  []string    // below which it guards
	refs   []index.Ref // what it runs
	isUsed bool        // it guards some route
}

// everywhere returns the router whose middleware runs for all the routes of a language.
func (r *registry) everywhere(language string) *router {
	return r.routerOf(wiring.Everywhere(language))
}

// addGuards adds a file's middleware to its routers.
func (r *registry) addGuards(f *file) {
	for _, g := range f.wiring.Guards {
		if slices.ContainsFunc(g.Nodes, r.isMounted) {
			continue
		}
		routers := []*router{r.everywhere(f.Language)}
		if g.Router != 0 {
			routers, _ = r.routersAt(g.Router)
		}
		made := r.newGuard(site{f, g.Site}, g)
		r.guards = append(r.guards, made)
		for _, own := range routers {
			own.guards = append(own.guards, made)
		}
	}
}

func (r *registry) newGuard(at site, g wiring.Guard) *guard {
	refs := at.runs()
	// A class that a closure names is not itself middleware.
	if !slices.ContainsFunc(at.wiring.Closures, func(c wiring.Closure) bool { return g.Holds(c.Site) }) {
		refs = r.withMembers(refs)
	}
	for _, node := range g.Nodes {
		r.read[node] = true
		for _, in := range append([]inflow{{from: node}}, r.inflows[node]...) {
			if s, ok := r.symbols[in.from]; ok && s.i > 0 {
				refs = append(refs, r.withMembers([]index.Ref{s.ref()})...)
			} else if closure, ok := r.closures[in.from]; ok && in.from != node {
				refs = append(append(refs, closure.owner().ref()), closure.runs()...)
			}
		}
	}
	return &guard{site: at, Guard: g, paths: r.spellAll(g.Path), refs: refs}
}

// guardsOf returns what a router's middleware runs for an endpoint, given the site that adds it and its path there.
func (r *registry) guardsOf(own *router, e *endpoint, at site, path string) (refs []index.Ref) {
	for _, g := range own.guards {
		isLater := g.Ordered && g.owner() == at.owner() && cmp.Or(g.site.Line-at.Line, g.site.Col-at.Col) > 0 &&
			!at.Holds(g.site.Site)
		isOurs := g.file == at.file && (g.Only == at.Site || g.Only == wiring.Site{From: at.From})
		if isLater || g.Only != (wiring.Site{}) && !isOurs || !r.covers(g, e, path) {
			continue
		}
		refs = append(refs, g.refs...)
		if g.Member != "" && e.class.file != nil {
			if member, ok := r.member(e.class, g.Member); ok {
				refs = append(refs, member.ref())
			}
		}
		if !g.isUsed {
			g.isUsed = true
			r.deferred = append(r.deferred, deferred{site: g.site})
		}
	}
	return refs
}

// covers reports whether middleware is meant for an endpoint, by its file, its handler's name and its path.
func (r *registry) covers(g *guard, e *endpoint, path string) bool {
	isBelow := func(scope string) bool {
		if scope = strings.TrimRight(scope, "/*"); scope == "" {
			return true
		}
		_, ok := r.parse(scope + "/{...}").pattern.Match(r.parse(path).url)
		return ok
	}
	isNamed := func(name string) bool {
		switch {
		case strings.HasPrefix(name, "/"):
			return isBelow(name)
		case strings.HasPrefix(name, "{"):
			return strings.Contains(r.parse(path).pattern.String(), name)
		}
		return name == e.action
	}
	return strings.HasPrefix(e.Path, g.Folder) && slices.ContainsFunc(g.paths, isBelow) &&
		(len(g.For) == 0 || slices.ContainsFunc(g.For, isNamed)) && !slices.ContainsFunc(g.Except, isNamed)
}

// addServingGuards makes a route of each function that is used for a path below which there is none.
func (r *registry) addServingGuards() {
	for _, g := range r.guards {
		path := strings.TrimRight(g.paths[0], "/*")
		if g.isUsed || !g.Ordered || !strings.HasPrefix(path, "/") || strings.Contains(path, urlpath.Hole) {
			continue
		}
		var e endpoint
		for _, node := range g.Nodes {
			r.addHandler(&e, node)
		}
		if e.hasCode() {
			r.add(g.site, wiring.Route{Router: g.Router, Path: wiring.Text{{Literal: path + "/{...}"}}, Handlers: g.Nodes})
		}
	}
}

// hooksOf returns the methods of some names in the classes that a handler's signature names.
func (r *registry) hooksOf(handler symbol, names []string) (refs []index.Ref) {
	if len(names) == 0 {
		return nil
	}
	decl := handler.facts().Decls[0]
	for _, ref := range handler.usedOn(decl.NameLine, decl.EndLine) {
		class := r.symbols[wiring.SymbolNode(ref)]
		if !class.isClass() || !strings.Contains(handler.facts().Signature, ref.Member()+" ") {
			continue
		}
		for _, name := range names {
			if hook, ok := r.member(class, name); ok {
				refs = append(refs, hook.ref())
			}
		}
	}
	return refs
}

// usedOn returns what a symbol itself uses between two lines.
func (s symbol) usedOn(first, last int) (refs []index.Ref) {
	start, _ := slices.BinarySearchFunc(s.Uses, first, func(use index.Use, line int) int { return use.Line - line })
	for _, use := range s.Uses[start:] {
		if use.Line > last {
			break
		}
		if use.From == s.i && !isJoined(use) {
			refs = append(refs, use.To)
		}
	}
	return refs
}

// settingsOf returns what is run of the classes that a field of a view lists, such as its permissions.
func (r *registry) settingsOf(field symbol) []index.Ref {
	decl := field.facts().Decls[0]
	if field.facts().Kind.Callable() || !strings.HasSuffix(field.facts().Name, "_classes") {
		return nil
	}
	r.read[field.node()] = true
	return r.withMembers(field.usedOn(decl.StartLine, decl.EndLine))
}

// withMembers adds to some symbols the members of the classes among them.
func (r *registry) withMembers(refs []index.Ref) []index.Ref {
	for _, ref := range refs {
		if s, ok := r.symbols[wiring.SymbolNode(ref)]; ok && s.facts().Kind.IsType() {
			for _, member := range r.allMembers(s) {
				refs = append(refs, member.ref())
			}
		}
	}
	return refs
}
