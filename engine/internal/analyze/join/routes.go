package join

// This file leads each request to the endpoints that it is for.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/index"
)

// A table finds endpoints.
type table struct {
	*registry
	byKey    map[string][]*endpoint // see [urlpath.Pattern.Key]
	byName   map[string][]*endpoint // by the last part of the name
	local    map[symbol][]*endpoint // those of tests, by the symbol that registers them
	public   map[index.Ref]bool     // the others
	outcomes map[question]outcome
	owned    map[symbol][]*endpoint // see own
	groups   map[ownership][][]*endpoint
	handlers map[symbol]bool        // of the public ones
	serving  map[string]bool        // the languages that have public ones
	byAction map[string][]*endpoint // by the class and the member that handle them, as "Class#member"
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
		registry: newRegistry(j),
		byKey:    map[string][]*endpoint{},
		byName:   map[string][]*endpoint{},
		local:    map[symbol][]*endpoint{},
		public:   map[index.Ref]bool{},
		outcomes: map[question]outcome{},
		owned:    map[symbol][]*endpoint{},
		groups:   map[ownership][][]*endpoint{},
		handlers: map[symbol]bool{},
		serving:  map[string]bool{},
		byAction: map[string][]*endpoint{},
	}
	for _, e := range t.endpoints {
		t.insert(e)
	}
	t.addRequests()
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
	e.key, e.ownKey = e.pattern.Key(), e.within[0].pattern.Key()
	if e.owner().isTest() {
		t.local[e.owner()] = append(t.local[e.owner()], e)
		return
	}
	t.public[e.ref()] = true
	t.serving[e.Language] = true
	for _, handler := range e.handlers {
		t.handlers[handler] = true
	}
	t.byKey[e.key] = append(t.byKey[e.key], e)
	t.byName[lastPart(e.name)] = append(t.byName[lastPart(e.name)], e)
	if e.class.file != nil {
		action := strings.ToLower(e.class.facts().Name + "#" + e.action)
		t.byAction[action] = append(t.byAction[action], e)
	}
	at, kind := e.site, index.Provide|index.Enclosed
	if n := len(e.handlers); n > 0 && (len(e.closures) == 0 || e.isWrapped) {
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

// An outcome is what one URL of a request leads to.
type outcome struct {
	request
	reached, possible []*endpoint
	rivals            []*endpoint
	isOpen            bool // it may be for any other
	isRough           bool // what is possible fits only by its end
	sharesHandler     bool // what is possible is one route under several prefixes, so its handler is sure
}

// A question is all that an outcome depends on. The tests of one file ask the same one many times.
type question struct {
	owner                            symbol
	method, url, apps                string
	isName, isWritten, sure, follows bool
}

// resolve finds the endpoints of a request.
func (t *table) resolve(q request) outcome {
	key := question{q.owner(), q.method, q.url, fmt.Sprint(q.apps), q.isName, q.isWritten, q.sure, q.follows}
	o, isKnown := t.outcomes[key]
	if !isKnown {
		o = t.answer(q)
		t.outcomes[key] = o
	}
	o.request = q
	return o
}

func (t *table) answer(q request) outcome {
	o := outcome{request: q}
	var m matched
	certain := q.sure
	if q.isName {
		m.found = t.named(q)
	} else if path, known, ok := q.path(); ok {
		m = t.matching(q, path, known)
		certain = certain && m.isExact && known
		o.rivals = t.rivals(q, path, slices.Concat(m.found, m.passed))
	}
	found := nearest(q, m.found)
	isOne := !slices.ContainsFunc(found, func(e *endpoint) bool {
		isByMethod := q.method == "" && !q.isName && !slices.Equal(e.handlers, found[0].handlers)
		return e.Site != found[0].Site || e.file != found[0].file || isByMethod
	})
	isPlaced := certain || m.isRefused || m.isNear || m.isExact && q.sure && found[0].key != ""
	o.isOpen = t.mayBeForAny(q, found, isPlaced)
	o.isRough = m.isRough
	for _, e := range slices.Concat(found, m.passed) {
		if certain && (isOne || q.isName && e.file == found[0].file) {
			o.reached = append(o.reached, e)
		} else if !e.owner().isTest() {
			o.possible = append(o.possible, e)
		}
	}
	o.sharesHandler = m.isNear && isOne && q.sure && q.owner().isTest()
	return o
}

// send adds the uses of one URL of a request.
func (t *table) send(o outcome) {
	sure := match{space: index.Routes, origin: index.ByRoute, isSure: true}
	unsure := match{space: index.Routes, origin: index.ByRoute, isOpen: o.isOpen}
	for _, e := range o.reached {
		if o.isName && o.method == "" && !o.owner().isTest() && !t.handlers[o.owner()] {
			o.link(e)
		} else {
			o.reach(e)
		}
		// A test's own endpoint may be a public one that it has mounted.
		if t.public[e.ref()] && (!e.owner().isTest() || len(e.handlers) > 0 && !e.handlers[0].isTest()) {
			sure.keys = append(sure.keys, e.ref())
		}
	}
	for _, e := range o.possible {
		unsure.keys = append(unsure.keys, e.ref())
	}
	if o.sharesHandler && len(o.possible) > 0 {
		o.reach(o.possible[0])
	}
	o.require(sure)
	o.require(unsure)
	for _, e := range o.rivals {
		o.infer(e.ref(), index.MayRequire|index.Indirect, index.ByRoute)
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
		if !e.owner().isTest() && q.allows(e) && e.pattern.MatchesEnd(url) && !slices.Contains(best, e) {
			rivals = append(rivals, e)
		}
	}
	return rivals
}

// mayBeForAny reports whether a request may be for other endpoints than those that were found for it.
func (t *table) mayBeForAny(q request, found []*endpoint, isPlaced bool) bool {
	_, hasOwnRoutes := t.own(q)
	path, known, isPath := q.path()
	switch {
	case hasOwnRoutes || len(t.public) == 0 || len(found) > 0 && found[0].owner().isTest():
		return false
	case q.follows && q.owner().isTest():
		return true
	case len(found) > 0 && isPlaced: // a route of nothing but parameters takes what was meant for one that was misread
		return q.owner().isTest() && !q.isName && found[0].key == "" && strings.Trim(path, "/") != ""
	case q.isName:
		return true
	case q.owner().isTest():
		return isPath || q.sure && !q.isAbsolute()
	}
	// A program's request to a URL of which nothing is known is most often for another program. So is
	// a server's to an unknown host, if it ends as none of its routes do.
	if !known && t.serving[q.Language] && !slices.ContainsFunc(found, func(e *endpoint) bool { return e.key != "" }) {
		return false
	}
	return isPath && (q.sure || q.isWritten && strings.HasPrefix(q.url, "/"))
}

// link adds the uses of code that only spells an endpoint's URL. Running that runs no handler, though a handler may
// redirect to one.
func (q request) link(e *endpoint) {
	for _, handler := range e.handlers {
		q.infer(handler.ref(), index.Enclosed, index.ByRoute)
	}
	for _, closure := range e.closures {
		q.infer(closure.owner().ref(), index.Enclosed, index.ByRoute)
	}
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
	if q.isAbsolute() {
		_, rest, _ := strings.Cut(url, "://")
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
		isOfTest := q.owner().isTest() && path == url // whose client takes any path to start at the root
		return "/" + path, isOfTest, q.sure && hasSegments && !strings.HasPrefix(path, ".")
	case path != url: // a test's server has a new address each time
		return path, q.owner().isTest(), true
	}
	return path, true, !strings.HasPrefix(path, "//")
}

func (q request) isAbsolute() bool {
	before, _, hasScheme := strings.Cut(q.url, "://")
	return hasScheme && !strings.ContainsAny(before, "/?")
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
	if known, ok := t.owned[q.owner()]; ok {
		return known, false
	}
	for i := range q.Symbols {
		if s := (symbol{q.file, i}); s == q.owner() || s.facts().Flags&index.TestCase == 0 || i == 0 {
			endpoints = append(endpoints, t.local[s]...)
		}
	}
	t.owned[q.owner()] = endpoints
	return endpoints, false
}

// named returns the endpoints of a name: those that have it, or else those whose names end in it, or
// else those with the same words, as a namespace may stand after a name's first word. Last come those with more
// namespaces between its own, as one may replace another.
func (t *table) named(q request) (found []*endpoint) {
	name, _, _ := strings.Cut(strings.ReplaceAll(q.url, ".", ":"), urlpath.Hole)
	name, _, _ = strings.Cut(name, "?")
	if strings.Index(name, "#") > 0 && t.byAction[strings.ToLower(q.url)] != nil {
		return slices.Clone(t.byAction[strings.ToLower(q.url)])
	}
	name, _, _ = strings.Cut(name, "#")
	own, isAll := t.own(q)
	if !isAll {
		own = slices.Concat(own, t.byName[lastPart(name)])
	}
	words := func(name string) []string { return slices.Sorted(strings.SplitSeq(fold(name), "-")) }
	for _, fits := range []func(own string) bool{
		func(own string) bool { return fold(own) == fold(name) },
		func(own string) bool { return strings.HasSuffix(":"+own, ":"+strings.TrimPrefix(name, ":")) },
		func(own string) bool { return strings.Contains(own, ":") && slices.Equal(words(own), words(name)) },
		func(own string) bool { return isAmongParts(name, own) },
	} {
		for _, e := range own {
			if q.allows(e) && fits(e.name) {
				found = append(found, e)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// isAmongParts reports whether a name has a namespace, and all of its parts stand in another in their order.
func isAmongParts(name, other string) bool {
	parts := strings.Split(name, ":")
	for part := range strings.SplitSeq(other, ":") {
		if len(parts) > 0 && parts[0] == part {
			parts = parts[1:]
		}
	}
	return len(parts) == 0 && strings.Contains(name, ":")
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
