package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/change"
	"ripple/engine/internal/language"
	"ripple/engine/internal/lexer"
	"ripple/index"
)

// A Site is a place in the present code.
type Site struct {
	Path      string
	Line, Col int
	Kind      index.UseKind // zero for a declaration
}

func (s Site) String() string { return fmt.Sprintf("%s:%d:%d", s.Path, s.Line, s.Col) }

// Sites returns the places that tie a hit to the symbol through which it is reached.
// For a direct hit, they are its uses of every changed symbol.
func (r *Result) Sites(hit *Hit, read Reader) []Site {
	g := r.Graph
	var sites []Site
	switch {
	case hit.Role == Callee || hit.Wraps():
		return usesOf(g, hit.Via, map[index.Ref]index.UseKind{g.Ref(hit.ID): calls})
	case hit.Depth > 1:
		targets := map[index.Ref]index.UseKind{}
		addTargets(targets, g, hit.Via, false)
		return usesOf(g, hit.ID, targets)
	case hit.Past:
		sites = r.pastSites(hit, read)
	default:
		sites = usesOf(g, hit.ID, r.targets(hit.Foreign))
	}
	if len(sites) == 0 && hit.Role == Implementation {
		return declarations(g, hit.ID, read)
	}
	return sites
}

// A Reader returns the text to which a file's facts refer, or false.
type Reader func(path string) (string, bool)

// targets returns the symbols whose uses are direct uses of the change, each with
// the kinds of use that count.
func (r *Result) targets(foreign bool) map[index.Ref]index.UseKind {
	slot := &r.targetSets[0]
	if foreign {
		slot = &r.targetSets[1]
	}
	if *slot == nil {
		*slot = map[index.Ref]index.UseKind{}
		for _, seed := range r.Change.Symbols {
			if seed.ID == change.None {
				continue
			}
			addTargets(*slot, r.Graph, seed.ID, foreign)
			if seed.Kind == change.Added && r.Graph.Kind(seed.ID) == index.KindField {
				(*slot)[r.Graph.Ref(r.Graph.Parent(seed.ID))] |= index.Construct | index.Copy
			}
		}
	}
	return *slot
}

func addTargets(targets map[index.Ref]index.UseKind, g *index.Graph, id index.ID, foreign bool) {
	add := func(id index.ID, kinds index.UseKind) {
		for _, twin := range append(twins(g, id), id) {
			targets[g.Ref(twin)] |= kinds
		}
	}
	add(id, ^(index.Convert | index.Unwritten))
	for _, base := range overridden(nil, g, id) {
		if foreign || !isForeign(g, base) {
			add(base, dispatched)
		}
	}
}

// twins returns the symbols that declare or define the same thing as a symbol, in other files.
func twins(g *index.Graph, id index.ID) []index.ID {
	return append(g.Declarations(id), g.Definitions(id)...)
}

func usesOf(g *index.Graph, user index.ID, targets map[index.Ref]index.UseKind) []Site {
	var sites []Site
	path := g.Ref(user).Path
	for use := range g.Places(user) {
		if use.Kind&targets[use.To] == 0 {
			continue
		}
		if n := len(sites) - 1; n >= 0 && sites[n].Line == use.Line && sites[n].Col == use.Col {
			sites[n].Kind |= use.Kind
		} else {
			sites = append(sites, Site{path, use.Line, use.Col, use.Kind})
		}
	}
	return sites
}

func declarations(g *index.Graph, id index.ID, read Reader) []Site {
	var sites []Site
	path := g.Ref(id).Path
	text, ok := read(path)
	for _, decl := range g.Symbol(id).Decls {
		site := Site{Path: path, Line: decl.NameLine, Col: 1}
		if ok {
			site.Col = decl.Name - strings.LastIndexByte(text[:decl.Name], '\n')
		}
		sites = append(sites, site)
	}
	return sites
}

// pastSites returns the uses that a symbol made before the change. If its file has
// been edited since, they are where its code still spells the name.
func (r *Result) pastSites(hit *Hit, read Reader) []Site {
	before, seed, ref := r.Change.Before, r.Change.Symbols[hit.Seed], r.Graph.Ref(hit.ID)
	user, _ := before.Lookup(ref)
	targets := map[index.Ref]index.UseKind{}
	if seed.Before != change.None {
		addTargets(targets, before, seed.Before, hit.Foreign)
		targets[seed.Ref] |= index.Convert
	} else { // it is a method that an interface has gained
		targets[r.Graph.Ref(r.Graph.Parent(seed.ID))] = index.Convert
	}
	old := usesOf(before, user, targets)
	if len(old) == 0 || before.Info(user).Hash == r.Graph.Info(hit.ID).Hash {
		return old
	}
	text, ok := read(ref.Path)
	if !ok {
		return nil
	}
	var sites []Site
	for _, decl := range r.Graph.Symbol(hit.ID).Decls {
		code := text[decl.Start:decl.End]
		for _, t := range lexer.Tokens(code, language.OfSource(ref.Path).Syntax) {
			if t.Kind == lexer.Name && t.Text(code) == seed.Ref.Member() && len(sites) < len(old) {
				offset := decl.Start + t.Start
				line := decl.StartLine + strings.Count(code[:t.Start], "\n")
				sites = append(sites, Site{ref.Path, line, offset - strings.LastIndexByte(text[:offset], '\n'), old[0].Kind})
			}
		}
	}
	return sites
}

// DirectSites returns every place that a change of signature must be carried to, in
// order: the declarations, the uses, the imports and the overrides.
func (r *Result) DirectSites(read Reader) []Site {
	g := r.Graph
	var sites []Site
	for _, seed := range r.Change.Symbols {
		if seed.ID == change.None || seed.Kind == change.Hidden {
			continue
		}
		if kind := g.Kind(seed.ID); kind != index.KindFile && kind != index.KindOutside {
			sites = append(sites, declarations(g, seed.ID, read)...)
		}
		exactly := map[index.Ref]index.UseKind{seed.Ref: ^(index.Convert | index.Unwritten)}
		for _, edge := range g.Users(seed.ID) { // these include recursive calls, and every import
			sites = append(sites, usesOf(g, edge.Other, exactly)...)
		}
		for _, relative := range closure(closure(nil, seed.ID, g.Uses), seed.ID, g.Users) {
			if g.Kind(relative) != index.KindOutside {
				for _, twin := range append(twins(g, relative), relative) {
					sites = append(sites, declarations(g, twin, read)...)
				}
			}
		}
	}
	for i := range r.Hits {
		if hit := &r.Hits[i]; hit.Role < Callee && !hit.Foreign {
			sites = append(sites, r.Sites(hit, read)...)
		}
	}
	place := func(a, b Site) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Col-b.Col) }
	slices.SortStableFunc(sites, place)
	return slices.CompactFunc(sites, func(a, b Site) bool { return place(a, b) == 0 })
}

// A Doubt is the uses of a changed symbol's name that no type checker could resolve.
type Doubt struct {
	Name  string
	Count int
	users []index.Edge
	ref   index.Ref
}

// Doubts returns the changed symbols' names that occur in the space index.Untyped
// or index.Quoted, in code of their own language.
func (r *Result) Doubts(space string) []Doubt {
	var doubts []Doubt
	seen := map[string]bool{}
	for _, seed := range r.Change.Symbols {
		name := seed.Ref.Member()
		id, ok := r.Graph.Lookup(index.Ref{Path: space, Name: name})
		if !ok || seen[name] || space == index.Untyped && name == seed.Ref.Name { // only a member is used on a value
			continue
		}
		seen[name] = true
		doubt := Doubt{Name: name, ref: r.Graph.Ref(id)}
		for _, edge := range r.Graph.Users(id) {
			if language.OfSource(r.Graph.Ref(edge.Other).Path) == language.OfSource(seed.Ref.Path) {
				doubt.Count, doubt.users = doubt.Count+int(edge.Count), append(doubt.users, edge)
			}
		}
		if doubt.Count > 0 {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

// DoubtSites returns up to n places of a doubt.
func (r *Result) DoubtSites(doubt Doubt, n int) []Site {
	var sites []Site
	for _, edge := range doubt.users {
		if sites = append(sites, usesOf(r.Graph, edge.Other, map[index.Ref]index.UseKind{doubt.ref: ^index.UseKind(0)})...); len(sites) >= n {
			return sites[:n]
		}
	}
	return sites
}
