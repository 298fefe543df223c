package impact

// This file finds the places that tie hits to a change.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A Site is a place in the present code.
type Site struct {
	Path      string
	Line, Col int
	Kind      index.UseKind // zero for a declaration
	Origin    index.Origin
}

func (s Site) String() string { return fmt.Sprintf("%s:%d:%d", s.Path, s.Line, s.Col) }

func (s Site) compare(other Site) int {
	return cmp.Or(strings.Compare(s.Path, other.Path), s.Line-other.Line, s.Col-other.Col)
}

// merged sorts sites, and makes one of those at the same place.
func merged(sites []Site) []Site {
	slices.SortStableFunc(sites, Site.compare)
	kept := sites[:0]
	for _, site := range sites {
		if n := len(kept) - 1; n >= 0 && kept[n].compare(site) == 0 {
			kept[n].Kind |= site.Kind
			kept[n].Origin = min(kept[n].Origin, site.Origin)
		} else {
			kept = append(kept, site)
		}
	}
	return kept
}

// A Reader returns the text to which a file's facts refer, or false.
type Reader func(path string) (string, bool)

// A Tie is a link with the places that make it.
type Tie struct {
	Link
	Sites []Site
}

// Ties returns each of a hit's [Result.Links] with its places.
func (r *Result) Ties(hit *Hit, read Reader) []Tie {
	user := newUser(r.Graph, hit.ID)
	past := r.pastOf(user)
	var ties []Tie
	for _, link := range r.Links(hit) {
		sites := r.presentSites(user, link)
		if link.Past || link.alsoPast {
			sites = merged(append(sites, past.sites(link)...))
		}
		if len(sites) == 0 && link.Role == Implementation {
			sites = declarations(r.Graph, hit.ID, read)
		}
		ties = append(ties, Tie{link, sites})
	}
	return ties
}

// Sites returns the places of all of a hit's links, in order.
func (r *Result) Sites(hit *Hit, read Reader) []Site { return SitesOf(r.Ties(hit, read)) }

// SitesOf returns the places of some ties, in order.
func SitesOf(ties []Tie) (sites []Site) {
	for _, tie := range ties {
		sites = append(sites, tie.Sites...)
	}
	return merged(sites)
}

func (r *Result) presentSites(user *user, link Link) []Site {
	g := r.Graph
	via, exists := link.Via.Get()
	switch {
	case !exists:
		return nil
	case link.Role == Callee || link.Wraps:
		callee := targets{g.Ref(user.id): calls}
		for _, declaration := range g.Declarations(user.id) {
			callee[g.Ref(declaration)] = calls
		}
		return r.seedUser(via).sitesOf(callee)
	case link.Depth > 1:
		return user.sitesOf(r.targetsVia(via))
	}
	direct := waysTo(g, via, link.Foreign, index.Indirect|index.Enclosed)
	if r.Change.Symbols[link.Seed].Kind == change.Added && g.Kind(via) == index.KindField {
		direct[g.Ref(g.Parent(via))] |= index.Construct | index.Copy
	}
	return user.sitesOf(direct)
}

// seedUser returns a changed symbol as a user. Thousands of callees may share it.
func (r *Result) seedUser(id index.ID) *user {
	if r.seedUsers[id] == nil {
		r.seedUsers[id] = newUser(r.Graph, id)
	}
	return r.seedUsers[id]
}

// targetsVia returns the symbols whose uses lead to one. Thousands of hits may share them.
func (r *Result) targetsVia(via index.ID) targets {
	if r.viaTargets[via] == nil {
		r.viaTargets[via] = waysTo(r.Graph, via, false, 0)
	}
	return r.viaTargets[via]
}

// targets are symbols, each with the kinds of its uses that count.
type targets map[index.Ref]index.UseKind

// written are the uses whose places spell a symbol's name.
const written = ^(index.Convert | index.Unwritten | index.Routed)

// waysTo returns the targets whose uses are uses of a symbol, less some kinds.
func waysTo(g *index.Graph, id index.ID, foreign bool, except index.UseKind) targets {
	t := targets{}
	for w := range ways(g, id, foreign) {
		if w.target == id {
			w.kinds = written
		}
		for _, twin := range append(counterparts(g, w.target), w.target) {
			t[g.Ref(twin)] |= w.kinds &^ except
		}
	}
	return t
}

// counterparts returns the symbols that declare or define the same thing as a symbol, in other files.
func counterparts(g *index.Graph, id index.ID) []index.ID {
	return append(g.Declarations(id), g.Definitions(id)...)
}

// A user is a symbol with its uses by target, so that a table of thousands is read only once.
type user struct {
	g    *index.Graph
	id   index.ID
	uses map[index.Ref][]index.Use
}

func newUser(g *index.Graph, id index.ID) *user {
	u := &user{g, id, map[index.Ref][]index.Use{}}
	if g.Kind(id) != index.KindOutside {
		for use := range g.Places(id) {
			u.uses[use.To] = append(u.uses[use.To], use)
		}
	}
	return u
}

// sitesOf returns the places at which the symbol uses any of some targets, in order.
func (u *user) sitesOf(t targets) (sites []Site) {
	path := u.g.Ref(u.id).Path
	add := func(uses []index.Use, kinds index.UseKind) {
		for _, use := range uses {
			if use.Kind&kinds != 0 {
				sites = append(sites, Site{path, use.Line, use.Col, use.Kind, use.Origin})
			}
		}
	}
	if len(t) < len(u.uses) {
		for target, kinds := range t {
			add(u.uses[target], kinds)
		}
	} else {
		for target, uses := range u.uses {
			add(uses, t[target])
		}
	}
	return merged(sites)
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
