package join

// This file works out the whole path of each route, and its handlers.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

const hole = urlpath.Hole

// An endpoint is one method of a route, by one chain of mounts.
type endpoint struct {
	site
	method   string // empty for any
	pattern  urlpath.Pattern
	query    string           // see wiring.Route
	within   []position       // in each router of the chain, from its own up
	bare     *urlpath.Pattern // its path in a test, if that may differ
	key      string           // of its pattern
	ownKey   string           // of its path in its own router
	name     string
	tokens   []token
	matching wiring.Matching

	handlers []symbol
	closures []site
	class    symbol      // whose member handles it, if any
	action   string      // the name of that member
	runs     []index.Ref // its middleware, and what its closures use

	isPartial bool // some of its path is not known
	isHeld    bool // its router is only known as a parameter or a variable
	isAdrift  bool // it is mounted in some way that was not followed
	isWrapped bool // its closures are those of what wraps its last handler
}

// A position is an endpoint's path in one router, with the place that puts it there.
type position struct {
	router  *router
	pattern urlpath.Pattern
	place
}

// in returns an endpoint's path in a router, or nil if it is not there.
func (e *endpoint) in(own *router) *urlpath.Pattern {
	for i := range e.within {
		if e.within[i].router == own {
			return &e.within[i].pattern
		}
	}
	return nil
}

func (e *endpoint) ref() index.Ref {
	return index.Routes.Ref(cmp.Or(e.method, urlpath.AnyMethod) + " " + e.pattern.String())
}

func (e *endpoint) hasCode() bool {
	return len(e.closures) > 0 ||
		slices.ContainsFunc(e.handlers, func(s symbol) bool { return s.facts().Kind.Callable() })
}

// add adds the endpoints of a route, if that is what it is.
func (r *registry) add(at site, route wiring.Route) {
	if route.Unless != 0 && len(r.constantsOf(route.Unless, false)) > 0 {
		return
	}
	routers, areMade := r.routersAt(route.Router)
	base := endpoint{
		site: at, name: r.spell(route.Name), query: route.Query, tokens: r.tokensOf(route.Tokens),
		matching: route.Matching, action: route.Member, isHeld: !areMade && !route.Sure,
	}
	var classes []symbol
	for _, node := range route.Handlers {
		classes = append(classes, r.addHandler(&base, node)...)
	}
	if n := len(base.handlers); n > 0 {
		base.isWrapped = base.handlers[n-1].node() == route.Handlers[len(route.Handlers)-1] && len(route.Handlers) > 1
	}
	switch {
	case route.Class == "" || len(routers) == 0:
	case strings.HasPrefix(route.Class, "/"):
		classes = r.classesAt(r.moduleOf(routers[0])+route.Class, at.Language)
	default:
		classes = r.classesNamed(syntax.Join(r.moduleOf(routers[0]), route.Class), at.Language)
	}
	methods, paths := r.methodsAndPaths(route)
	// A pattern of that kind always has a slash. Routers of jobs and of messages have methods of the same names.
	if route.Subtree && !strings.ContainsAny(paths[0], "/"+hole) {
		return
	}
	isLikely := (base.hasCode() || len(classes) > 0) && strings.HasPrefix(paths[0], "/")
	if slices.ContainsFunc(route.Handlers, r.isMounted) || base.isHeld && !isLikely {
		return
	}
	r.accepted[at] = true
	if !slices.Contains(base.handlers, at.owner()) {
		r.deferred = append(r.deferred, deferred{site: at})
	}
	for _, closure := range base.closures {
		r.deferred = append(r.deferred, deferred{closure, true})
	}
	if class := r.symbols[route.Router]; class.isClass() && len(base.handlers) == 1 {
		r.addToClass(base, class, route, methods, paths)
		return
	}
	for _, own := range routers {
		for _, e := range r.byMethod(base, classes, methods, route) {
			r.start(e, own, route, paths)
		}
	}
}

// methodsAndPaths spells those of a route. A path may start with its method, and then with its host.
func (r *registry) methodsAndPaths(route wiring.Route) (methods, paths []string) {
	for _, method := range route.Methods {
		methods = append(methods, strings.ToUpper(strings.Trim(r.spell(method), hole)))
	}
	for _, path := range r.spellAll(route.Path) {
		if verb, rest, ok := strings.Cut(path, " "); ok && slices.Contains(wiring.Verbs, verb) {
			methods = []string{verb}
			path = strings.TrimSpace(rest)
		}
		if host, rest, ok := strings.Cut(path, "/"); ok && route.Subtree && !strings.Contains(host, hole) {
			path = "/" + rest
		}
		if route.Subtree && strings.HasSuffix(path, "/") {
			path += "{...}"
		}
		paths = append(paths, path)
	}
	return methods, paths
}

// addToClass adds a route that a class declares for one of its methods. The controllers among the
// class and its heirs serve it, each by its own override. An interface that nothing implements is a client.
func (r *registry) addToClass(base endpoint, class symbol, route wiring.Route, methods, paths []string) {
	declared := base.handlers[0]
	_, isClient := r.clients[route.Router]
	if isClient || class.facts().Kind == index.KindInterface && len(r.heirs[class]) == 0 {
		r.declareRequest(declared, class, methods, paths)
		return
	}
	servers := slices.DeleteFunc(r.descent(class), func(c symbol) bool {
		return r.routerOf(c.node()).role != wiring.Controller
	})
	if len(servers) == 0 {
		servers = []symbol{class}
		base.isAdrift = r.hasController[class.Language]
	}
	for _, server := range servers {
		e := base
		e.class = server
		if handler, ok := r.member(server, declared.ref().Member()); ok && handler != declared {
			if handler.hasRoute() {
				continue
			}
			e.handlers = []symbol{handler}
		}
		for _, e := range r.byMethod(e, nil, methods, route) {
			r.start(e, r.routerOf(server.node()), route, paths)
		}
	}
}

// hasRoute reports whether a method declares a route of its own.
func (s symbol) hasRoute() bool {
	return slices.ContainsFunc(s.wiring.Routes, func(r wiring.Route) bool {
		return slices.Contains(r.Handlers, s.node())
	})
}

// addHandler adds what a node holds to an endpoint's handlers, and returns the classes among that.
func (r *registry) addHandler(e *endpoint, node wiring.Node) (classes []symbol) {
	const maxHandlers = 16
	for _, s := range r.trace(node) {
		held, isSymbol := r.symbols[s.node]
		closure, isClosure := r.closures[s.node]
		switch {
		case len(e.handlers)+len(e.closures) == maxHandlers:
		case isClosure && !slices.Contains(e.closures, closure):
			e.runs = append(e.runs, closure.runs()...)
			e.closures = append(e.closures, closure)
		case !isSymbol || held.i == 0 || held.isTest() && !e.owner().isTest() || slices.Contains(e.handlers, held):
		case held.facts().Kind.IsType():
			classes = append(classes, held)
		case held.facts().Kind.Callable() || s.node == node:
			e.handlers = append(e.handlers, held)
			if holder, ok := r.held[held.ref()]; ok && s.node != node {
				e.runs = append(e.runs, holder.ref())
			}
		case !held.isTest() && held.facts().Kind == index.KindValue: // the handler comes out of it
			e.runs = append(e.runs, held.ref())
		}
	}
	return classes
}

// byMethod returns an endpoint for each method. A class handles one by its member of that
// name, or else as a whole, by what it inherits from a library.
func (r *registry) byMethod(base endpoint, classes []symbol, methods []string, route wiring.Route) (all []endpoint) {
	own := map[string]symbol{}
	for _, class := range slices.Backward(classes) {
		base.class = class
		base.runs = slices.Concat(base.runs, r.findHandlers(class, route, own))
	}
	if len(methods) == 0 && route.Member == "" {
		methods = slices.DeleteFunc(slices.Clone(wiring.Verbs), func(verb string) bool {
			return own[verb].file == nil && (len(own) == 0 || !r.inheritsVerb(base.class, verb))
		})
	}
	if len(methods) == 0 {
		methods = []string{""}
	}
	for _, method := range methods {
		e := base
		if slices.Contains(wiring.Verbs, method) {
			e.method = method
		}
		switch member, ok := own[cmp.Or(route.Member, method)]; {
		case ok && route.Member != "" && len(route.Actions) == 0:
			e.handlers = slices.Concat(base.handlers, []symbol{member})
		case ok:
			e.handlers = slices.Concat(base.handlers, []symbol{member})
			e.runs = append(slices.Clip(e.runs), classes[0].ref())
		case route.Member != "" && len(classes) > 0 && r.inheritsOnly(classes[0], route.Lacking):
			continue
		default:
			e.handlers = slices.Concat(base.handlers, classes)
		}
		all = append(all, e)
	}
	return all
}

// findHandlers notes the members of a class that handle a route, by method or else by name. It returns
// the others that may be run for any request.
func (r *registry) findHandlers(class symbol, route wiring.Route, own map[string]symbol) (runs []index.Ref) {
	r.read[class.node()] = true
	if member, ok := r.member(class, route.Member); ok {
		own[route.Member] = member
	}
	if route.Member != "" && len(route.Actions) == 0 {
		return nil
	}
	for _, member := range r.allMembers(class) {
		switch verb := strings.ToUpper(member.ref().Member()); {
		case route.Member == "" && slices.Contains(wiring.Verbs, verb):
			own[verb] = member
		case route.Member == "" || !isAction(member, route):
			runs = append(append(runs, member.ref()), r.settingsOf(member)...)
		}
	}
	return runs
}

// isAction reports whether a member of a resource's class handles requests of its own.
func isAction(member symbol, route wiring.Route) bool {
	isMarked := member.facts().Flags&index.Registered != 0
	return member.facts().Kind.Callable() && (isMarked || slices.Contains(route.Actions, member.ref().Member()))
}

// maxChains bounds the ways in which one route is taken to be mounted.
const maxChains = 16

// start adds the endpoints that a route has in one router.
func (r *registry) start(e endpoint, own *router, route wiring.Route, paths []string) {
	if n := len(e.handlers); n > 0 {
		handler := e.handlers[n-1]
		r.read[handler.node()] = true
		e.action = cmp.Or(e.action, handler.ref().Member())
		e.runs = slices.Concat(e.runs, r.hooksOf(handler, route.Hooks))
		if class, ok := r.classOf(handler); ok && e.class.file == nil {
			e.class = class
		}
	}
	for _, class := range r.inherited(e.class) {
		if class != own && own.class != e.class {
			e.runs = slices.Concat(e.runs, r.guardsOf(class, &e, e.site, ""))
		}
	}
	switch {
	case route.Kept == 0:
	case r.prefixesOf(own) != nil:
		paths = []string{""}
	case len(r.constantsOf(route.Kept, false)) > 0:
		paths = r.spellAll(wiring.Text{{Node: route.Kept}})
	}
	chains, first := 0, len(r.endpoints)
	for _, path := range paths {
		for _, path := range urlpath.Expand(path, false) {
			r.climb(e, own, place{e.site, route.Turn}, path, &chains)
		}
	}
	r.dropAdrift(first)
}

// dropAdrift leaves out those of one route's endpoints that are adrift, if it has any other.
func (r *registry) dropAdrift(first int) {
	isAdrift := func(e *endpoint) bool { return e.isAdrift }
	isPlaced := func(e *endpoint) bool { return !e.isAdrift && !e.owner().isTest() }
	if own := r.endpoints[first:]; slices.ContainsFunc(own, isPlaced) {
		r.endpoints = r.endpoints[:first+len(slices.DeleteFunc(own, isAdrift))]
	}
}

// climb completes an endpoint from a router up, given the place that puts it there and its path so far.
func (r *registry) climb(e endpoint, own *router, at place, path string, chains *int) {
	if isCycle := e.in(own) != nil; isCycle || *chains >= maxChains {
		return
	}
	e.runs = append(slices.Clip(e.runs), r.guardsOf(own, &e, at.site, path)...)
	for _, base := range r.inherited(own.class) {
		if base != own {
			e.runs = append(e.runs, r.guardsOf(base, &e, at.site, path)...)
		}
	}
	switch {
	case own.name == "" || e.name == "":
	case strings.HasSuffix(own.name, "."):
		e.name = own.name + e.name
	default:
		e.name = own.name + ":" + e.name
	}
	e.method = cmp.Or(e.method, own.method)
	e.matching |= own.matching
	e.tokens = slices.Concat(e.tokens, own.tokens)
	if own.matching&wiring.Unslashed != 0 {
		path = strings.TrimSuffix(path, "/")
	}
	prefixes := r.prefixesOf(own)
	if r.spares(own, e.method, path) {
		prefixes = nil
	}
	for i, whole := range e.under(prefixes, path) {
		placed := e
		placed.pattern = r.parse(whole).pattern
		placed.within = append(slices.Clip(e.within), position{own, placed.pattern, at})
		isRoot := true
		for _, m := range own.mounts {
			// A test that mounts a router does not move it for anyone else.
			isRoot = isRoot && m.owner().isTest() && !e.owner().isTest()
			if !m.replaces {
				r.mount(placed, m, whole, chains)
			} else if i == 0 {
				r.mount(placed, m, path, chains)
			}
		}
		if isRoot {
			*chains++
			r.finish(placed, own, path, whole)
		}
	}
}

// spares reports whether a router gives a route no prefix.
func (r *registry) spares(own *router, method, path string) bool {
	return slices.ContainsFunc(own.spared, func(spared string) bool {
		ownMethod, ownPath, _ := strings.Cut(spared, " ")
		fit, fits := r.parse(urlpath.Join(ownPath)).pattern.Match(urlpath.ParseURL(path))
		return fits && !fit.Guessed && (ownMethod == "" || ownMethod == method)
	})
}

// mount goes on with an endpoint in the parent of its router.
func (r *registry) mount(e endpoint, m mount, path string, chains *int) {
	if m.owner().isTest() {
		e.site = m.site
	}
	for _, whole := range e.under(m.prefixes, path) {
		r.climb(e, m.parent, m.place, whole, chains)
	}
}

// under returns the paths that an endpoint has below some prefixes, with its tokens filled in.
func (e *endpoint) under(prefixes []string, path string) (paths []string) {
	for _, prefix := range prefixes {
		for _, prefix := range urlpath.Expand(prefix, true) {
			paths = append(paths, e.join(prefix, path))
		}
	}
	if len(paths) == 0 {
		paths = []string{e.join("", path)}
	}
	for _, t := range e.tokens {
		var filled []string
		for _, path := range paths {
			for _, value := range t.values {
				filled = append(filled, urlpath.Fill(path, t.word, value)...)
			}
		}
		paths = slices.Compact(filled)
	}
	for i, path := range paths {
		if e.matching&wiring.Braced != 0 {
			paths[i] = urlpath.KeepColons(path)
		}
	}
	return paths
}

// join puts a prefix before an endpoint's path. One whose end is not known is taken to be whole segments.
func (e *endpoint) join(prefix, path string) string {
	if e.matching&wiring.Glued != 0 && !strings.HasSuffix(prefix, hole) {
		return prefix + path
	}
	return urlpath.Join(prefix, path)
}

// finish adds an endpoint that has reached a router which is in no other, given its path before that one's prefix and
// after.
func (r *registry) finish(e endpoint, root *router, path, whole string) {
	if root.atStart {
		e.bare = new(r.parse(path).pattern)
	}
	for _, t := range r.everywhere(e.Language).tokens {
		whole = strings.ReplaceAll(whole, t.word, t.values[0])
		e.pattern = r.parse(whole).pattern
	}
	e.runs = append(slices.Clip(e.runs), r.guardsOf(r.everywhere(e.Language), &e, e.site, whole)...)
	isLoose := root.role == wiring.Section || e.isHeld && len(e.within) == 1
	e.isAdrift = (e.isAdrift || isLoose && r.hasApp[e.Language]) && !e.owner().isTest()
	if e.isAdrift {
		whole = urlpath.Join(hole, whole)
		e.pattern = r.parse(whole).pattern
	}
	e.isPartial = strings.Contains(whole, hole)
	r.endpoints = append(r.endpoints, &e)
}
