package report

// This file draws an impact as a page.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/page"
	"ripple/index"
)

// The columns of the page.
const (
	changeColumn = iota
	directColumn
	farColumn    = directColumn + 2 // and all that is further
	testColumn   = farColumn + 1
	helperColumn = testColumn + 1
	calleeColumn = helperColumn + 1 // last, as they cannot break
)

// HTML draws the report of a change, with its tests, as a page. It names no path of the machine that made it.
func (r *Impact) HTML(v *indexed.View, c *change.Set) (string, error) {
	p := page.New(v, r.pageTitle(c), r.summary(), r.Coverage, r.Notes)
	p.Columns = []string{
		"The change", "Direct", "2 steps", "3 or more steps", "Tests to run", "Other test code", "The change calls",
	}
	if line := r.openEnds(); line != "" {
		p.Notes = append(slices.Clip(p.Notes), line)
	}
	if rest := r.otherPossible(); rest != "" {
		p.Notes = append(slices.Clip(p.Notes), "Possible uses that are not drawn: "+rest+". A --limit draws them.")
	}
	if err := r.drawChange(v, c, p); err != nil {
		return "", err
	}
	changedTests := r.drawTests(p)
	if r.hasVerdict() {
		p.Panels = append(p.Panels, verdictPanel(r.Verdict))
	}
	p.Panels = append(p.Panels, testsPanel(r.Tests, changedTests))
	r.drawEntries(p)
	r.linkTests(p)
	r.drawPossible(p)
	return p.HTML()
}

func (r *Impact) pageTitle(c *change.Set) string {
	var names []string
	for _, id := range r.Symbols {
		names = append(names, tellingName(id))
	}
	if len(names) == 0 {
		for _, file := range c.Files {
			names = append(names, file.Path)
		}
	}
	switch {
	case r.Base == "":
		return "Impact of " + cmp.Or(prose.Some(names, 3), "what is not indexed yet")
	case len(names) == 0:
		return "No changes since " + r.Base
	}
	return "Impact of " + prose.Some(names, 3) + ", since " + r.Base
}

// drawChange adds the changed symbols, each with its diff.
func (r *Impact) drawChange(v *indexed.View, c *change.Set, p *page.Page) error {
	for _, id := range r.Symbols {
		p.Node(id, changeColumn).Change = r.Changes[id]
	}
	reader := indexed.Reader{View: v}
	oldFiles := map[string]*indexed.Code{}
	for _, symbol := range c.Symbols {
		id, file := symbol.Ref.String(), symbol.Ref.Path
		if symbol.Ref.IsOutside() || !p.Has(id) || v.Snapshot.Credential(file) {
			continue
		}
		var old, now excerpt.Excerpt
		if text, before, ok := c.Former(symbol); ok {
			if oldFiles[file] == nil {
				oldFiles[file] = indexed.Mask(v.Snapshot, file, text)
			}
			old = excerpt.Own(c.Before, before, oldFiles[file])
		} else if symbol.Kind != change.Added {
			continue
		}
		if present, exists := symbol.ID.Get(); exists {
			code, ok := reader.Code(file)
			if !ok {
				continue
			}
			now = excerpt.Own(v.Graph, present, code)
		}
		diff, _ := excerpt.Diff(old, now)
		p.Node(id, changeColumn).SetDiff(diff)
	}
	return reader.Err
}

// drawTests adds the tests to run, the likeliest first. It counts those that stay with the change instead.
func (r *Impact) drawTests(p *page.Page) (changed int) {
	for _, test := range r.Tests.Cases {
		n := p.Node(test.ID, testColumn)
		if n.Column == changeColumn {
			changed++
			continue
		}
		n.Test, n.Unsure, n.Label = true, !test.Certain, "test"+test.way()
	}
	return changed
}

func (r *Impact) drawEntries(p *page.Page) {
	for _, e := range r.Impacted {
		n := p.Node(e.ID, e.column())
		n.Broken = e.Broken
		if n.Column != changeColumn {
			n.Label, n.Test = e.caption(), e.Test
		}
	}
	for _, e := range r.eachLink() {
		p.Node(e.Via, min(changeColumn+e.Depth-1, farColumn)) // the limit may have left it out
		remark := e.Use
		if e.Through != "" {
			remark += " through " + shortName(e.Through)
		}
		n := p.Node(e.ID, e.column())
		n.Links = append(n.Links, p.Link(e.Via, page.Weigh(e.Origin, e.Foreign), remark, e.Sites, e.SitesTotal))
	}
}

// linkTests ties each test that is not among the impacted to the nearest symbol on its way that the page has.
func (r *Impact) linkTests(p *page.Page) {
	for _, test := range r.Tests.Cases {
		n := p.Node(test.ID, testColumn)
		next := slices.IndexFunc(test.Path, func(id string) bool { return id != test.ID && p.Has(id) })
		if n.Column == testColumn && len(n.Links) == 0 && next >= 0 {
			evidence := page.Weigh("from how the test is run", !test.Certain)
			n.Links = append(n.Links, p.Link(test.Path[next], evidence, test.Guess, nil, 0))
		}
	}
}

// drawPossible links each possible user to the changed symbol whose name its line spells.
func (r *Impact) drawPossible(p *page.Page) {
	for _, user := range r.Possible {
		spelled := slices.IndexFunc(r.Symbols, func(id string) bool {
			return strings.Contains(user.Text, index.Ref{Name: shortName(id)}.Member())
		})
		link := p.Link(r.Symbols[max(spelled, 0)], page.Weigh("", true), user.Why, user.Sites, user.SitesTotal)
		n := p.Node(user.ID, directColumn)
		n.Label = cmp.Or(n.Label, "possible user, by the name alone")
		n.Links = append(n.Links, link)
	}
}

// column returns that of an entry which is no test to run.
func (e Entry) column() int {
	switch {
	case e.Test:
		return helperColumn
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

func verdictPanel(v *Verdict) page.Panel {
	panel := page.Panel{Title: v.counts() + ".", IsAlarm: v.BrokenTotal > 0}
	for _, f := range v.Broken {
		panel.Rows = append(panel.Rows, page.Row{Text: f.line(""), Node: f.ID})
	}
	for _, f := range v.Suspect {
		panel.Rows = append(panel.Rows, page.Row{Text: f.line("suspect: "), Node: f.ID})
	}
	return panel
}

func testsPanel(t *Tests, changed int) page.Panel {
	panel := page.Panel{Title: "Tests to run: " + t.counts()}
	if changed > 0 {
		panel.Title += fmt.Sprintf(" (%d in the column of the change)", changed)
	}
	if t.WholeSuite {
		panel.Warning = suiteAdvice
	}
	for _, run := range t.runs() {
		panel.Rows = append(panel.Rows, page.Row{Text: run.heading + ":", Command: strings.Join(run.commands, "\n")})
	}
	if t.NoCommand > 0 {
		panel.Rows = append(panel.Rows, page.Row{Text: "No command for " + prose.Count(t.NoCommand, "test") + "."})
	}
	if line := t.recordLine(); line != "" {
		panel.Rows = append(panel.Rows, page.Row{Text: line})
	}
	return panel
}
