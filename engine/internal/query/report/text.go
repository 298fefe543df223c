package report

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
)

// Text writes the report for a model or a pipe: the summary, then a line a symbol.
func (r *Impact) Text() string {
	return r.write(plain, func(b *strings.Builder) {
		for _, e := range r.byFile() {
			if r.listsAsTest(e) {
				continue
			}
			fmt.Fprintf(b, "%s %s %.0f%s\n", e.label(), prose.Printable(e.ID), e.Score, e.detail(r.needsVia(e), e.path))
		}
	})
}

// byFile returns the entries with those of a file together. Within each tier, a file comes where its best entry does.
func (r *Impact) byFile() []Entry {
	type group struct {
		tier int
		path string
	}
	first := map[group]int{}
	for i, e := range slices.Backward(r.Impacted) {
		first[group{e.tier, e.path}] = i
	}
	return slices.SortedStableFunc(slices.Values(r.Impacted), func(a, b Entry) int {
		return first[group{a.tier, a.path}] - first[group{b.tier, b.path}]
	})
}

// A palette colours parts of the text.
type palette func(code, text string) string

func plain(_, text string) string { return text }

func ansi(code, text string) string { return "\x1b[" + code + "m" + text + "\x1b[0m" }

const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (r *Impact) write(paint palette, entries func(*strings.Builder)) string {
	var b strings.Builder
	if r.hasVerdict() {
		const few = 5
		colour := green
		if r.BrokenTotal > 0 {
			colour = red
		}
		b.WriteString(paint(colour, r.counts()+".") + "\n")
		shown := len(r.Broken)
		if r.options.Limit <= defaultLimit {
			shown = few
		}
		writeFindings(&b, r.Broken, r.BrokenTotal, shown, "")
	}
	b.WriteString(paint(bold, r.title()) + "\n" + r.summary() + "\n")
	if r.Coverage.Complete {
		b.WriteString(paint(dim, r.Coverage.Line()) + "\n")
	} else {
		b.WriteString(paint(yellow, strings.TrimSuffix(r.Coverage.String(), "\n")) + "\n")
	}
	b.WriteString(r.declarations())
	r.writeRoutes(&b)
	if line := r.openEnds(); line != "" {
		b.WriteString(line + "\n")
	}
	for _, note := range r.Notes {
		b.WriteString("Note: " + note + "\n")
	}
	var list strings.Builder
	entries(&list)
	if len(r.Impacted) > 0 && list.Len() > 0 {
		b.WriteString("\n" + list.String())
	}
	if r.options.Sites {
		fmt.Fprintf(&b, "\n%s\n", paint(bold, prose.Count(r.SitesTotal, "site")+", with declarations, imports, overrides and tests:"))
		for _, s := range r.Sites {
			fmt.Fprintf(&b, "%s: %s\n", r.paintSite(paint, s.Place), prose.Printable(s.Text))
		}
	}
	r.writePossible(&b, paint)
	if r.Tests != nil {
		r.writeTests(&b, paint)
	}
	return b.String()
}

func (r *Impact) title() string {
	changed := make([]string, len(r.Symbols))
	for i, id := range r.Symbols {
		changed[i] = prose.Printable(id)
		if r.Changes[id] != "" {
			changed[i] += " (" + r.Changes[id] + ")"
		}
	}
	list := strings.Join(changed, ", ")
	if more := r.SymbolsTotal - len(changed); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	root := prose.Printable(r.Root)
	switch {
	case r.Base == "" && list == "":
		return "No answer yet in " + root
	case r.Base == "":
		return fmt.Sprintf("Impact of %s in %s", list, root)
	case r.files == 0 && list == "":
		return fmt.Sprintf("No changes since %s in %s. Name a symbol, or an earlier ref.", r.Base, root)
	case list == "":
		return fmt.Sprintf("No symbol has changed in the %s changed since %s in %s", prose.Count(r.files, "file"), r.Base, root)
	}
	return fmt.Sprintf("Impact of the changes since %s in %s: %s", r.Base, root, list)
}

// declarations returns a line that says where the first few symbols are declared.
func (r *Impact) declarations() string {
	var places []string
	for _, id := range r.Symbols {
		if place := r.Declared[id]; place != "" && r.SymbolsTotal > 1 {
			places = append(places, place+" ("+shortName(id)+")")
		} else if place != "" {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return ""
	}
	return "Declared at " + prose.Some(places, 4) + ".\n"
}

func (r *Impact) summary() string {
	shown := 0
	for _, e := range r.Impacted {
		if !e.Test && !e.Foreign {
			shown++
		}
	}
	within := ""
	if r.options.Depth > 0 {
		within = " within " + prose.Count(r.options.Depth, "step")
	}
	line := fmt.Sprintf("%d impacted%s", r.Total, within)
	if r.Total == 0 && r.TestsTotal > 0 {
		line = fmt.Sprintf("%d impacted%s, all in tests", r.TestsTotal, within)
	} else if shown < r.Total {
		line += fmt.Sprintf(", showing top %d", shown)
	}
	parts := []string{prose.Count(r.Roles["caller"], "caller")}
	if r.Roles["caller"] == 0 && r.testCallers > 0 {
		parts[0] = prose.Count(r.testCallers, "test caller") + " and no other"
	}
	if r.Roles["caller"] == 0 && r.hasEntryPoint {
		parts[0] += " (an entry point)"
	}
	switch {
	case r.Coverage.Indexing:
		parts[0] += " so far"
	case !r.Coverage.Reach.IsEmpty():
		parts[0] += " in what was analysed"
	case !r.Coverage.Complete:
		parts[0] += " that can be seen"
	}
	for _, role := range []string{"reference", "implementation", "callee"} {
		if n := r.Roles[role]; n > 0 {
			parts = append(parts, prose.Count(n, role))
		}
	}
	if n := r.Roles["transitive"]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d transitive", n))
	}
	line += ": " + strings.Join(parts, ", ") + ". Reached by " + prose.Count(r.TestCases, "test") + within + "."
	if r.PossibleTotal > 0 || r.Total == 0 {
		line += " " + prose.Count(r.PossibleSitesTotal, "possible use") + "."
	}
	if r.ForeignTotal > 0 {
		line += fmt.Sprintf(" %d more may call it through an interface from outside the project.", r.ForeignTotal)
	}
	return line
}

// needsVia reports whether the symbol through which an entry is reached is not obvious.
func (r *Impact) needsVia(e Entry) bool { return e.Depth > 1 || r.SymbolsTotal > 1 }

func (e Entry) label() string {
	switch {
	case e.Foreign:
		return "possible " + e.Role
	case e.Test:
		return "test " + e.Role
	}
	return e.Role
}

// brief spells an ID without its path, if that is the entry's own.
func (e Entry) brief(id string) string { return strings.TrimPrefix(id, "./"+e.path+":") }

// detail says how and where an entry uses each symbol that it is linked to.
func (e Entry) detail(via bool, file string) string {
	var parts []string
	for _, l := range e.links() {
		parts = append(parts, e.describe(l, via, file))
	}
	if more := e.LinksTotal - len(e.Links); more > 0 {
		parts = append(parts, " and via "+prose.Count(more, "more change"))
	}
	detail := strings.Join(parts, ";")
	if e.Changed {
		detail += " (also changed)"
	}
	return prose.Printable(detail)
}

// describe spells one link. A site has no path if that is the one before it, or for the
// first a file that goes without saying.
func (e Entry) describe(l Link, via bool, file string) string {
	var b strings.Builder
	if l.Use != "" {
		b.WriteString(" " + l.Use)
	}
	if via {
		b.WriteString(" via " + e.brief(l.Via))
	}
	if l.Through != "" {
		b.WriteString(" through " + e.brief(l.Through))
	}
	separator := " at "
	for _, site := range l.Sites {
		rest, isSame := strings.CutPrefix(site, file+":")
		if !isSame {
			file = site[:strings.LastIndexByte(site[:strings.LastIndexByte(site, ':')], ':')]
		}
		b.WriteString(separator + rest + e.parts.after(site))
		separator = ", "
	}
	if more := l.SitesTotal - len(l.Sites); more > 0 {
		fmt.Fprintf(&b, " and %d more", more)
	}
	if l.Origin != "" {
		b.WriteString(" (inferred: " + l.Origin + ")")
	}
	if l.Broken {
		b.WriteString(" (not updated)")
	}
	return b.String()
}

func shortName(id string) string { return id[strings.LastIndexByte(id, ':')+1:] }

// paintSite spells a site, with its cell if it is in a notebook.
func (r *Impact) paintSite(paint palette, site string) string {
	return paint(cyan, prose.Printable(site)+r.Parts.after(site))
}
