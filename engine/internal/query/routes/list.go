package routes

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/urlpath"
	"ripple/index"
)

// List is a project's routes, in the form of its JSON.
type List struct {
	Total    int               `json:"total"`
	Routes   []Entry           `json:"routes"`
	Coverage coverage.Coverage `json:"coverage"`
	Root     string            `json:"root"`

	text string // that each name holds
}

// An Entry is one route, with the numbers of the symbols that request it.
type Entry struct {
	Route    string `json:"route"`
	Handler  string `json:"handler"`
	Site     string `json:"site"`
	Inline   bool   `json:"inline,omitempty"`  // the handler is a closure inside that symbol
	Partial  bool   `json:"partial,omitempty"` // some of its path is not known, and is shown as "…"
	Clients  int    `json:"clients"`
	Tests    int    `json:"tests"`
	Possible int    `json:"possible"`
}

// NewList lists up to limit routes of those whose name holds a text.
func NewList(v *indexed.View, text string, limit int) *List {
	g := v.Graph
	all := slices.DeleteFunc(All(g), func(r Route) bool {
		return !strings.Contains(strings.ToLower(g.Ref(r.ID).Name), strings.ToLower(text))
	})
	list := &List{Total: len(all), Routes: []Entry{}, Coverage: coverage.Of(v), Root: v.Snapshot.Root(), text: text}
	for _, r := range all[:min(len(all), limit)] {
		list.Routes = append(list.Routes, Describe(g, r))
	}
	return list
}

// Describe returns the entry of a route.
func Describe(g *index.Graph, r Route) Entry {
	handler := g.Ref(r.Handler)
	e := Entry{
		Route:   g.Ref(r.ID).Name,
		Handler: handler.String(),
		Site:    fmt.Sprintf("%s:%d", handler.Path, r.Line),
		Inline:  r.Inline,
		Partial: strings.Contains(g.Ref(r.ID).Name, urlpath.Unknown),
	}
	for _, edge := range g.Users(r.ID) {
		isOurs := edge.Other == r.Handler || slices.ContainsFunc(g.Uses(edge.Other), func(e index.Edge) bool {
			return e.Other == r.Handler
		})
		switch {
		case edge.Kinds&index.Require == 0 && edge.Kinds&index.MayRequire != 0:
			e.Possible++
		case edge.Kinds&index.Require == 0 || !isOurs: // another application has the same route
		case g.Is(edge.Other, index.TestCode):
			e.Tests++
		default:
			e.Clients++
		}
	}
	return e
}

// String spells a route and its handler.
func (e Entry) String() string {
	if e.Inline {
		return prose.Printable(e.Route + " → a closure at " + e.Site)
	}
	return prose.Printable(e.Route + " → " + e.Handler)
}

// hasNoPath reports whether nothing is known of a route's path.
func (e Entry) hasNoPath() bool {
	_, path := split(e.Route)
	return e.Partial && strings.Trim(path, "/"+urlpath.Unknown) == ""
}

// rows parts the routes into those that get a line each, and those that share one: the routes with no
// path, if they are many and were not asked for.
func (l *List) rows() (single, folded []Entry) {
	const few = 3
	for _, e := range l.Routes {
		if e.hasNoPath() {
			folded = append(folded, e)
		} else {
			single = append(single, e)
		}
	}
	if len(folded) <= few || strings.Contains(l.text, urlpath.Unknown) {
		return l.Routes, nil
	}
	return single, folded
}

// Text writes a route a line.
func (l *List) Text() string {
	var b strings.Builder
	title := prose.Count(l.Total, "route")
	if l.text != "" {
		title += fmt.Sprintf(" with %q", l.text)
	}
	if len(l.Routes) < l.Total {
		title += fmt.Sprintf(", showing the first %d (raise the limit, or give a part of a path),", len(l.Routes))
	}
	b.WriteString(title + " in " + prose.Printable(l.Root) + "\n" + l.Coverage.String())
	if len(l.Routes) > 0 {
		b.WriteString("\n")
	}
	single, folded := l.rows()
	for _, e := range single {
		counts := prose.Count(e.Clients, "client") + ", " + prose.Count(e.Tests, "test")
		if e.Possible > 0 {
			counts += fmt.Sprintf(", %d possible", e.Possible)
		}
		b.WriteString(e.String() + " (" + counts + ")\n")
	}
	if len(folded) > 0 {
		b.WriteString(prose.Fold(sumUp(folded)) + "\n")
	}
	return b.String()
}

// sumUp counts some routes with no path, and says where they are.
func sumUp(entries []Entry) string {
	var files []string
	for _, e := range entries {
		files = append(files, e.Site[:strings.LastIndexByte(e.Site, ':')])
	}
	slices.Sort(files)
	return fmt.Sprintf("%s whose path is not known, in %s: `ripple routes /%s` lists them.",
		prose.Count(len(entries), "route"), prose.Some(slices.Compact(files), 2), urlpath.Unknown)
}
