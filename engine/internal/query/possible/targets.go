package possible

// This file says what is looked for. Thousands of symbols may share a name, and then they
// share its places too, which are gathered only once.

import (
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A spelling is a name, with all that decides whether an occurrence of it may be a use.
type spelling struct {
	name     string
	kind     index.Kind
	language lang.Language
	isMember bool
	isGone   bool // the change has removed its symbol
	textOnly bool // no code of its language spells it so
}

// A target is one spelling under which a symbol may be used.
type target struct {
	spelling
	g     *index.Graph // the latest that has the symbol
	id    index.ID
	pools []*pool
}

// A pool holds the sites that some targets have in common.
type pool struct {
	poolKey
	number  int
	targets []*target
	sites   []Site
}

type poolKey struct {
	spelling
	source index.Ref // the outside name whose uses they are; zero for those that are searched for
}

type finder struct {
	view    *indexed.View
	g       *index.Graph
	before  *index.Graph
	targets []*target
	pools   []*pool
	byKey   map[poolKey]*pool
}

func newFinder(v *indexed.View, c *change.Set) *finder {
	f := &finder{view: v, g: v.Graph, before: c.Before, byKey: map[poolKey]*pool{}}
	for _, seed := range c.Symbols {
		g, id := c.Latest(f.g, seed)
		for _, s := range spellings(v.Snapshot.Languages, seed, g, id) {
			s.kind = g.Kind(id)
			s.isGone = seed.ID.IsNone()
			f.targets = append(f.targets, &target{spelling: s, g: g, id: id})
		}
	}
	return f
}

// spellings returns the names under which a changed symbol may be used. A key has a blank one.
func spellings(languages *lang.Set, seed change.Symbol, g *index.Graph, id index.ID) []spelling {
	kind := g.Kind(id)
	switch {
	case keys.IsNamed(g, id):
		return []spelling{{}}
	case kind == index.KindFile || kind == index.KindOutside || seed.Kind == change.Added:
		return nil
	}
	of := func(ref index.Ref) spelling {
		return spelling{name: ref.Member(), language: languages.OfSource(ref.Path), isMember: ref.Name != ref.Member()}
	}
	own := of(seed.Ref)
	class := g.Ref(g.Parent(id))
	if kind == index.KindConstructor && class.Name != "" && class.Member() != own.name {
		return []spelling{own, of(class)}
	}
	if name := own.language.Names().PropertyOf(own.name); kind == index.KindMethod && name != "" {
		property := own
		property.name, property.textOnly = name, true
		return []spelling{own, property}
	}
	return []spelling{own}
}

// join adds a target to the pool with a key, and reports whether that is new.
func (f *finder) join(t *target, key poolKey) (p *pool, isNew bool) {
	p, exists := f.byKey[key]
	if !exists {
		p = &pool{poolKey: key, number: len(f.pools)}
		f.byKey[key] = p
		f.pools = append(f.pools, p)
	}
	p.targets = append(p.targets, t)
	t.pools = append(t.pools, p)
	return p, !exists
}

func (f *finder) add(p *pool, site Site) {
	if owner, ok := site.Owner.Get(); ok && f.g.Is(owner, index.TestCode|index.Generated) {
		site.Chance *= 0.7
	}
	p.sites = append(p.sites, site)
}
