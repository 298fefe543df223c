package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/page"
	"ripple/index"
)

// The columns of the page.
const (
	changeColumn = iota
	directColumn
	farColumn    = directColumn + 2 // and all that is further
	testColumn   = farColumn + 1
	calleeColumn = testColumn + 1 // last, as they cannot break
)

// HTML draws the report as a page. It names no path of the machine that made it.
func (r *Impact) HTML(v *indexed.View) (string, error) {
	var names []string
	for _, id := range r.Symbols {
		names = append(names, shortName(id))
	}
	title := "Impact of " + cmp.Or(prose.Some(names, 3), "no change")
	if r.Base != "" {
		title += ", since " + r.Base
	}
	p := page.New(v, title, r.summary(), r.Coverage, r.Notes)
	p.Columns = []string{"The change", "Direct", "2 steps", "3 or more steps", "Tests", "The change calls"}
	for _, id := range r.Symbols {
		p.Node(id, changeColumn).Label = strings.TrimSuffix("changed: "+r.Changes[id], ": ")
	}
	for _, e := range r.Impacted {
		if n := p.Node(e.ID, e.column()); n.Column != changeColumn {
			n.Label = e.caption()
			n.Test = e.Test
			n.Broken = e.Broken
		}
	}
	for _, e := range r.eachLink() {
		p.Node(e.Via, min(changeColumn+e.Depth-1, farColumn)) // the limit may have left it out
		remark := e.Use
		if e.Through != "" {
			remark += " through " + shortName(e.Through)
		}
		n := p.Node(e.ID, e.column())
		n.Links = append(n.Links, p.Link(e.Via, e.grade(), remark, e.Sites, e.SitesTotal))
	}
	r.drawPossible(p)
	return p.HTML()
}

// drawPossible links each possible user to the changed symbol whose name its line spells.
func (r *Impact) drawPossible(p *page.Page) {
	for _, user := range r.Possible {
		spelled := slices.IndexFunc(r.Symbols, func(id string) bool {
			return strings.Contains(user.Text, index.Ref{Name: shortName(id)}.Member())
		})
		link := p.Link(r.Symbols[max(spelled, 0)], page.Possible, user.Why, user.Sites, user.SitesTotal)
		n := p.Node(user.ID, directColumn)
		n.Label = cmp.Or(n.Label, "possible user, by the name alone")
		n.Links = append(n.Links, link)
	}
}

func (e Entry) column() int {
	switch {
	case e.Test:
		return testColumn
	case e.Role == "callee":
		return calleeColumn
	}
	return min(changeColumn+e.Depth, farColumn)
}

func (e Entry) caption() string {
	caption := fmt.Sprintf("%s, %s away", e.label(), prose.Count(e.Depth, "step"))
	if e.Broken {
		caption += "; not updated for a signature that is changed or gone"
	}
	return caption
}

func (e Entry) grade() page.Grade {
	if e.Foreign {
		return page.Possible
	} else if e.Origin != "" {
		return page.Inferred
	}
	return page.Resolved
}
