package impact

// An editor wants the totals of every symbol of a file at once, and no ranking. Their
// impacts mostly overlap, so one walk serves 64 symbols, each as one bit of a word.

import (
	"math/bits"
	"slices"

	"ripple/engine/internal/change"
	"ripple/index"
)

// Counts are the totals that [Of] gives when one symbol is named.
type Counts struct {
	Callers   int // Result.Count(Caller)
	Total     int // Result.Total
	TestCases int // Result.TestCases
	Untyped   int // the uses of its name on values of unknown type, which are in no total
}

// CountEach returns the counts of each symbol, as if it alone had changed.
func CountEach(g *index.Graph, ids []index.ID) []Counts {
	counts := make([]Counts, 0, len(ids))
	t := &tally{Result: Result{Graph: g, slots: make([]int32, g.Len())}, marks: make([]mark, g.Len())}
	for batch := range slices.Chunk(ids, 64) {
		for i, id := range batch {
			counts = append(counts, t.start(id, 1<<i))
		}
		t.flood()
		t.collect(counts[len(counts)-len(batch):])
	}
	return counts
}

// A tally is the walk for one batch. Its Result is reused for each one's direct hits.
type tally struct {
	Result
	marks   []mark     // by ID
	touched []index.ID // those that are hit
	queue   []index.ID // those with bits to pass on
}

// A mark says how a symbol stands to each of a batch.
type mark struct {
	hit     uint64
	spreads uint64 // a subset of hit, but for a symbol's own bit, which keeps it from being hit
	fresh   uint64 // the bits of spreads that its users do not have yet
}

// start marks a symbol's direct hits, and counts what needs no further walk.
func (t *tally) start(id index.ID, bit uint64) Counts {
	g := t.Graph
	t.Change = &change.Set{Symbols: []change.Symbol{{Ref: g.Ref(id), Kind: change.Named, ID: id, Before: change.None}}}
	t.seeds, t.Hits = map[index.ID]bool{id: true}, t.Hits[:0]
	t.addDirect()

	counts := Counts{Callers: t.Count(Caller)}
	if g.Is(id, index.TestCase) {
		counts.TestCases++
	}
	for _, doubt := range t.Doubts(index.Untyped) {
		counts.Untyped += doubt.Count
	}
	t.marks[id].spreads |= bit
	t.touched = append(t.touched, id)
	for _, hit := range t.Hits {
		if t.slots[hit.ID] = 0; hit.spreads {
			t.reach(hit.ID, bit)
		} else if !hit.Foreign {
			t.touch(hit.ID, bit)
		}
	}
	return counts
}

func (t *tally) touch(id index.ID, set uint64) {
	if t.marks[id].hit == 0 {
		t.touched = append(t.touched, id)
	}
	t.marks[id].hit |= set
}

func (t *tally) reach(id index.ID, set uint64) {
	m := &t.marks[id]
	if set &^= m.spreads; set == 0 {
		return
	}
	if m.fresh == 0 && t.Graph.Kind(id) != index.KindFile {
		t.queue = append(t.queue, id)
	}
	t.touch(id, set)
	m.spreads, m.fresh = m.spreads|set, m.fresh|set
}

// flood follows the same edges as [Result.spread].
func (t *tally) flood() {
	g := t.Graph
	bases := make([]index.ID, 0, 16)
	for ; len(t.queue) > 0; t.queue = t.queue[1:] {
		id := t.queue[0]
		set := t.marks[id].fresh
		t.marks[id].fresh = 0
		pass := func(target index.ID, kinds index.UseKind) {
			for _, edge := range g.Users(target) {
				if edge.Kinds&kinds != 0 {
					t.reach(edge.Other, set)
				}
			}
		}
		pass(id, reaching)
		for _, base := range overridden(bases[:0], g, id) {
			if !isForeign(g, base) {
				pass(base, dispatched)
			}
		}
	}
}

// collect adds the marks to the batch's counts, and clears them.
func (t *tally) collect(counts []Counts) {
	for _, id := range t.touched {
		m := t.marks[id]
		t.marks[id] = mark{}
		if !t.Graph.Is(id, index.TestCode) {
			for set := m.hit; set != 0; set &= set - 1 {
				counts[bits.TrailingZeros64(set)].Total++
			}
		} else if t.Graph.Is(id, index.TestCase) {
			for set := m.hit & m.spreads; set != 0; set &= set - 1 {
				counts[bits.TrailingZeros64(set)].TestCases++
			}
		}
	}
	t.touched = t.touched[:0]
}
