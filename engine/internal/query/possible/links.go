package possible

// This file finds the links and forms of templates that may request a route.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// A link is one of a template, with its place.
type link struct {
	template.Link
	site Site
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
			if isFor(l.Method, l.Path) || l.names(handlers) {
				s.add(p, l.site)
			}
		}
	}
	return err
}

// names reports whether a link is computed from any of some names, as url_for("index") is.
func (l link) names(names words.Set) bool {
	if strings.HasPrefix(l.Path, urlpath.Hole) {
		for range names.In(l.Code) {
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
		for _, found := range template.Links(text.Content) {
			site := Site{Path: e.Path, Why: Template, Chance: reasons[Request].chance}
			site.Line, site.Col = text.Position(found.Offset)
			links = append(links, link{found, site})
		}
	}
	return links, nil
}
