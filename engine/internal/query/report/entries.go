package report

// This file describes the impacted symbols.

import (
	"cmp"
	"math"
	"slices"

	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/verdict"
	"ripple/index"
)

// An Entry is one impacted symbol. Its own link is the best of them, and has the sites of all.
type Entry struct {
	ID    string  `json:"id"`
	Depth int     `json:"depth"`
	Score float64 `json:"score"`
	Test  bool    `json:"test"`
	Link
	Foreign bool `json:"foreign,omitempty"` // the method that it names is declared outside the project
	Changed bool `json:"changed,omitempty"`

	Links      []Link `json:"links,omitempty"` // one for each changed symbol that it uses, if there are several
	LinksTotal int    `json:"links_total,omitempty"`

	path  string
	tier  int
	parts parts
}

// A Link says how and where an entry depends on one symbol.
type Link struct {
	Role       string   `json:"role"`
	Via        string   `json:"via"`
	Sites      []string `json:"sites"`
	SitesTotal int      `json:"sites_total"`
	Use        string   `json:"use,omitempty"`            // what it does there, if that is not plain from the role
	Through    string   `json:"through,omitempty"`        // the interface's or base's method that it names
	Origin     string   `json:"origin,omitempty"`         // the rule that it is inferred by, if no checker resolved it
	Broken     bool     `json:"untouched_user,omitempty"` // the verdict has a broken place in it
}

// links returns those that are listed.
func (e Entry) links() []Link {
	if len(e.Links) == 0 {
		return []Link{e.Link}
	}
	return e.Links
}

// eachLink returns the entries, each once for every link that it lists, with that link as its own.
func (r *Impact) eachLink() (entries []Entry) {
	for _, e := range r.Impacted {
		links := e.links()
		e.Links, e.LinksTotal = nil, 0
		for _, e.Link = range links {
			entries = append(entries, e)
		}
	}
	return entries
}

func (b *builder) addEntries() {
	r := b.result
	for role := impact.Caller; role <= impact.Transitive; role++ {
		b.Roles[role.String()] = r.Count(role)
	}
	for i := range r.Hits {
		hit := &r.Hits[i]
		if len(b.broken[b.view.Graph.Ref(hit.ID)]) > 0 && hit.Role != impact.Callee {
			b.Untouched++
		}
		if hit.Test && !hit.Foreign && hit.Role == impact.Caller {
			b.testCallers++
		}
		if hit.Generated && !hit.Test && !hit.Foreign {
			b.generated++
		}
	}
	for _, hit := range r.Ranked(b.limit()) {
		if !hit.Generated || !b.isBrief() || len(b.Impacted) == 0 {
			b.Impacted = append(b.Impacted, b.entry(hit))
		}
	}
}

func (b *builder) entry(hit *impact.Hit) Entry {
	ref := b.view.Graph.Ref(hit.ID)
	ties := b.result.Ties(hit, b.reader.Plain)
	e := Entry{
		ID: ref.String(), Depth: int(hit.Depth), Score: math.Round(float64(hit.Score)*10) / 10,
		Test: hit.Test, Foreign: hit.Foreign, Changed: hit.Changed,
		Link: b.link(hit, impact.Tie{Link: hit.Link, Sites: impact.SitesOf(ties)}, defaultSites),
		path: ref.Path, tier: hit.Tier(), parts: b.Parts,
	}
	if len(ties) == 1 {
		return e
	}
	e.LinksTotal = len(ties)
	if b.isBrief() {
		ties = ties[:min(len(ties), defaultLinks)]
	}
	for _, tie := range ties {
		e.Links = append(e.Links, b.link(hit, tie, defaultSites/len(ties)))
	}
	return e
}

// link describes a tie. In a brief answer it lists only a few of the sites.
func (b *builder) link(hit *impact.Hit, tie impact.Tie, few int) Link {
	g := b.view.Graph
	via := b.result.ViaRef(tie.Link)
	l := Link{Role: tie.Role.String(), Via: via.String(), Sites: []string{}, Broken: b.isBroken(hit, tie.Link)}
	if base, isDispatched := tie.Base.Get(); isDispatched {
		l.Through = g.Ref(base).String()
	}
	switch use := useOf(tie.Kinds); {
	case tie.Wraps:
		l.Use = "wraps"
	case tie.Kinds&index.Define != 0 && len(g.Definitions(hit.ID)) > 0:
		l.Use = "declares"
	case via.Space == index.Routes && tie.Role == impact.Implementation:
		l.Use = "handles"
	case via.Space.IsKey() && tie.Role == impact.Implementation:
		l.Use = "declares"
	case via.Space.IsKey() && tie.Role == impact.Reference:
		l.Use = "names"
	case use != "calls" && tie.Role != impact.Implementation:
		l.Use = use
	}
	sites := tie.Sites
	l.SitesTotal = len(sites)
	if len(sites) > 0 {
		surest := slices.MinFunc(sites, func(a, b impact.Site) int { return cmp.Compare(a.Origin, b.Origin) })
		l.Origin = surest.Origin.String()
	}
	if b.isBrief() {
		sites = sites[:min(len(sites), few)]
	}
	for _, site := range sites {
		l.Sites = append(l.Sites, b.place(site))
	}
	return l
}

// isBroken reports whether the verdict has a broken place in a hit, for the sake of one of its links. A
// place that no link explains is put down to the hit's own.
func (b *builder) isBroken(hit *impact.Hit, link impact.Link) bool {
	via := b.result.ViaRef(link)
	return link.Role != impact.Callee && slices.ContainsFunc(b.broken[b.view.Graph.Ref(hit.ID)], func(f verdict.Finding) bool {
		return f.Because == via || link == hit.Link
	})
}

func useOf(kinds index.UseKind) string {
	switch {
	case kinds == 0:
		return "declares"
	case kinds&index.Construct != 0:
		return "constructs"
	case kinds&(index.Call|index.ExactCall|index.Enclosed|index.Require) != 0, kinds&^index.Unwritten == index.Indirect:
		return "calls"
	case kinds&index.Write != 0 && kinds&index.Read != 0:
		return "reads and writes"
	case kinds&(index.Write|index.Provide) != 0:
		return "writes"
	case kinds&index.Copy != 0:
		return "copies"
	case kinds&index.Extend != 0:
		return "extends"
	case kinds&(index.Read|index.MayRequire) != 0:
		return "reads"
	case kinds&index.Convert != 0:
		return "converts"
	case kinds&index.Import != 0:
		return "imports"
	}
	return "overrides"
}
