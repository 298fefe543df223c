package report

// This file reports the endpoints that a change reaches.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/routes"
)

func (b *builder) addRoutes() {
	reached := b.result.Routes()
	b.RoutesTotal = len(reached)
	for _, r := range reached[:min(len(reached), b.limit())] {
		b.Routes = append(b.Routes, routes.Describe(b.view.Graph, r))
	}
}

// endpoints lists the routes, each in some form. It returns "" if there are none.
func (r *Impact) endpoints(form func(string) string) string {
	const few = 3
	shown := r.Routes
	if r.isBrief() {
		shown = shown[:min(len(shown), few)]
	}
	var names []string
	for _, e := range shown {
		names = append(names, form(e.Route))
	}
	list := strings.Join(slices.Compact(names), ", ")
	if more := r.RoutesTotal - len(shown); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func (r *Impact) writeRoutes(b *strings.Builder) {
	if r.RoutesTotal > 0 {
		line := "Reaches " + prose.Count(r.RoutesTotal, "endpoint") + ": " + r.endpoints(prose.Printable)
		b.WriteString(prose.Fold(line) + "\n")
	}
}

func (r *Impact) commentOnRoutes(c *comment) {
	if r.RoutesTotal > 0 {
		c.line("\n**Reaches %s:** %s", prose.Count(r.RoutesTotal, "endpoint"), r.endpoints(prose.CodeSpan))
	}
}
