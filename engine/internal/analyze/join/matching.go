package join

// This file finds the endpoints that a path is for, as their framework would.

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/wiring"
)

// A matched is what a path leads to.
type matched struct {
	found  []*endpoint // those that fit it best
	passed []*endpoint // those that run first, and may pass it on

	isExact   bool
	isNear    bool // a hole only has to complete a word of theirs, as in "/v" + version
	isRefused bool // it has their shape, but breaks a rule of their parameters
	isRough   bool // it fits only their ends
}

// A fitting is an endpoint that a URL fits.
type fitting struct {
	*endpoint
	urlpath.Fit
}

// candidates returns the endpoints that a request for a path of some segments could match.
func (t *table) candidates(q request, segments []string) []*endpoint {
	own, isAll := t.own(q)
	var candidates []*endpoint
	path := strings.ToLower(strings.Join(segments, "/"))
	hasHole := strings.Contains(path, urlpath.Hole)
	for _, group := range t.groupsOf(q.owner(), own, isAll) {
		e := group[0]
		if hasHole || strings.Contains(path, e.key) || len(q.apps) > 0 && strings.Contains(path, e.ownKey) {
			candidates = append(candidates, group...)
		}
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(append([]string{""}, segments...)))) {
		if word, _, _ := strings.Cut(key, urlpath.Hole); !isAll && (word != "" || key == "") {
			candidates = append(candidates, t.byKey[strings.ToLower(word)]...)
		}
	}
	return candidates
}

// groupsOf returns a test's own endpoints, with those of the same keys together.
func (t *table) groupsOf(test symbol, own []*endpoint, isAll bool) [][]*endpoint {
	groups, isKnown := t.groups[ownership{test, isAll}]
	if isKnown {
		return groups
	}
	places := map[[2]string]int{}
	for _, e := range own {
		keys := [2]string{e.key, e.ownKey}
		if _, ok := places[keys]; !ok {
			places[keys] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[keys]] = append(groups[places[keys]], e)
	}
	t.groups[ownership{test, isAll}] = groups
	return groups
}

// An ownership stands for one result of [table.own].
type ownership struct {
	test  symbol
	isAll bool
}

// matching returns the endpoints that a path is for. known says that nothing could come before it.
func (t *table) matching(q request, path string, known bool) (m matched) {
	url := urlpath.ParseURL(path)
	stem, hasFormat := url.LessFormat()
	candidates := t.candidates(q, slices.Concat(url.Segments, stem.Segments))
	var fits []fitting
	consider := func(e *endpoint, pattern urlpath.Pattern, url urlpath.URL) {
		if !q.allows(e) || e.query != "" && !strings.Contains(strings.ToLower(path), strings.ToLower(e.query)) {
			return
		}
		fit, ok := pattern.Match(url)
		if ok && (known || !fit.IsCatchAll() && pattern.Key() != "") &&
			(!fit.Recased || e.matching&wiring.AnyCase != 0) {
			// What a test asks for is most likely served, and here is a route that ends as it does.
			fit.Guessed = fit.Guessed || fit.Skips && (!q.owner().isTest() || e.key == "")
			fits = append(fits, fitting{e, fit})
		}
	}
	for _, e := range candidates {
		for _, pattern := range q.patternsOf(e) {
			consider(e, pattern, url)
			if hasFormat && e.matching&wiring.Suffixed != 0 {
				consider(e, pattern, stem)
			}
		}
	}
	if len(fits) == 0 {
		// Its client may add a prefix, or its route be mounted in a way that was not followed.
		for e, tail := range tails(candidates, url) {
			consider(e, tail, url)
		}
		m.isRough = true
	}
	if len(fits) > 0 {
		m.choose(q, fits)
	}
	return m
}

// choose finds the best of the endpoints that fit.
func (m *matched) choose(q request, fits []fitting) {
	best := slices.MinFunc(fits, q.compare)
	for _, f := range fits {
		if q.compare(f, best) == 0 {
			m.found = append(m.found, f.endpoint)
		}
	}
	m.found = slices.Compact(m.found)
	m.isNear = best.Guessed && !best.IsBlind && !best.Skips && !m.isRough
	m.isRefused = best.Refused && !best.Guessed && !m.isRough
	m.isExact = !best.Refused && !best.Guessed && !m.isRough
	const maxOrdered = 64 // more are the routes of many tests' applications, taken for one
	if m.isExact && q.method != "" && len(fits) <= maxOrdered {
		m.putInOrder(fits)
	}
}

// patternsOf returns the paths that an endpoint has for a request.
func (q request) patternsOf(e *endpoint) (patterns []urlpath.Pattern) {
	for _, app := range q.apps {
		if pattern := e.in(app); pattern != nil {
			patterns = append(patterns, *pattern)
		}
	}
	if len(q.apps) == 0 {
		patterns = append(patterns, e.pattern)
	}
	if e.bare != nil && q.owner().isTest() {
		patterns = append(patterns, *e.bare)
	}
	return patterns
}

// compare puts the more specific of two first. A route for the very query or method comes before one for any.
func (q request) compare(a, b fitting) int {
	byMethod := 0
	if q.method != "" && (a.method == "") != (b.method == "") {
		byMethod = len(b.method) - len(a.method)
	}
	return cmp.Or(a.Compare(b.Fit), len(b.query)-len(a.query), byMethod)
}

// putInOrder lets an endpoint that surely fits take the place of those that are registered after it.
func (m *matched) putInOrder(fits []fitting) {
	for _, f := range fits {
		isStrict := f.matching&wiring.AnyCase == 0 // the frameworks that ignore capitals also ignore a final slash
		isFirm := !f.Guessed && !f.Refused && !f.IsLoose && !f.isPartial && (!f.Reslashed || !isStrict)
		isFirstCome := f.matching&wiring.InOrder != 0 && f.matching&wiring.Choosy == 0
		if !isFirstCome || !isFirm || !slices.ContainsFunc(m.found, f.precedes) {
			continue
		}
		if f.mayPassOn() {
			m.found = slices.DeleteFunc(m.found, func(e *endpoint) bool { return e == f.endpoint })
			m.passed = append(m.passed, f.endpoint)
			continue
		}
		m.found = slices.DeleteFunc(m.found, func(e *endpoint) bool { return e == f.endpoint || f.precedes(e) })
		m.found = append(m.found, f.endpoint)
	}
	m.passed = slices.DeleteFunc(m.passed, func(e *endpoint) bool { return !slices.ContainsFunc(m.found, e.precedes) })
}

// precedes reports whether one endpoint is known to be registered before another.
func (e *endpoint) precedes(other *endpoint) bool {
	for i := 1; i <= min(len(e.within), len(other.within)); i++ {
		a, b := e.within[len(e.within)-i], other.within[len(other.within)-i]
		if a.owner() != b.owner() && (a.router.class.file == nil || a.file != b.file) || i == 1 &&
			a.router != b.router {
			return false
		}
		if a.turn != b.turn {
			return a.turn < b.turn
		}
	}
	return false
}

// mayPassOn reports whether a handler may leave a request to the next route that fits.
func (e *endpoint) mayPassOn() bool {
	takesNext := func(s symbol) bool {
		return !s.facts().Kind.Callable() || strings.Contains(strings.ToLower(s.facts().Signature), wiring.Next)
	}
	return e.matching&wiring.Onward != 0 &&
		(len(e.closures) > 0 || len(e.handlers) == 0 || slices.ContainsFunc(e.handlers, takesNext))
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
