// Package impact finds what a change can break, by walking a graph from the
// changed symbols to their users, and to the users of those.
//
// Every hit rests on uses that a type checker resolved, or that a rule inferred. Where a name only may mean
// a symbol, it is counted or offered as a test to run, and never listed as a caller.
package impact

import (
	"cmp"
	"math"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/top"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A Role says how a symbol stands to the change. It has the first that fits.
type Role uint8

// The roles.
const (
	Caller         Role = iota // calls it, or a method that it implements or overrides
	Reference                  // uses it without calling
	Implementation             // implements or overrides it, or the reverse
	Callee                     // is called by it
	Transitive                 // uses something that is impacted
)

func (r Role) String() string {
	return [...]string{"caller", "reference", "implementation", "callee", "transitive"}[r]
}

// A Link ties a hit to one symbol through which it is reached.
type Link struct {
	Via   index.Optional // that symbol, unless it is removed
	Base  index.Optional // the method that the hit names, if it reaches Via by dispatch
	Seed  int32          // the index of the changed symbol that it leads back to
	Depth int32
	Score float32 // up to 100
	Kinds index.UseKind
	Role  Role

	Foreign bool // it reaches Via only through an interface from outside the project
	Wraps   bool // the hit is a decorator whose wrapper calls Via
	Broken  bool // the signature of Via is changed or gone, and the hit has not been changed itself
	Past    bool // its use is in the graph from before the change

	alsoPast bool // it has uses in both graphs
}

// isDirectUse reports whether the hit's own code depends on a changed symbol.
func (l *Link) isDirectUse() bool { return l.Depth == 1 && l.Role < Callee }

// isBetter reports whether a link says more of its hit than another does.
func (l *Link) isBetter(other *Link) bool {
	switch {
	case l.Foreign != other.Foreign:
		return other.Foreign
	case l.Broken != other.Broken:
		return l.Broken
	case l.Role != other.Role:
		return l.Role < other.Role
	}
	return l.Depth <= other.Depth && l.Score > other.Score
}

// A Hit is one impacted symbol, with the best of its links. [Result.Links] has the others.
type Hit struct {
	ID index.ID
	Link

	Test      bool
	Generated bool
	Changed   bool // it is itself part of the change

	spreads bool // its own users are impacted
}

// A Result is the impact of a change.
type Result struct {
	Graph  *index.Graph
	Change *change.Set
	Hits   []Hit // in the order in which they were found; see Ranked

	// These three add up to the number of hits.
	Total, TestsTotal, ForeignTotal int

	steps     int32 // the most to a hit; zero for any number
	languages *lang.Set
	slots     slots // 1 + the index of each symbol's hit, or 0
	seeds     map[index.ID]bool
	past      *indexed.View // nil until it is needed

	links map[index.ID][]Link // of the direct users, in the order of the changed symbols

	// What the search for sites has worked out.
	viaTargets map[index.ID]targets
	seedUsers  map[index.ID]*user
	documents  map[string]*syntax.Document
}

// Of returns the impact of a change on the graph that it led to.
func Of(g *index.Graph, languages *lang.Set, c *change.Set) *Result {
	return Within(g, languages, c, 0)
}

// Within is like [Of], but looks no further than some steps, if they are not zero. Nothing in
// the result then depends on what lies beyond them.
func Within(g *index.Graph, languages *lang.Set, c *change.Set, steps int) *Result {
	r := newResult(g, languages, c)
	r.steps = int32(min(steps, math.MaxInt32))
	r.addDirect()
	r.spread()
	for i := range r.Hits {
		switch hit := &r.Hits[i]; {
		case hit.Foreign:
			r.ForeignTotal++
		case hit.Test:
			r.TestsTotal++
		default:
			r.Total++
		}
	}
	return r
}

// Direct returns only the hits that are one step from a change, and no totals.
func Direct(g *index.Graph, languages *lang.Set, c *change.Set) *Result {
	r := newResult(g, languages, c)
	r.addDirect()
	return r
}

func newResult(g *index.Graph, languages *lang.Set, c *change.Set) *Result {
	return &Result{
		Graph: g, Change: c, Hits: make([]Hit, 0, 128),
		languages: languages, slots: newSlots(g), seeds: c.IDs(), links: map[index.ID][]Link{},
		viaTargets: map[index.ID]targets{}, seedUsers: map[index.ID]*user{}, documents: map[string]*syntax.Document{},
	}
}

// reaches reports whether the result holds the hits at a depth.
func (r *Result) reaches(depth int32) bool { return r.steps == 0 || depth <= r.steps }

// holdsUsersOf reports whether a hit's own users are in the result.
func (r *Result) holdsUsersOf(hit *Hit) bool {
	return hit.spreads && passesOn(r.Graph, hit.ID) && r.reaches(hit.Depth+1)
}

// Hit returns the hit for a symbol, or nil.
func (r *Result) Hit(id index.ID) *Hit {
	if slot := r.slots.get(id); slot > 0 {
		return &r.Hits[slot-1]
	}
	return nil
}

// Links returns the links of a hit, its own first. A direct user has one to each changed symbol that it uses.
func (r *Result) Links(hit *Hit) []Link {
	if !hit.isDirectUse() {
		return []Link{hit.Link}
	}
	links := slices.DeleteFunc(slices.Clone(r.links[hit.ID]), func(l Link) bool { return l.Foreign != hit.Foreign })
	slices.SortStableFunc(links, func(a, b Link) int {
		switch {
		case a.isBetter(&b):
			return -1
		case b.isBetter(&a):
			return 1
		}
		return 0
	})
	return links
}

// ViaRef returns the symbol to which a link leads.
func (r *Result) ViaRef(link Link) index.Ref {
	if via, exists := link.Via.Get(); exists {
		return r.Graph.Ref(via)
	}
	return r.Change.Symbols[link.Seed].Ref
}

// Coverage returns the gaps of a view that could change the result.
func (r *Result) Coverage(v *indexed.View) coverage.Coverage {
	cov := r.Change.Coverage(v, func(yield func(index.Ref) bool) {
		for i := range r.Hits {
			if hit := &r.Hits[i]; r.holdsUsersOf(hit) && !yield(r.Graph.Ref(hit.ID)) {
				return
			}
		}
	})
	if !cov.Indexing {
		r.addOpenGaps(v, &cov)
	}
	return cov
}

// Count returns the number of hits in a role, leaving out tests and foreign ones.
func (r *Result) Count(role Role) (n int) {
	for i := range r.Hits {
		if hit := &r.Hits[i]; hit.Role == role && !hit.Test && !hit.Foreign {
			n++
		}
	}
	return n
}

// Tier returns the part of a ranking that a hit is in: code that can break, then tests, then
// the callees, which cannot break, and last generated code, which nobody edits.
func (h *Hit) Tier() int {
	switch {
	case h.Generated:
		return 3
	case h.Role == Callee:
		return 2
	case h.Test:
		return 1
	}
	return 0
}

// Ranked returns the n best hits: by tier, and then by score.
func (r *Result) Ranked(n int) []*Hit {
	order := func(a, b *Hit) int {
		return cmp.Or(a.Tier()-b.Tier(), cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
	}
	best := top.New(min(n, len(r.Hits)), order)
	for i := range r.Hits {
		best.Add(&r.Hits[i])
	}
	return best.Sorted()
}

// offer records a hit. If its symbol has one already, that keeps the better link.
func (r *Result) offer(hit Hit) {
	hit.Test = r.Graph.Is(hit.ID, index.TestCode)
	hit.Generated = r.Graph.Is(hit.ID, index.Generated)
	hit.Changed = r.seeds[hit.ID]
	if hit.Changed && hit.Role >= Callee {
		return
	} else if hit.Changed {
		hit.Score, hit.Broken = hit.Score*alreadyChanged, false
	}
	if r.links != nil && hit.isDirectUse() {
		r.keepLink(hit.ID, hit.Link)
	}
	old := r.Hit(hit.ID)
	if old == nil {
		r.Hits = append(r.Hits, hit)
		r.slots.set(hit.ID, int32(len(r.Hits)))
		return
	}
	if hit.isBetter(&old.Link) {
		old.Link = hit.Link
	}
	old.spreads = old.spreads || hit.spreads
}

// keepLink keeps a direct user's best link to each changed symbol. They come one symbol after another.
func (r *Result) keepLink(id index.ID, link Link) {
	links := r.links[id]
	if len(links) == 0 || links[len(links)-1].Seed != link.Seed {
		r.links[id] = append(links, link)
		return
	}
	last := &links[len(links)-1]
	inBoth := last.alsoPast || last.Past != link.Past
	if link.isBetter(last) {
		*last = link
	}
	last.alsoPast = inBoth
}

// slots holds a number for each ID. Most impacts touch a small part of a large graph, so
// its pages are made as they are written.
type slots []*[pageSize]int32

const pageSize = 128

func newSlots(g *index.Graph) slots { return make(slots, g.Len()/pageSize+1) }

func (s slots) get(id index.ID) int32 {
	if page := s[id/pageSize]; page != nil {
		return page[id%pageSize]
	}
	return 0
}

func (s slots) set(id index.ID, n int32) {
	if s[id/pageSize] == nil {
		s[id/pageSize] = new([pageSize]int32)
	}
	s[id/pageSize][id%pageSize] = n
}
