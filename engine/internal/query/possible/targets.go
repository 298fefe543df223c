package possible

// This file says what is looked for. Thousands of symbols may share a name, and then they
// share its places too, which are gathered only once.

import (
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A spelling is a name, with all that decides whether an occurrence of it may be a use.
type spelling struct {
	name     string
	kind     index.Kind
	language lang.Language
	isMember bool
	isGone   bool // the change has removed its symbol
	reach    reach
}

// word returns the word by which a spelling is searched for: its own or, if it counts anywhere, the first of several.
func (s spelling) word() string {
	if s.reach != anywhere {
		return words.Of(s.name)
	}
	for _, word := range words.All(s.name) {
		return word
	}
	return ""
}

// isAt reports whether all of a spelling is in a text, given the offset of its word.
func (s spelling) isAt(text string, offset int) bool {
	if words.Of(s.name) != "" {
		return true
	}
	start := offset - strings.Index(s.name, s.word())
	after, ok := strings.CutPrefix(text[max(start, 0):], s.name)
	return ok && lexer.WordAt(after, 0) == ""
}

// A reach says where a spelling counts, beside strings and the files that are no source.
type reach uint8

const (
	asDeclared reach = iota // where the analyzers have had doubts
	inText                  // nowhere else
	asData                  // in the code of other languages
	anywhere                // in any code, since no analyzer knows it for the symbol's
)

// A target is one spelling under which a symbol may be used.
type target struct {
	spelling
	g      *index.Graph // the latest that has the symbol
	id     index.ID
	isWord bool // it has no symbol, and so no ID
	pools  []*pool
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
	for _, word := range c.Words {
		s := spelling{name: word, kind: index.KindOutside, reach: anywhere}
		f.targets = append(f.targets, &target{spelling: s, g: f.g, isWord: true})
	}
	return f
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
