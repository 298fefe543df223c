package report

// This file reports the uses that rest on a name alone.

import (
	"fmt"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/possible"
)

// A Possible is a symbol or a file that may use the change.
type Possible struct {
	ID         string   `json:"id"`
	Why        string   `json:"why"` // of its first site, which is the likeliest
	Sites      []string `json:"sites"`
	SitesTotal int      `json:"sites_total"`
	Text       string   `json:"text,omitempty"` // the line of its first site
}

// The bounds on each possible user in the default answer.
const (
	defaultPossibleSites = 2
	maxPossibleLine      = 100
)

func placeOf(site possible.Site) impact.Site {
	return impact.Site{Path: site.Path, Line: site.Line, Col: site.Col}
}

func (b *builder) addPossible() error {
	users, err := possible.Of(b.view, b.result.Change)
	b.PossibleTotal = len(users)
	onlyLikely := (b.isBrief() || b.options.OnlyLikely) && len(b.result.Change.Words) == 0
	for i, user := range users {
		b.PossibleSitesTotal += len(user.Sites)
		if !user.IsLikely() {
			b.UnlikelyTotal++
		}
		if i >= b.limit() || onlyLikely && !user.IsLikely() {
			continue
		}
		p := Possible{ID: user.Ref.String(), Why: user.Sites[0].Why.String(), SitesTotal: len(user.Sites)}
		p.Text = b.quotePossible(user.Sites[0], maxPossibleLine)
		sites := user.Sites
		if b.isBrief() {
			sites = sites[:min(len(sites), defaultPossibleSites)]
		}
		for _, site := range sites {
			p.Sites = append(p.Sites, b.place(placeOf(site)))
		}
		b.Possible = append(b.Possible, p)
	}
	if b.options.Sites {
		for _, site := range possible.InOrder(users) {
			text := b.quotePossible(site, maxLine)
			b.PossibleSites = append(b.PossibleSites, Site{b.place(placeOf(site)), site.Why.String(), text})
		}
	}
	return err
}

// quotePossible is like quote, for a line that nobody asked to see.
func (b *builder) quotePossible(site possible.Site, size int) string {
	if key, ok := b.view.KeyOnly(site.Path, site.Line, site.Col); ok {
		return prose.Clip(key, size)
	}
	return b.quote(placeOf(site), size)
}

func (r *Impact) writePossible(b *strings.Builder, paint palette) {
	if r.PossibleTotal == 0 {
		return
	}
	heading := prose.Count(r.PossibleSitesTotal, "possible use") + ", by the name alone"
	if r.options.Sites {
		fmt.Fprintf(b, "\n%s\n", paint(bold, heading+":"))
		for _, s := range r.PossibleSites {
			use := paint(dim, "("+s.Use+")")
			fmt.Fprintf(b, "%s: %s %s\n", r.paintSite(paint, s.Place), prose.Printable(s.Text), use)
		}
		return
	}
	if len(r.Possible) == 0 {
		fmt.Fprintf(b, "\n%s, and none is likely: --sites lists them.\n", heading)
		return
	}
	fmt.Fprintf(b, "\n%s\n", paint(bold, heading+":"))
	for _, p := range r.Possible {
		detail := paint(dim, prose.Printable(p.detail()))
		b.WriteString(prose.Fold(r.paintSite(paint, p.Sites[0])+" "+detail+": "+prose.Printable(p.Text)) + "\n")
	}
	if rest := r.otherPossible(); rest != "" {
		b.WriteString("and " + rest + ": --sites lists all.\n")
	}
}

// otherPossible counts the uses of the possible users that have no row. It returns "" if all have one.
func (r *Impact) otherPossible() string {
	users, uses := r.PossibleTotal-len(r.Possible), r.PossibleSitesTotal
	for _, p := range r.Possible {
		uses -= p.SitesTotal
	}
	text := fmt.Sprintf("%d more, by %s", uses, prose.Count(users, "user"))
	switch {
	case users == 0:
		return ""
	case r.UnlikelyTotal >= users:
		return text + ", none likely"
	case r.UnlikelyTotal > 0:
		return fmt.Sprintf("%s, of which %d unlikely", text, r.UnlikelyTotal)
	}
	return text
}

func (p Possible) detail() string {
	detail := "(" + p.Why + ")"
	if name := shortName(p.ID); name != p.ID {
		detail = "in " + name + " " + detail
	}
	if p.SitesTotal > 1 {
		detail = fmt.Sprintf("and %d more %s", p.SitesTotal-1, detail)
	}
	return detail
}

func (r *Impact) commentOnPossible(c *comment) {
	if r.PossibleTotal == 0 {
		return
	}
	heading := fmt.Sprintf("**Possible uses**, by the name alone: %d", r.PossibleSitesTotal)
	if len(r.Possible) == 0 {
		c.line("\n%s, and none is likely", heading)
		return
	}
	c.line("\n%s\n", heading)
	for _, p := range r.Possible {
		c.line("- %s %s %s", prose.CodeSpan(p.Sites[0]), escape(p.detail()), prose.CodeSpan(p.Text))
	}
	if rest := r.otherPossible(); rest != "" {
		c.line("- and %s", rest)
	}
}
