package join

// This file leads each request to the endpoints that it is for.

import (
	"iter"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A table finds endpoints.
type table struct {
	*registry
	byKey     map[string][]*endpoint // see [urlpath.Pattern.Key]
	byName    map[string][]*endpoint // by the last part of the name
	local     map[symbol][]*endpoint // those of tests, by the symbol that registers them
	public    map[index.Ref]bool     // the others
	clients   map[wiring.Node]wiring.Client
	arguments map[wiring.Node][]argument
}

type argument struct {
	site
	wiring.Argument
}

// A request is one whose URL is spelled as far as it can be.
type request struct {
	site
	method string // empty if it is not known
	url    string
	isName bool
	apps   []*router
	sure   bool
}

// addRoutes adds the uses that routes make.
func (j *joiner) addRoutes() {
	if !slices.ContainsFunc(j.files, func(f *file) bool { return len(f.wiring.Routes) > 0 }) {
		return
	}
	j.addNames()
	if j.routing == nil {
		j.routing = j.joinRoutes()
	}
	for f, uses := range j.routing.inferred {
		f.inferred = append(f.inferred, uses...)
	}
	j.deferred = j.routing.deferred
}

func (j *joiner) joinRoutes() *routing {
	before := make([]int, len(j.files))
	for i, f := range j.files {
		before[i] = len(f.inferred)
	}
	t := &table{
		registry:  newRegistry(j),
		byKey:     map[string][]*endpoint{},
		byName:    map[string][]*endpoint{},
		local:     map[symbol][]*endpoint{},
		public:    map[index.Ref]bool{},
		clients:   map[wiring.Node]wiring.Client{},
		arguments: map[wiring.Node][]argument{},
	}
	for _, e := range t.endpoints {
		t.insert(e)
	}
	for _, f := range j.files {
		for _, client := range f.wiring.Clients {
			t.clients[client.Node] = client
		}
		for _, a := range f.wiring.Arguments {
			t.arguments[a.Parameter] = append(t.arguments[a.Parameter], argument{site{f, a.Site}, a})
		}
	}
	for _, f := range j.files {
		for _, r := range f.wiring.Requests {
			if at := (site{f, r.Site}); !t.accepted[at] {
				t.addRequest(at, r)
			}
		}
	}
	found := &routing{read: t.read, inferred: map[*file][]index.Use{}, deferred: j.deferred}
	for i, f := range j.files {
		if uses := f.inferred[before[i]:]; len(uses) > 0 {
			slices.SortFunc(uses, compareUses)
			found.inferred[f] = slices.Clone(slices.Compact(uses))
			f.inferred = f.inferred[:before[i]]
		}
	}
	return found
}

// fold gives a route's name one spelling, as frameworks join and respell its parts in several ways.
var fold = strings.NewReplacer(":", "-", ".", "-", "_", "-").Replace

func lastPart(name string) string { return name[strings.LastIndexAny(name, ":._-")+1:] }

// insert makes an endpoint known. One of a test's is known only to that test.
func (t *table) insert(e *endpoint) {
	e.key = e.pattern.Key()
	if e.owner().isTest() {
		t.local[e.owner()] = append(t.local[e.owner()], e)
		return
	}
	t.public[e.ref()] = true
	t.byKey[e.key] = append(t.byKey[e.key], e)
	t.byName[lastPart(e.name)] = append(t.byName[lastPart(e.name)], e)
	at, kind := e.site, index.Provide|index.Enclosed
	if n := len(e.handlers); n > 0 && len(e.closures) == 0 {
		at = e.handlers[n-1].declaration()
		kind = index.Provide
		for _, wrapper := range e.handlers[:n-1] {
			at.infer(wrapper.ref(), index.Enclosed, index.ByRoute)
		}
	}
	// These stand at the same place, which is how an answer tells the endpoints that a change reaches.
	at.infer(e.ref(), kind, index.ByRoute)
	if e.name != "" {
		e.infer(index.RouteNames.Ref(e.name), index.Provide, index.ByRoute)
	}
	if e.isPartial {
		at.infer(index.Routes.Unmatched(), index.Provide, index.ByRoute)
	}
	for _, ref := range e.runs {
		if ref.Path != at.Path || !isRelative(ref.Name, at.owner().facts().Name) {
			at.infer(ref, index.Indirect, index.ByRoute)
		}
	}
}

// isRelative reports whether one symbol of a file is a member of the other.
func isRelative(a, b string) bool { return b != "" && strings.HasPrefix(b, a+".") }

// newRequest returns what the clients of a request say of it: its applications, and the URL that
// its own is relative to.
func (t *table) newRequest(at site, r wiring.Request) (request, wiring.Text) {
	base := wiring.Text{}
	sure := r.Sure
	apps := slices.Clone(r.App)
	for _, node := range r.Client {
		for _, s := range t.trace(node) {
			if client, ok := t.clients[s.node]; ok {
				base = client.Base
				apps = append(apps, client.App...)
				sure = true
			}
		}
	}
	q := request{site: at, sure: sure}
	for _, node := range apps {
		if routers, areMade := t.routersAt(node); areMade {
			q.apps = append(q.apps, routers...)
			q.sure = true
		}
	}
	return q, base
}

// addRequest adds the uses of a request, and of each call that gives it its URL.
func (t *table) addRequest(at site, r wiring.Request) {
	template, base := t.newRequest(at, r)
	spell := func(q request, given map[wiring.Node]wiring.Text, method wiring.Text) {
		q.url = t.spellWith(r.URL, given, 0)
		q.method = strings.ToUpper(t.spellWith(method, given, 0))
		q.isName = isName(r.URL, given)
		if !q.isName && !strings.Contains(q.url, "://") && len(base) > 0 {
			q.url = strings.TrimSuffix(t.spell(base), "/") + "/" + strings.TrimPrefix(q.url, "/")
		}
		if !slices.Contains(wiring.Verbs, q.method) {
			q.method = ""
		}
		t.send(q)
	}

	var callers []argument
	for _, part := range r.URL {
		callers = append(callers, t.arguments[part.Node]...)
	}
	if len(callers) == 0 && (len(r.Table) == 0 || strings.Trim(t.spell(r.URL), urlpath.Hole) != "") {
		spell(template, nil, r.Method)
	} else if len(callers) == 0 {
		for _, r.URL = range r.Table {
			spell(template, nil, r.Method)
		}
	}
	for _, caller := range callers {
		given := map[wiring.Node]wiring.Text{}
		method := r.Method
		for _, a := range caller.wiring.Arguments {
			if a.Site == caller.site.Site {
				given[a.Parameter] = a.Text
			}
		}
		if len(caller.Method) > 0 {
			method = caller.Method
		}
		q := template
		q.site = caller.site
		if len(q.apps) > 1 { // they are those of all its callers
			q.apps = nil
		}
		spell(q, given, method)
	}
}

func isName(url wiring.Text, given map[wiring.Node]wiring.Text) bool {
	return len(url) > 0 && (url[0].IsName || len(given[url[0].Node]) > 0 && given[url[0].Node][0].IsName)
}

// send adds the uses of one request.
func (t *table) send(q request) {
	var found, rivals []*endpoint
	certain := q.sure
	if q.isName {
		found = t.named(q)
	} else if path, known, ok := q.path(); ok {
		var exact bool
		found, exact = t.matching(q, path, known)
		certain = certain && exact && known
		rivals = t.rivals(q, path, found)
	}
	found = nearest(q, found)
	isOne := !slices.ContainsFunc(found, func(e *endpoint) bool {
		isByMethod := q.method == "" && !q.isName && !slices.Equal(e.handlers, found[0].handlers)
		return e.Site != found[0].Site || e.file != found[0].file || isByMethod
	})
	sure := match{space: index.Routes, origin: index.ByRoute, isSure: true}
	unsure := match{space: index.Routes, origin: index.ByRoute, isOpen: t.mayBeForAny(q, found, certain)}
	for _, e := range found {
		switch {
		case certain && (isOne || q.isName && e.file == found[0].file):
			q.reach(e)
			// A test's own endpoint may be a public one that it has mounted.
			if t.public[e.ref()] && (!e.owner().isTest() || len(e.handlers) > 0 && !e.handlers[0].isTest()) {
				sure.keys = append(sure.keys, e.ref())
			}
		case !e.owner().isTest():
			unsure.keys = append(unsure.keys, e.ref())
		}
	}
	q.require(sure)
	q.require(unsure)
	for _, e := range rivals {
		q.infer(e.ref(), index.MayRequire|index.Indirect, index.ByRoute)
	}
}

// rivals returns the other endpoints that a test's request fits, though less well. Some frameworks
// take the first that fits, some run them all, and a route's prefix may have been missed.
func (t *table) rivals(q request, path string, best []*endpoint) (rivals []*endpoint) {
	if !q.owner().isTest() {
		return nil
	}
	url := urlpath.ParseURL(path)
	for _, e := range t.candidates(q, url.Segments) {
		if e.pattern.MatchesEnd(url) && q.allows(e) && !e.owner().isTest() && !slices.Contains(best, e) {
			rivals = append(rivals, e)
		}
	}
	return rivals
}

// mayBeForAny reports whether a request may be for other endpoints than those that were found for it.
func (t *table) mayBeForAny(q request, found []*endpoint, certain bool) bool {
	_, hasOwnRoutes := t.own(q)
	path, _, isPath := q.path()
	switch {
	case hasOwnRoutes || len(t.public) == 0 || len(found) > 0 && found[0].owner().isTest():
		return false
	case len(found) > 0 && certain: // a route of nothing but parameters takes what was meant for one that was misread
		return q.owner().isTest() && !q.isName && found[0].key == "" && strings.Trim(path, "/") != ""
	case q.isName:
		return true
	case q.owner().isTest():
		return isPath || q.sure && !strings.Contains(q.url, "://")
	}
	// A program's request to a URL of which nothing is known is most often for another program.
	return isPath && (q.sure || strings.HasPrefix(q.url, "/"))
}

// reach adds the uses of the code that a request for an endpoint runs.
func (q request) reach(e *endpoint) {
	if e.owner() == q.owner() && len(e.closures) > 0 {
		return // it uses all of that already
	}
	for _, handler := range e.handlers {
		q.infer(handler.ref(), index.Call, index.ByRoute)
	}
	for _, closure := range e.closures {
		q.infer(closure.owner().ref(), index.Enclosed, index.ByRoute)
	}
	for _, ref := range e.runs {
		q.infer(ref, index.Indirect, index.ByRoute)
	}
}

// path returns the path of a request's URL, and whether nothing unknown could come before it.
// It reports false for another host's, and for what is no URL.
func (q request) path() (path string, known, ok bool) {
	url := q.url
	if _, rest, isAbsolute := strings.Cut(url, "://"); isAbsolute {
		host, path, _ := strings.Cut(rest, "/")
		name, _, _ := strings.Cut(host, ":")
		if strings.Contains(name, urlpath.Hole) {
			return "/" + path, q.owner().isTest(), true
		}
		isLoopback := name == "127.0.0.1" || name == "0.0.0.0" || strings.HasSuffix(name, ".localhost")
		isLocal := isLoopback || !strings.Contains(name, ".")
		return "/" + path, true, isLocal || len(q.apps) > 0
	}
	path = strings.TrimLeft(url, urlpath.Hole)
	switch {
	case !strings.HasPrefix(path, "/"):
		hasSegments := strings.Contains(strings.Trim(path, urlpath.Hole), "/")
		return "/" + path, false, q.sure && hasSegments && !strings.HasPrefix(path, ".")
	case path != url: // a test's server has a new address each time
		return path, q.owner().isTest(), true
	}
	return path, true, !strings.HasPrefix(path, "//")
}

func (q request) allows(e *endpoint) bool {
	return e.method == "" || q.method == "" || q.method == e.method || q.method == "HEAD" && e.method == "GET"
}

// own returns the endpoints that a request's test registers, or else its file and the tests' support do.
func (t *table) own(q request) (endpoints []*endpoint, isAll bool) {
	if !q.owner().isTest() {
		return nil, false
	}
	if own := t.local[q.owner()]; len(own) > 0 && len(q.apps) == 0 {
		return own, true
	}
	for i := range q.Symbols {
		if s := (symbol{q.file, i}); s == q.owner() || s.facts().Flags&index.TestCase == 0 || i == 0 {
			endpoints = append(endpoints, t.local[s]...)
		}
	}
	return endpoints, false
}

// candidates returns the endpoints that a request for a path of some segments could match.
func (t *table) candidates(q request, segments []string) []*endpoint {
	candidates, isAll := t.own(q)
	for _, key := range slices.Compact(slices.Sorted(slices.Values(append([]string{""}, segments...)))) {
		if word, _, _ := strings.Cut(key, urlpath.Hole); !isAll && (word != "" || key == "") {
			candidates = append(candidates, t.byKey[strings.ToLower(word)]...)
		}
	}
	return candidates
}

// matching returns the most specific endpoints that a path fits, and whether it surely does.
func (t *table) matching(q request, path string, known bool) (found []*endpoint, exact bool) {
	url := urlpath.ParseURL(path)
	candidates := t.candidates(q, url.Segments)
	var best urlpath.Fit
	consider := func(e *endpoint, pattern urlpath.Pattern) {
		if !q.allows(e) {
			return
		}
		fit, ok := pattern.Match(url)
		if !ok || fit.IsCatchAll() && !known {
			return
		}
		order := fit.Compare(best)
		if len(found) > 0 && order == 0 && (e.method == "") != (found[0].method == "") && q.method != "" {
			order = len(found[0].method) - len(e.method) // a route for the very method comes before one for any
		}
		if len(found) == 0 || order < 0 {
			found, best = nil, fit
		} else if order > 0 {
			return
		}
		found = append(found, e)
	}
	for _, e := range candidates {
		for _, app := range q.apps {
			if pattern := e.in(app); pattern != nil {
				consider(e, *pattern)
			}
		}
		if len(q.apps) == 0 {
			consider(e, e.pattern)
		}
		if e.bare != nil && q.owner().isTest() {
			consider(e, *e.bare)
		}
	}
	if len(found) > 0 {
		return found, !best.Guessed
	}
	// Its client may add a prefix, or its route be mounted in a way that was not followed.
	for e, tail := range tails(candidates, url) {
		consider(e, tail)
	}
	return found, false
}

// tails yields the ends of some endpoints' paths that have a fixed segment which a URL may hold.
func tails(endpoints []*endpoint, url urlpath.URL) iter.Seq2[*endpoint, urlpath.Pattern] {
	path := strings.ToLower(strings.Join(url.Segments, "/"))
	hasHole := strings.Contains(path, urlpath.Hole)
	return func(yield func(*endpoint, urlpath.Pattern) bool) {
		for _, e := range endpoints {
			if e.key == "" || !hasHole && !strings.Contains(path, e.key) {
				continue
			}
			for _, tail := range e.pattern.Tails() {
				if tail.Key() != "" && !yield(e, tail) {
					return
				}
			}
		}
	}
}

// named returns the endpoints of a name.
func (t *table) named(q request) (found []*endpoint) {
	name, _, _ := strings.Cut(strings.ReplaceAll(q.url, ".", ":"), urlpath.Hole)
	name, _, _ = strings.Cut(name, "?")
	own, isAll := t.own(q)
	if !isAll {
		own = slices.Concat(own, t.byName[lastPart(name)])
	}
	for _, suffixOnly := range []bool{false, true} {
		for _, e := range own {
			endsInName := suffixOnly && strings.HasSuffix(":"+e.name, ":"+strings.TrimPrefix(name, ":"))
			if q.allows(e) && (endsInName || fold(e.name) == fold(name)) {
				found = append(found, e)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// nearest keeps the endpoints whose files share the most folders with a request's.
func nearest(q request, endpoints []*endpoint) []*endpoint {
	shared := func(e *endpoint) (n int) {
		ours, theirs := strings.Split(q.Path, "/"), strings.Split(e.Path, "/")
		for n < len(ours) && n < len(theirs) && ours[n] == theirs[n] {
			n++
		}
		if e.owner() == q.owner() {
			n++
		}
		return n
	}
	most := 0
	for _, e := range endpoints {
		most = max(most, shared(e))
	}
	return slices.DeleteFunc(endpoints, func(e *endpoint) bool { return shared(e) < most })
}
