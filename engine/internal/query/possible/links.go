package possible

// This file finds the links and forms of templates that may request a route.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

var (
	linkAttribute = lang.Pattern(`(?i)\b(href|src|action|formaction|hx-(?:get|post|put|patch|delete))\s*=\s*(?:"([^"]*)"|'([^']*)')`)
	linkWrapper   = lang.Pattern(`^@\{|^~|\([^/]*\)\}$`) // as in @{/items/{id}(id=1)} and ~/items
	expression    = lang.Pattern(`\{\{.*?\}\}|\{%.*?%\}|<[%?].*?[%?]>|(?:__)?\$\{.*?\}(?:__)?`)
)

// A link is the value of an attribute that holds a URL.
type link struct {
	site   Site
	method string // "" if it may be any
	path   string // with a hole for each expression
	code   string // those expressions
}

// addLinks adds, to each target that is an endpoint, the links that fit its path or name its handler.
func (s *search) addLinks() error {
	endpoints := slices.DeleteFunc(slices.Clone(s.targets), func(t *target) bool { return t.kind != index.KindOutside })
	if len(endpoints) == 0 {
		return nil
	}
	links, err := s.links()
	for _, t := range endpoints {
		g, id := t.g, t.id
		handlers := words.Set{}
		for _, route := range routes.Providing(g, []index.ID{id}) {
			if !route.Inline {
				handlers[g.Ref(route.Handler).Member()] = true
			}
		}
		p, _ := s.join(t, poolKey{spelling: t.spelling, source: g.Ref(id)})
		isFor := routes.IsRequested(g, id)
		for _, l := range links {
			if isFor(l.method, l.path) || l.names(handlers) {
				s.add(p, l.site)
			}
		}
	}
	return err
}

// names reports whether a link is computed from any of some names, as url_for("index") is.
func (l link) names(names words.Set) bool {
	if strings.HasPrefix(l.path, urlpath.Hole) {
		for range names.In(l.code) {
			return true
		}
	}
	return false
}

// links returns those of all the project's templates.
func (s *search) links() (links []link, err error) {
	for _, e := range s.view.Snapshot.Entries {
		if e.Words == "" || s.reasonIn(e.Path) != Template {
			continue
		}
		text, err := s.read(e)
		if err != nil {
			return nil, err
		}
		for _, at := range linkAttribute().FindAllStringSubmatchIndex(text.Content, -1) {
			start, end := max(at[4], at[6]), max(at[5], at[7])
			line, col := text.Position(start)
			l := readLink(strings.ToUpper(text.Content[at[2]:at[3]]), text.Content[start:end])
			l.site = Site{Path: e.Path, Line: line, Col: col, Why: Template, Chance: reasons[Request].chance}
			links = append(links, l)
		}
	}
	return links, nil
}

func readLink(attribute, value string) (l link) {
	if !strings.HasSuffix(attribute, "ACTION") { // a form states its method elsewhere
		_, method, _ := strings.Cut(attribute, "HX-")
		l.method = cmp.Or(method, "GET")
	}
	l.code = strings.Join(expression().FindAllString(value, -1), " ")
	l.path = linkWrapper().ReplaceAllString(expression().ReplaceAllString(value, urlpath.Hole), "")
	if strings.Count(l.path, "}") > strings.Count(l.path, "{") {
		l.path = strings.TrimSuffix(l.path, "}")
	}
	return l
}
