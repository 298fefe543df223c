package flow

// This file draws chains and trees as pages, with a column for each step.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/page"
)

// HTML draws the chains. A symbol stands in the furthest column that any of them gives it.
func (p *Path) HTML(v *indexed.View) (string, error) {
	drawn := page.New(v, p.Title(), "", p.Coverage, p.Notes)
	drawn.Ranked = true
	columns := map[string]int{}
	for _, hops := range p.Chains {
		for i, h := range hops {
			columns[h.To] = max(columns[h.To], i+1)
		}
	}
	if len(p.Chains) == 0 {
		drawn.Columns = []string{"Start", "Not reached"}
		drawn.Node(p.From, 0)
		drawn.Node(p.To, 1)
	} else {
		drawn.Chosen = p.Chains[0][len(p.Chains[0])-1].To // whose way back is the first chain
	}
	for _, hops := range p.Chains {
		drawn.Node(hops[0].From, 0)
		for _, h := range hops {
			draw(v, drawn, h, columns[h.To])
		}
	}
	return drawn.HTML()
}

// HTML draws the tree. A symbol stands in the column of its nearest call.
func (t *Tree) HTML(v *indexed.View) (string, error) {
	summary := fmt.Sprintf("%s, to depth %d.", prose.Count(t.Shown, "call"), t.Depth)
	drawn := page.New(v, "What "+prose.Printable(t.Symbol)+" calls", summary, t.Coverage, nil)
	drawn.Columns = []string{"Start"}
	label := func(n *page.Node, more int) {
		if more > 0 {
			n.Label = prose.Count(more, "further call") + " not shown"
		}
	}
	label(drawn.Node(t.Symbol, 0), t.More)
	for column, level := 1, t.Calls; len(level) > 0; column++ {
		var next []*Branch
		for _, branch := range level {
			drawn.Node(branch.From, 0) // if it is new, it is a member of what was asked about
			label(draw(v, drawn, branch.Hop, column), branch.More)
			next = append(next, branch.Calls...)
		}
		level = next
	}
	return drawn.HTML()
}

// draw adds a hop to a page, and returns the node at its end.
func draw(v *indexed.View, p *page.Page, h Hop, column int) *page.Node {
	if len(p.Columns) == 0 {
		p.Columns = []string{"Start"}
	}
	for len(p.Columns) <= column {
		p.Columns = append(p.Columns, fmt.Sprint("Step ", len(p.Columns)))
	}
	n := p.Node(h.To, column)
	if slices.ContainsFunc(n.Links, func(l page.Link) bool { return l.To == h.From }) {
		return n
	}
	places := []string{h.Site}
	for _, use := range NewWalker(v).Places(h.step) {
		places = append(places, fmt.Sprintf("%s:%d:%d", v.Graph.Ref(h.step.From).Path, use.Line, use.Col))
	}
	remark := strings.TrimPrefix(strings.Trim(remarkOnWay(v.Graph, h.step), " ()"), "possible: ")
	n.Links = append(n.Links, p.Link(h.From, page.Weigh(h.Origin, h.Possible), remark, places, len(places)))
	return n
}
