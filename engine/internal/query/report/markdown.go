package report

import (
	"fmt"
	"strings"

	"ripple/engine/internal/base/prose"
)

// maxComment is the size in bytes past which no part of a comment is begun. GitHub
// refuses one of more than 65,536 characters.
const maxComment = 48 << 10

// A comment is Markdown that stops growing at its limit.
type comment struct {
	strings.Builder
	omitted int
}

func (c *comment) line(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); c.Len()+len(text) > maxComment {
		c.omitted++
	} else {
		c.WriteString(text + "\n")
	}
}

// Markdown writes the report as a comment for a pull request. It names no path of
// the machine that made it.
func (r *Impact) Markdown() string {
	var c comment
	c.line("<!-- ripple -->\n### Impact of this change\n")
	if r.hasVerdict() {
		r.comment(&c)
	}
	c.line("%s\n\n%s\n", r.summary(), escape(r.Coverage.Line()))
	for _, gap := range r.Coverage.Gaps {
		c.line("- **Gap:** %s", escape(gap))
	}
	if line := r.openEnds(); line != "" {
		c.line("- %s", escape(line))
	}
	for _, note := range r.Notes {
		c.line("- %s", escape(note))
	}
	r.commentOnRoutes(&c)
	if len(r.Impacted) > 0 {
		c.line("\n| Symbol | Role | Through | Where |\n|---|---|---|---|")
	}
	for _, e := range r.eachLink() {
		role := e.label()
		if e.Origin != "" {
			role += ", inferred: " + e.Origin
		}
		if e.Broken {
			role = ":warning: " + role + ", **not updated**"
		} else if e.Changed {
			role += ", also changed"
		}
		var sites []string
		for _, site := range e.Sites[:min(len(e.Sites), 3)] {
			sites = append(sites, prose.CodeSpan(site))
		}
		if more := e.SitesTotal - len(sites); more > 0 {
			sites = append(sites, fmt.Sprintf("%d more", more))
		}
		via := cell(prose.CodeSpan(tellingName(e.Via)))
		c.line("| %s | %s | %s | %s |", cell(prose.CodeSpan(e.ID)), role, via, cell(strings.Join(sites, ", ")))
	}

	c.line("\n**Changed:** %s\n", prose.Count(r.SymbolsTotal, "symbol"))
	for _, id := range r.Symbols {
		c.line("- %s %s", prose.CodeSpan(id), r.Changes[id])
	}
	if len(r.Sites) > 0 {
		c.line("\n**Direct uses**\n")
	}
	for _, s := range r.Sites {
		c.line("- %s %s", prose.CodeSpan(s.Place), prose.CodeSpan(s.Text))
	}
	r.commentOnPossible(&c)
	if r.Tests != nil {
		r.commentOnTests(&c)
	}
	if c.omitted > 0 {
		fmt.Fprintf(&c, "\n%s left out to keep this comment short: run `ripple impact` for all.\n",
			prose.Count(c.omitted, "line"))
	}
	return c.String()
}

func cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }

// escape keeps text from being read as markup, or as a mention of someone.
func escape(text string) string {
	var b strings.Builder
	for _, r := range prose.Printable(text) {
		if strings.ContainsRune("\\`*_[]<>&~|#!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if r == '@' {
			b.WriteString("&#8203;")
		}
	}
	return b.String()
}
