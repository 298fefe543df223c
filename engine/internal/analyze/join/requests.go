package join

// This file spells the URLs of each request, and follows one that a wrapper sends to the calls that give its URL.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/wiring"
)

// A request is one whose URL is spelled as far as it can be.
type request struct {
	site
	method string // empty if it is not known
	url    string
	apps   []*router

	isName    bool // the URL is the name of a route
	isWritten bool // some of it is written where it is sent
	sure      bool // see wiring.Request
	follows   bool // likewise
}

// A draft is a request with all the values that its URL and its method may have.
type draft struct {
	request
	urls, methods []wiring.Text
	bases         []wiring.Text // that its client puts before the URL
	usual         string        // see wiring.Request
}

// A declaredRequest is a method of a client that is declared as a controller's is.
type declaredRequest struct {
	site
	wiring.Request
}

func (r *registry) declareRequest(method, class symbol, methods, paths []string) {
	prefixes := r.prefixesOf(r.routerOf(class.node()))
	for _, path := range new(endpoint).under(prefixes, paths[0]) {
		q := wiring.Request{Client: []wiring.Node{class.node()}, URL: wiring.Text{{Literal: path}}, Sure: true}
		if len(methods) > 0 {
			q.Method = wiring.Text{{Literal: methods[0]}}
		}
		r.declared = append(r.declared, declaredRequest{method.declaration(), q})
	}
}

// addRequests adds the uses of all requests. A call of a wrapper counts as what that makes of it,
// though it may look like a request itself.
func (t *table) addRequests() {
	requests := t.declared
	for _, f := range t.files {
		for _, r := range f.wiring.Requests {
			if at := (site{f, r.Site}); !t.accepted[at] {
				requests = append(requests, declaredRequest{at, r})
			}
		}
	}
	wrapped := map[site]bool{}
	drafts := make([][]draft, len(requests))
	for i, r := range requests {
		visits := map[site]int{r.site: maxVisits}
		drafts[i] = t.relay(t.newDraft(r.site, r.Request), visits)
		for call := range visits {
			wrapped[call] = wrapped[call] || call != r.site && drafts[i][0].sure
		}
	}
	for i, r := range requests {
		for _, d := range drafts[i] {
			if !wrapped[r.site] {
				t.sendAll(d)
			}
		}
	}
}

func (t *table) newDraft(at site, r wiring.Request) draft {
	d := draft{request: request{site: at, sure: r.Sure, follows: r.Follows, isWritten: r.URL.HasPath()}, usual: r.Usual}
	apps := slices.Clone(r.App)
	for _, node := range r.Client {
		for _, s := range t.trace(node) {
			if client, ok := t.clients[s.node]; ok {
				d.bases = union(d.bases, t.urls([]wiring.Text{client.Base}, anyCall))
				apps = append(apps, client.App...)
				d.sure = true
			}
		}
	}
	for _, node := range apps {
		if routers, areMade := t.routersAt(node); areMade {
			d.apps = append(d.apps, routers...)
			d.sure = true
		}
	}
	d.urls, d.methods = t.urls([]wiring.Text{r.URL}, nil), t.urls([]wiring.Text{r.Method}, nil)
	if len(r.Table) > 0 && len(d.urls) == 1 && written(d.urls[0]) == hole && t.wrapperOf(d) == 0 {
		d.urls = t.urls(r.Table, anyCall)
	}
	return d
}

// maxVisits bounds the ways in which one call is taken to reach one request.
const maxVisits = 3

// relay returns a request as it is, or else as each call makes it that gives it its URL.
func (t *table) relay(d draft, visits map[site]int) (drafts []draft) {
	const maxShapes = 12 // a function that makes more of one URL is not understood
	if len(d.urls) > maxShapes {
		return []draft{d}
	}
	wrapper := t.wrapperOf(d)
	for _, call := range t.supplies[wrapper] {
		if visits[call.site] == maxVisits {
			continue
		}
		visits[call.site]++
		in := &frame{function: wrapper, args: call.args}
		next := d
		next.site, next.urls, next.methods = call.site, t.urls(d.urls, in), t.urls(d.methods, in)
		method, isGiven := given(call.args, wiring.Part{Name: "method"})
		switch isKnown := len(d.methods) > 1 || slices.Contains(wiring.Verbs, strings.ToUpper(written(d.methods[0]))); {
		case isGiven:
			next.methods = t.urls([]wiring.Text{method}, nil)
		case !isKnown && len(d.methods[0]) == 0 && len(call.args) == 1:
			next.methods = []wiring.Text{{{Literal: d.usual}}}
		}
		if len(d.apps) > 1 { // they are those of all its callers
			next.apps = nil
		}
		drafts = append(drafts, t.relay(next, visits)...)
	}
	if len(drafts) == 0 {
		return []draft{d}
	}
	return drafts
}

// wrapperOf returns the function whose calls say where a request goes, or zero. That is not one
// whose parameter only fills a parameter of the route.
func (t *table) wrapperOf(d draft) wiring.Node {
	for _, url := range d.urls {
		for i, part := range slices.Backward(url) {
			if part.Form != wiring.Parameter || len(t.supplies[part.Node]) == 0 {
				continue
			}
			before := written(url[:i])
			if !strings.HasSuffix(before, "/") || t.isGivenPath(part) || !t.fitsExactly(d, url) {
				return part.Node
			}
		}
	}
	return 0
}

// isGivenPath reports whether any call gives a parameter more than one segment, or a word that a route has.
func (t *table) isGivenPath(parameter wiring.Part) bool {
	return slices.ContainsFunc(t.supplies[parameter.Node], func(call supply) bool {
		text, _ := given(call.args, parameter)
		return text.HasPath() || len(text) == 1 && text[0].Literal != "" &&
			t.byKey[strings.ToLower(text[0].Literal)] != nil
	})
}

func (t *table) fitsExactly(d draft, url wiring.Text) bool {
	return slices.ContainsFunc(d.spell(url, d.methods[0]), func(q request) bool {
		path, known, ok := q.path()
		return q.isName || ok && t.matching(q, path, known).isExact
	})
}

// spell returns the request for one value of the URL and of the method, with each base.
func (d draft) spell(url, method wiring.Text) (requests []request) {
	q := d.request
	q.url, q.method = written(url), strings.ToUpper(written(method))
	q.isName = len(url) > 0 && url[0].Form == wiring.RouteName
	if !slices.Contains(wiring.Verbs, q.method) {
		q.method = ""
	}
	if q.isName || q.isAbsolute() || len(d.bases) == 0 {
		return []request{q}
	}
	for _, base := range d.bases {
		based := q
		if len(base) > 0 {
			based.url = strings.TrimSuffix(written(base), "/") + "/" + strings.TrimPrefix(q.url, "/")
		}
		requests = append(requests, based)
	}
	return requests
}

// sendAll adds the uses of each value of a request. Where one surely reaches a route, a value that
// fits none is taken for a branch that the program does not take, unless that is a test's own.
func (t *table) sendAll(d draft) {
	var outcomes []outcome
	for _, url := range d.urls {
		for _, method := range d.methods {
			for _, q := range d.spell(url, method) {
				outcomes = append(outcomes, t.resolve(q))
			}
		}
	}
	isServed := slices.ContainsFunc(outcomes, func(o outcome) bool { return len(o.reached) > 0 })
	mayGoElsewhere := slices.ContainsFunc(outcomes, func(o outcome) bool {
		_, known, _ := o.path()
		return !known && !o.isOpen && !d.owner().isTest()
	})
	for _, o := range outcomes {
		if (isServed || mayGoElsewhere && len(o.possible) == 0) && len(o.reached) == 0 {
			isVariant := len(o.possible) > 0 && !o.isRough && strings.Contains(o.url, urlpath.Hole)
			o.isOpen = o.isOpen && d.owner().isTest() && !isVariant
			if o.isRough && !o.isOpen {
				o.possible = nil
			}
		}
		t.send(o)
	}
}
