package join

// This file works out the whole path of each route, and what a request for it runs.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A router is a set of routes, with the places where it is mounted.
type router struct {
	prefix, name, method string
	mounts               []mount
	guards               []*guard
	atStart              bool // see wiring.Router
}

type mount struct {
	site
	parent   *router
	prefix   string
	replaces bool
}

type guard struct {
	site
	wiring.Guard
	scope  urlpath.Pattern // the paths that it guards
	refs   []index.Ref     // what it runs
	isUsed bool            // it guards some route
}

// A registry holds the routers of all files.
type registry struct {
	*joiner
	routers   map[wiring.Node]*router // those that a call makes, and those that are only added to
	made      map[wiring.Node]bool
	constants map[wiring.Node][]wiring.Text
	endpoints []*endpoint
	accepted  map[site]bool        // the calls that have turned out to register routes
	read      map[wiring.Node]bool // see routing
	traces    map[wiring.Node][]step
}

// An endpoint is one method of a route, by one chain of mounts.
type endpoint struct {
	site
	method   string // empty for any
	pattern  urlpath.Pattern
	within   []position       // in each router of the chain
	bare     *urlpath.Pattern // its path in a test, if that may differ
	key      string           // of its pattern
	name     string
	tokens   []string // see wiring.Route
	handlers []symbol
	closures []site
	runs     []index.Ref // its middleware, and what its closures use

	isPartial bool // some of its path is not known
}

// A position is an endpoint's path in one router.
type position struct {
	router  *router
	pattern urlpath.Pattern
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

func newRegistry(j *joiner) *registry {
	r := &registry{
		joiner: j, routers: map[wiring.Node]*router{}, made: map[wiring.Node]bool{},
		constants: map[wiring.Node][]wiring.Text{}, accepted: map[site]bool{},
		read: map[wiring.Node]bool{}, traces: map[wiring.Node][]step{},
	}
	for _, f := range j.files {
		for _, c := range f.wiring.Constants {
			r.constants[c.Node] = append(r.constants[c.Node], c.Text)
		}
	}
	for _, f := range j.files {
		for _, declared := range f.wiring.Routers {
			own := r.routerOf(declared.Node)
			r.made[declared.Node] = true
			own.prefix = cmp.Or(own.prefix, r.spell(declared.Prefix))
			own.method = cmp.Or(own.method, declared.Method)
			own.atStart = own.atStart || declared.AtStart
			own.name = cmp.Or(own.name, strings.Trim(r.spell(declared.Name), urlpath.Hole))
		}
	}
	for _, f := range j.files {
		r.connect(f)
	}
	for _, f := range j.files {
		for _, route := range f.wiring.Routes {
			r.add(site{f, route.Site}, route)
		}
	}
	return r
}

// trace is that of the joiner, and notes the nodes as read.
func (r *registry) trace(start wiring.Node) []step {
	if r.traces[start] == nil {
		r.traces[start] = r.joiner.trace(start)
		for _, s := range r.traces[start] {
			r.read[s.node] = true
		}
	}
	return r.traces[start]
}

func (r *registry) routerOf(node wiring.Node) *router {
	if r.routers[node] == nil {
		r.routers[node] = new(router)
	}
	return r.routers[node]
}

// everywhere returns the router whose middleware runs for all the routes of a language.
func (r *registry) everywhere(language string) *router {
	return r.routerOf(wiring.ModuleNode("/" + language))
}

// spell returns a text with its constants filled in, and holes for the rest.
func (r *registry) spell(text wiring.Text) string { return r.spellWith(text, nil, 0) }

func (r *registry) spellWith(text wiring.Text, given map[wiring.Node]wiring.Text, depth int) string {
	const maxDepth, maxLength = 8, 1000
	var b strings.Builder
	for _, part := range text {
		r.read[part.Node] = true
		value, isGiven := given[part.Node]
		switch constants := r.constants[part.Node]; {
		case part.Literal != "":
			b.WriteString(part.Literal)
		case depth == maxDepth || b.Len() > maxLength:
			b.WriteString(urlpath.Hole)
		case isGiven:
			b.WriteString(r.spellWith(value, nil, depth+1))
		case len(constants) == 1:
			b.WriteString(r.spellWith(constants[0], nil, depth+1))
		default:
			b.WriteString(urlpath.Hole)
		}
	}
	return b.String()
}

// routersAt returns the routers that a node holds, and whether a call is known to have made
// them. If none is, the nodes that its value starts from are taken for routers.
func (r *registry) routersAt(node wiring.Node) (found []*router, areMade bool) {
	var ends []wiring.Node
	for _, s := range r.trace(node) {
		if r.made[s.node] && !slices.Contains(found, r.routers[s.node]) {
			found = append(found, r.routers[s.node])
		} else if len(r.inflows[s.node]) == 0 {
			ends = append(ends, s.node)
		}
	}
	if len(found) > 0 {
		return found, true
	}
	for _, end := range ends[:min(len(ends), maxChains)] {
		found = append(found, r.routerOf(end))
	}
	return found, false
}

func (r *registry) holdsRouter(node wiring.Node) bool {
	_, areMade := r.routersAt(node)
	return areMade
}

// isMounted reports whether what is given as a handler is a router.
func (r *registry) isMounted(node wiring.Node) bool {
	return r.symbols[node].file == nil && r.holdsRouter(node)
}

// connect adds a file's mounts and middleware to their routers.
func (r *registry) connect(f *file) {
	for _, m := range f.wiring.Mounts {
		parents, _ := r.routersAt(m.Parent)
		children, _ := r.routersAt(m.Child)
		for _, child := range children {
			for _, parent := range parents {
				child.mounts = append(child.mounts, mount{site{f, m.Site}, parent, r.spell(m.Prefix), m.Replaces})
			}
		}
	}
	for _, g := range f.wiring.Guards {
		if slices.ContainsFunc(g.Nodes, r.holdsRouter) {
			continue
		}
		routers := []*router{r.everywhere(f.Language)}
		if g.Router != 0 {
			routers, _ = r.routersAt(g.Router)
		}
		made := r.newGuard(site{f, g.Site}, g)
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
		for _, in := range append([]inflow{{from: node}}, r.inflows[node]...) {
			if s, ok := r.symbols[in.from]; ok && s.i > 0 {
				refs = append(refs, r.withMembers([]index.Ref{s.ref()})...)
			}
		}
	}
	return &guard{
		site:  at,
		Guard: g,
		scope: r.parse(strings.TrimRight(r.spell(g.Path), "/*") + "/{...}").pattern,
		refs:  refs,
	}
}

// add adds the endpoints of a route, if that is what it is.
func (r *registry) add(at site, route wiring.Route) {
	routers, areMade := r.routersAt(route.Router)
	base := endpoint{site: at, name: r.spell(route.Name), tokens: route.Tokens}
	path := r.spell(route.Path)
	var classes []symbol
	for _, node := range route.Handlers {
		classes = append(classes, r.addHandler(&base, node)...)
	}
	isCode := len(base.closures)+len(classes) > 0 || slices.ContainsFunc(base.handlers, func(s symbol) bool {
		return s.facts().Kind.Callable()
	})
	methods := make([]string, len(route.Methods))
	for i, method := range route.Methods {
		methods[i] = strings.ToUpper(strings.Trim(r.spell(method), urlpath.Hole))
	}
	if verb, rest, ok := strings.Cut(path, " "); ok && slices.Contains(wiring.Verbs, verb) {
		methods = []string{verb}
		path = strings.TrimSpace(rest)
	}
	switch {
	case slices.ContainsFunc(route.Handlers, r.isMounted):
		return // it is a mount
	case !areMade && !route.Sure && (!isCode || !strings.HasPrefix(path, "/")):
		return
	}
	r.accepted[at] = true
	if route.Subtree && strings.HasSuffix(path, "/") {
		path += "{...}"
	}
	if !slices.Contains(base.handlers, at.owner()) {
		r.deferred = append(r.deferred, deferred{site: at})
	}
	for _, closure := range base.closures {
		r.deferred = append(r.deferred, deferred{closure, true})
	}
	for _, own := range routers {
		if len(methods) == 0 && own.method != "" {
			methods = []string{own.method}
		}
		for _, e := range byMethod(base, classes, methods, route) {
			r.climb(e, own, at, path, new(int))
		}
	}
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
		}
	}
	return classes
}

// byMethod returns an endpoint for each method. A class handles one by its member of that
// name, or else as a whole, by what it inherits.
func byMethod(base endpoint, classes []symbol, methods []string, route wiring.Route) (endpoints []endpoint) {
	own := map[string]symbol{}
	for _, class := range classes {
		for _, member := range class.members() {
			name := member.ref().Member()
			switch {
			case route.Member == "" && slices.Contains(wiring.Verbs, strings.ToUpper(name)):
				own[strings.ToUpper(name)] = member
			case name == route.Member:
				own[methods[0]] = member
			case route.Member == "" || !isAction(member, route):
				base.runs = append(base.runs, member.ref())
			}
		}
	}
	if len(methods) == 0 && len(own) > 0 {
		methods = slices.DeleteFunc(slices.Clone(wiring.Verbs), func(verb string) bool { return own[verb].file == nil })
	}
	if len(methods) == 0 {
		methods = []string{""}
	}
	for _, method := range methods {
		e := base
		e.method = method
		if !slices.Contains(wiring.Verbs, method) {
			e.method = ""
		}
		if member, ok := own[method]; ok {
			e.handlers = slices.Concat(base.handlers, []symbol{member})
			e.runs = append(slices.Clip(e.runs), classes[0].ref())
		} else {
			e.handlers = slices.Concat(base.handlers, classes)
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}

// isAction reports whether a member of a resource's class handles requests of its own.
func isAction(member symbol, route wiring.Route) bool {
	isMarked := member.facts().Flags&index.Registered != 0
	return member.facts().Kind.Callable() && (isMarked || slices.Contains(route.Actions, member.ref().Member()))
}

// maxChains bounds the ways in which one route is taken to be mounted.
const maxChains = 16

// climb completes an endpoint from a router up, given the site that puts it there and its path so far.
func (r *registry) climb(e endpoint, own *router, at site, path string, chains *int) {
	if isCycle := e.in(own) != nil; isCycle || *chains == maxChains {
		return
	}
	e.runs = slices.Concat(e.runs, r.guardsOf(own, at, path))
	if own.name != "" && e.name != "" {
		e.name = own.name + ":" + e.name
	}
	whole := urlpath.Join(own.prefix, path)
	for pair := range slices.Chunk(e.tokens, 2) {
		whole = strings.ReplaceAll(whole, pair[0], pair[len(pair)-1])
	}
	e.pattern = r.parse(whole).pattern
	e.isPartial = strings.Contains(whole, urlpath.Hole)
	e.within = append(slices.Clip(e.within), position{own, e.pattern})
	isRoot := true
	for _, m := range own.mounts {
		inner := whole
		if m.replaces {
			inner = path
		}
		if m.parent == own {
			continue
		}
		// A test that mounts a router does not move it for anyone else.
		isRoot = isRoot && m.owner().isTest() && !e.owner().isTest()
		mounted := e
		if m.owner().isTest() {
			mounted.site = m.site
		}
		r.climb(mounted, m.parent, m.site, urlpath.Join(m.prefix, inner), chains)
	}
	if isRoot {
		*chains++
		if own.atStart {
			e.bare = new(r.parse(path).pattern)
		}
		e.runs = append(e.runs, r.guardsOf(r.everywhere(at.Language), at, whole)...)
		r.endpoints = append(r.endpoints, &e)
	}
}

// guardsOf returns what a router's middleware runs for a path that a site adds to it.
func (r *registry) guardsOf(own *router, at site, path string) (refs []index.Ref) {
	for _, g := range own.guards {
		isLater := g.Ordered && g.owner() == at.owner() && cmp.Or(g.site.Line-at.Line, g.site.Col-at.Col) > 0
		isOurs := g.file == at.file && (g.Only == at.Site || g.Only == wiring.Site{From: at.From})
		if isLater || g.Only != (wiring.Site{}) && !isOurs {
			continue
		}
		if _, isUnder := g.scope.Match(r.parse(path).url); !isUnder {
			continue
		}
		refs = append(refs, g.refs...)
		if !g.isUsed {
			g.isUsed = true
			r.deferred = append(r.deferred, deferred{site: g.site})
		}
	}
	return refs
}

// withMembers adds to some symbols the members of the classes among them.
func (r *registry) withMembers(refs []index.Ref) []index.Ref {
	for _, ref := range refs {
		if s, ok := r.symbols[wiring.SymbolNode(ref)]; ok && s.facts().Kind.IsType() {
			for _, member := range s.members() {
				refs = append(refs, member.ref())
			}
		}
	}
	return refs
}
