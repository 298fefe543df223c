package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// Text writes the report for a model or a pipe: the summary, then a line a symbol.
func (r *Impact) Text() string {
	return r.write(plain, func(b *strings.Builder) {
		for _, e := range r.byFile() {
			if !r.listsAsTest(e) {
				b.WriteString(prose.Fold(e.label()+" "+prose.Printable(e.ID)+e.detail(r.needsVia(e))) + "\n")
			}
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
		shown := r.options.Limit
		if r.isBrief() {
			shown = few
		}
		writeFindings(&b, r.Broken, r.BrokenTotal, shown, "")
		writeFindings(&b, r.Suspect, r.SuspectTotal, shown, "suspect: ")
	}
	b.WriteString(paint(bold, prose.Fold(r.title())) + "\n" + prose.Fold(r.summary()) + "\n")
	if r.Coverage.Complete {
		b.WriteString(paint(dim, prose.Fold(r.Coverage.Line())) + "\n")
	} else {
		b.WriteString(paint(yellow, strings.TrimSuffix(r.Coverage.String(), "\n")) + "\n")
	}
	r.writeSubjects(&b)
	r.writeRoutes(&b)
	if line := r.openEnds(); line != "" {
		b.WriteString(prose.Fold(line) + "\n")
	}
	for _, note := range r.Notes {
		b.WriteString(prose.Fold("Note: "+note) + "\n")
	}
	var list strings.Builder
	entries(&list)
	if len(r.Impacted) > 0 && list.Len() > 0 {
		b.WriteString("\n" + list.String())
	}
	if r.options.Sites {
		heading := prose.Count(r.SitesTotal, "site") + ", with declarations, imports, overrides and tests:"
		fmt.Fprintf(&b, "\n%s\n", paint(bold, heading))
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
func (e Entry) detail(via bool) string {
	var parts []string
	for _, l := range e.links() {
		parts = append(parts, e.describe(l, via))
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

// describe spells one link.
func (e Entry) describe(l Link, via bool) string {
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
	b.WriteString(e.places(l))
	if l.Origin != "" {
		b.WriteString(" (inferred: " + l.Origin + ")")
	}
	if l.Broken {
		b.WriteString(" (not updated)")
	}
	return b.String()
}

// places spells the first site in each file as file:line:col, and gives only the lines of the others.
func (e Entry) places(l Link) string {
	var b strings.Builder
	var file, last string
	separator, further := " at ", ""
	for _, site := range l.Sites {
		place := site[:strings.LastIndexByte(site, ':')]
		colon := strings.LastIndexByte(place, ':')
		switch {
		case place[:colon] != file:
			b.WriteString(separator + site + e.parts.after(site))
			file, separator, further = place[:colon], ", ", ", line "
		case place != last:
			b.WriteString(further + place[colon+1:] + e.parts.after(site))
			further = ", "
		}
		last = place
	}
	if more := l.SitesTotal - len(l.Sites); more > 0 {
		fmt.Fprintf(&b, " and %d more", more)
	}
	return b.String()
}

func shortName(id string) string { return id[strings.LastIndexByte(id, ':')+1:] }

// tellingName is like shortName. It keeps the end of the path where that alone tells a handler from its namesakes.
func tellingName(id string) string {
	name := shortName(id)
	if name == id || name != syntax.Default && !slices.Contains(wiring.Verbs, name) {
		return name
	}
	folder, rest := path.Split(id)
	return path.Base(folder) + "/" + rest
}

// paintSite spells a site, with its cell if it is in a notebook.
func (r *Impact) paintSite(paint palette, site string) string {
	return paint(cyan, prose.Printable(site)+r.Parts.after(site))
}
