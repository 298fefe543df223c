package impact

// This file finds where code still names a symbol that it was resolved to only before the change.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A pastUser compares a user with what it was before the change. It reads nothing until it is asked.
type pastUser struct {
	*Result
	now, then *user

	spelled  map[string][]Site // the places of each name in its present code
	lines    map[string][]int  // the numbers of its present lines, by their text without indentation
	oldLines map[string]bool   // the same texts of its old code
}

func (r *Result) pastOf(now *user) *pastUser { return &pastUser{Result: r, now: now} }

// sites returns the present places of the uses that make a link in the graph from before.
func (p *pastUser) sites(link Link) []Site {
	before, seed := p.Change.Before, p.Change.Symbols[link.Seed]
	if p.then == nil {
		id, existed := before.Lookup(p.Graph.Ref(p.now.id))
		if !existed {
			return nil
		}
		p.then = newUser(before, id)
	}
	t := targets{}
	if id, existed := seed.Before.Get(); existed {
		t = waysTo(before, id, link.Foreign, 0)
		t[seed.Ref] |= index.Convert
	} else if method, exists := seed.ID.Get(); exists { // an interface has gained it
		t[p.Graph.Ref(p.Graph.Parent(method))] = index.Convert
	}
	old := p.then.sitesOf(t)
	if len(old) == 0 || before.Info(p.then.id).Hash == p.Graph.Info(p.now.id).Hash {
		return old
	}
	return p.follow(old, seed)
}

// follow finds uses again in a file that has been edited. A use on a line that is still there
// moves with it. On a new line, the seed's name is taken for a use unless it is resolved.
func (p *pastUser) follow(old []Site, seed change.Symbol) (sites []Site) {
	file, _ := p.Change.File(old[0].Path)
	if file.Old == nil || file.New == nil || file.New.Hash != p.Graph.Info(p.now.id).Hash {
		return nil
	}
	p.read(file)
	type spot struct {
		text string
		col  int
	}
	followed := map[spot]bool{} // equal lines all lead to the same ones
	for _, site := range old {
		text, oldIndent := trimLine(file.Old.Line(site.Line))
		at := spot{text, site.Col - oldIndent}
		if followed[at] {
			continue
		}
		followed[at] = true
		for _, line := range p.lines[text] {
			_, indent := trimLine(file.New.Line(line))
			site.Line, site.Col = line, at.col+indent
			sites = append(sites, site)
		}
	}
	for _, site := range p.spelled[seed.Ref.Member()] {
		if text, _ := trimLine(file.New.Line(site.Line)); !p.oldLines[text] {
			site.Kind, site.Origin = old[0].Kind, old[0].Origin
			sites = append(sites, site)
		}
	}
	return merged(sites)
}

// read notes the user's lines, old and new, and the names in its code that are not resolved to a symbol.
func (p *pastUser) read(file change.File) {
	if p.spelled != nil {
		return
	}
	p.spelled = map[string][]Site{}
	p.lines = map[string][]int{}
	p.oldLines = map[string]bool{}
	for line := range ownLines(p.then) {
		text, _ := trimLine(file.Old.Line(line))
		p.oldLines[text] = true
	}
	type position struct{ line, col int }
	known := map[position]bool{}
	for target, uses := range p.now.uses {
		for _, use := range uses {
			if !target.IsOutside() {
				known[position{use.Line, use.Col}] = true
			}
		}
	}
	if p.documents[file.Path] == nil {
		p.documents[file.Path] = p.languages.Read(file.Path, file.New)
	}
	document := p.documents[file.Path]
	decls := p.Graph.Symbol(p.now.id).Decls
	for line := range ownLines(p.now) {
		text, _ := trimLine(file.New.Line(line))
		p.lines[text] = append(p.lines[text], line)
		start := file.New.LineStart(line)
		for _, t := range document.TokensIn(syntax.Span{Start: start, End: start + len(file.New.Line(line))}) {
			isDeclared := slices.ContainsFunc(decls, func(d index.Decl) bool { return d.Name == t.Start })
			if col := t.Start - start + 1; t.Kind == lexer.Name && !isDeclared && !known[position{line, col}] {
				name := t.Text(file.New.Content)
				p.spelled[name] = append(p.spelled[name], Site{Path: file.Path, Line: line, Col: col})
			}
		}
	}
}

// ownLines returns the lines of a user's code, less those that belong to a declaration inside it.
func ownLines(u *user) map[int]bool {
	lines := map[int]bool{}
	for _, decl := range u.g.Symbol(u.id).Decls {
		for line := decl.StartLine; line <= decl.EndLine; line++ {
			lines[line] = true
		}
	}
	if kind := u.g.Kind(u.id); kind != index.KindFile && !kind.IsType() {
		return lines
	}
	for id := range u.g.Siblings(u.id) {
		if id == u.id || u.g.Parent(id) != u.id {
			continue
		}
		for _, decl := range u.g.Symbol(id).Decls {
			for line := decl.StartLine; line <= decl.EndLine; line++ {
				delete(lines, line)
			}
		}
	}
	for _, uses := range u.uses { // a line may be shared
		for _, use := range uses {
			lines[use.Line] = true
		}
	}
	return lines
}

// trimLine returns a line without the space around it, and the size of its indentation.
func trimLine(line string) (text string, indent int) {
	text = strings.TrimLeft(line, " \t")
	return strings.TrimSpace(text), len(line) - len(text)
}
