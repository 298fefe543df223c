package verdict

// This file finds the requests for an endpoint that is gone, by its URL or by its name.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/routes"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

func (j *judge) addLostRoutes() {
	before := j.change.Before
	if j.change.Past == nil {
		return
	}
	for _, seed := range j.change.Symbols {
		if id, existed := seed.Before.Get(); existed && seed.Kind == change.Rerouted {
			j.addRequests(id)
		}
	}
	for key := range before.Space(index.RouteNames) {
		if _, isKept := j.g.Lookup(before.Ref(key)); !isKept {
			j.addReversals(before.Ref(key).Name, j.providerOf(key))
		}
	}
}

// providerOf returns the file that provided a key before the change.
func (j *judge) providerOf(key index.ID) (ref index.Ref) {
	if providers := keys.Providers(j.change.Before, key); len(providers) > 0 {
		return index.Ref{Path: j.change.Before.Ref(providers[0]).Path}
	}
	return ref
}

// addRequests adds the lines that requested a lost endpoint, are as they were, and fit no other.
func (j *judge) addRequests(key index.ID) {
	before := j.change.Before
	endpoint := before.Ref(key)
	finding := Finding{Why: "no route is " + endpoint.Name, Because: j.providerOf(key), IsBroken: !j.mayHaveMoved(endpoint.Name)}
	for _, edge := range before.Users(key) {
		f := j.file(before.Ref(edge.Other).Path)
		old, err := j.change.Past.Read(before.Ref(edge.Other).Path)
		user, isThere := j.g.Lookup(before.Ref(edge.Other))
		if edge.Kinds&index.Require == 0 || f == nil || err != nil || !isThere {
			continue
		}
		for use := range before.Places(edge.Other) {
			if use.To == endpoint && use.Kind&index.Require != 0 {
				j.addRequest(f, user, old.Line(use.Line), use.Col, finding)
			}
		}
	}
	for _, at := range j.keys.Outside(before, endpoint) {
		f := j.file(at.Path)
		if f == nil {
			continue
		}
		offset := f.offsetOf(at.Line, at.Col)
		url, _, _ := strings.Cut(strings.ReplaceAll(f.Content[offset:min(offset+200, len(f.Content))], "'", `"`), `"`)
		if strings.HasPrefix(url, "/") && len(routes.Named(j.g, url)) == 0 {
			j.add(f, spanOf(offset, url), finding)
		}
	}
}

func (j *judge) addRequest(f *file, user index.ID, oldLine string, col int, finding Finding) {
	decl := j.g.Symbol(user).Decls[0]
	for line := max(decl.StartLine, 1); line <= decl.EndLine; line++ {
		isJoined := slices.ContainsFunc(f.facts.Uses, func(use index.Use) bool {
			return use.Line == line && use.To.Space == index.Routes && use.Kind&index.Indirect == 0
		})
		if f.Line(line) == oldLine && !isJoined {
			j.add(f, spanOf(f.offsetOf(line, col), ""), finding)
		}
	}
}

// mayHaveMoved reports whether the change has written an endpoint's last word again, where it may not have been
// understood.
func (j *judge) mayHaveMoved(endpoint string) bool {
	last := ""
	for segment := range strings.SplitSeq(endpoint, "/") {
		if segment != "" && !strings.ContainsAny(segment, "{ ") {
			last = segment
		}
	}
	for key := range j.g.Space(index.Routes) {
		route := j.g.Ref(key)
		if _, isOld := j.change.Before.Lookup(route); isOld || len(keys.Provided(j.g, handlerOf(j.g, key), index.Unmatched)) > 0 {
			continue
		}
		if _, url, _ := strings.Cut(route.Name, " "); strings.Contains(url, "/"+last) && !strings.HasSuffix(endpoint, url) {
			return false // it is understood, and has another path
		}
	}
	return last == "" || j.isWrittenAnew(last, nil)
}

func handlerOf(g *index.Graph, key index.ID) index.ID { return append(keys.Providers(g, key), key)[0] }

// isWrittenAnew reports whether a line that the change has added to code outside tests holds a text,
// and passes a test if one is given.
func (j *judge) isWrittenAnew(text string, test func(line string) bool) bool {
	for _, changed := range j.change.Files {
		f := j.file(changed.Path)
		if f == nil || f.facts == nil || f.facts.Symbols[0].Flags&index.TestCode != 0 {
			continue
		}
		for line := range strings.Lines(f.Content) {
			if strings.Contains(line, text) && !f.oldLines[strings.TrimSpace(line)] && (test == nil || test(line)) {
				return true
			}
		}
	}
	return false
}

var (
	naming    = lazy.Regexp(`\b(?:name|as|basename|endpoint)\s*(?:=>?|:|\()`)
	reversing = lazy.Regexp(`(?i)(?:url\w*|reverse\w*|redirect\w*|route\w*|path|view_?name)["']?[ (=:]*["']\z`)
)

var namedRoute = lazy.Regexp(`(?:@|#\[)Route\((?:"[^"]*"|'[^']*'|[^"'()])*?\bname\s*[=:]\s*["']([\w.:-]+)["']`)

// routeNamesIn yields the names that annotations give routes.
func routeNamesIn(text string) template.Words {
	if !strings.Contains(text, "Route(") {
		text = ""
	}
	return matchesIn(text, namedRoute())
}

// addUnreadReversals is like [judge.addReversals], for a name that a file has lost and no graph has.
func (j *judge) addUnreadReversals(name, provider string) {
	_, isKept := j.g.Lookup(index.RouteNames.Ref(name))
	isKeyed := slices.ContainsFunc(j.sightings(words.Set{lastWord(name): true}), func(s sighting) bool {
		return s.facts == nil && strings.Contains(s.path, "rout") && strings.TrimSpace(s.lineAt(s.offset)) == name+":"
	})
	if !isKept && !isKeyed {
		j.addReversals(name, index.Ref{Path: provider})
	}
}

// addReversals adds the strings that give a lost name of a route, and the helpers that are named for it.
func (j *judge) addReversals(name string, provider index.Ref) {
	own := name[strings.LastIndexAny(name, ":")+1:]
	if j.isWrittenAnew(own, func(line string) bool { return naming().MatchString(line) && wholeIn(line, own) }) {
		return // it is given in a way that was not understood
	}
	finding := Finding{Why: "no route is named " + name, Because: provider, IsBroken: true}
	helper := strings.NewReplacer(":", "_", "-", "_").Replace(name)
	wanted := words.Set{}
	last := lastWord(name)
	wanted[last] = true
	if l := j.view.Snapshot.Languages.OfSource(finding.Because.Path); l != nil && l.Checks().Calls.BareCalls {
		wanted = words.Set{helper + "_path": true, helper + "_url": true}
	}
	for _, s := range j.sightings(wanted) {
		if s.word != last {
			if !s.provides() && len(symbolid.NamesOf(j.view)[s.word]) == 0 {
				j.add(s.file, spanOf(s.offset, s.word), finding)
			}
			continue
		}
		end := s.offset + len(last)
		start := max(end-len(name), 1)
		spelled := strings.ReplaceAll(s.Content[start:end], ".", ":")
		isQuoted := strings.ContainsAny(s.Content[start-1:start], `"'`) && lang.HasAnyPrefix(s.after(), `"`, "'")
		if !isQuoted || spelled != strings.ReplaceAll(name, ".", ":") || s.facts == nil && !template.Is(s.path) {
			continue
		}
		if reversing().MatchString(s.Content[max(start-40, 0):start]) {
			j.add(s.file, spanOf(start, name), finding)
		} else if isInString(s.facts, s.offset) && strings.ContainsAny(name, "-:.") {
			j.add(s.file, spanOf(start, name), Finding{Why: finding.Why, Because: finding.Because})
		}
	}
}

func wholeIn(line, name string) bool {
	return lang.HoldsAny(line, `"`+name+`"`, "'"+name+"'", ":"+name+"\n", ":"+name+",", ":"+name+" ")
}

func isInString(facts *index.File, offset int) bool {
	if facts == nil {
		return false
	}
	_, ok := syntax.SpanAt(facts.Strings, offset)
	return ok
}
