package impact

// An editor wants the totals of every symbol of a file at once, and no ranking. Their
// impacts mostly overlap, so one sweep serves 64 symbols, each as one bit of a word.

import (
	"math/bits"
	"slices"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// Counts are the totals that [Of] gives when one symbol is named.
type Counts struct {
	Callers   int // Result.Count(Caller)
	Total     int // Result.Total
	TestCases int // Result.TestCases
}

// CountEach returns the counts of each symbol, as if it alone had changed.
func CountEach(g *index.Graph, languages *lang.Set, ids []index.ID) []Counts {
	counts := make([]Counts, 0, len(ids))
	r := &Result{Graph: g, languages: languages, slots: newSlots(g)}
	dag := newCondensation(g)
	for batch := range slices.Chunk(ids, 64) {
		first := len(counts)
		ends := map[index.ID]uint64{} // the hits that do not spread
		for i, id := range batch {
			counts = append(counts, r.restart(id))
			for _, hit := range r.Hits {
				if hit.spreads {
					dag.mark(hit.ID, 1<<i)
				} else if !hit.Foreign && !hit.Test {
					ends[hit.ID] |= 1 << i
				}
			}
		}
		dag.sweep(counts[first:], ends)
		for i, id := range batch {
			counts[first+i].correct(dag, 1<<i, id)
			ends[id] &^= 1 << i
		}
		for end, set := range ends {
			for set &^= dag.bitsOf(end); set != 0; set &= set - 1 {
				counts[first+bits.TrailingZeros64(set)].Total++
			}
		}
		dag.clearMarks()
	}
	return counts
}

// restart makes a result hold the direct hits of one symbol, and counts what needs no more.
func (r *Result) restart(id index.ID) Counts {
	for _, hit := range r.Hits {
		r.slots.set(hit.ID, 0)
	}
	r.Change = &change.Set{Symbols: []change.Symbol{change.NamedSymbol(r.Graph, id)}}
	r.seeds = map[index.ID]bool{id: true}
	r.Hits = r.Hits[:0]
	r.addDirect()
	return Counts{Callers: r.Count(Caller)}
}

// correct corrects a sweep for the symbol itself, which is no hit but may be a test.
func (c *Counts) correct(dag *condensation, bit uint64, id index.ID) {
	switch reached := dag.bitsOf(id)&bit != 0; {
	case reached && !dag.g.Is(id, index.TestCode):
		c.Total--
	case !reached && dag.g.Is(id, index.TestCase):
		c.TestCases++
	}
}

// A condensation is the part of a graph that impacts have reached, with each cycle drawn
// together into one component. A bit then needs to cross each edge only once.
type condensation struct {
	g          *index.Graph
	components []component // each after all that it leads to; the first is empty

	// state holds, by ID, the index of the symbol's component. It is zero before the symbol
	// is visited, and minus its height on the stack meanwhile.
	state []int32
	stack []index.ID
}

type component struct {
	bits        uint64
	next        []int32
	ends        []index.ID // that it reaches, and that pass nothing on
	code, tests int32
	lastFrom    int32 // the last component to list this one in its next
}

func newCondensation(g *index.Graph) *condensation {
	return &condensation{g: g, components: make([]component, 1), state: make([]int32, g.Len())}
}

func (dag *condensation) mark(id index.ID, bit uint64) {
	if dag.state[id] == 0 {
		dag.visit(id)
	}
	dag.components[dag.state[id]].bits |= bit
}

func (dag *condensation) bitsOf(id index.ID) uint64 { return dag.components[dag.state[id]].bits }

// visit is Tarjan's search for strongly connected components. It returns the lowest
// height on the stack that a symbol leads back to.
func (dag *condensation) visit(id index.ID) (low int32) {
	dag.stack = append(dag.stack, id)
	height := int32(len(dag.stack))
	dag.state[id] = -height
	low = height
	for user, goesOn := range dependents(dag.g, id) {
		if state := dag.state[user]; !goesOn {
			continue
		} else if state == 0 {
			low = min(low, dag.visit(user))
		} else if state < 0 {
			low = min(low, -state)
		}
	}
	if low == height {
		dag.addComponent(dag.stack[height-1:])
		dag.stack = dag.stack[:height-1]
	}
	return low
}

func (dag *condensation) addComponent(members []index.ID) {
	var p component
	number := int32(len(dag.components))
	for _, id := range members {
		if !dag.g.Is(id, index.TestCode) {
			p.code++
		} else if dag.g.Is(id, index.TestCase) {
			p.tests++
		}
		for user, goesOn := range dependents(dag.g, id) {
			if to := dag.state[user]; !goesOn {
				p.ends = append(p.ends, user)
			} else if to > 0 && dag.components[to].lastFrom != number {
				dag.components[to].lastFrom = number
				p.next = append(p.next, to)
			}
		}
	}
	for _, id := range members {
		dag.state[id] = number
	}
	dag.components = append(dag.components, p)
}

// sweep carries the bits along the edges, and adds what each one reaches to its counts.
func (dag *condensation) sweep(counts []Counts, ends map[index.ID]uint64) {
	var set uint64 // neighbours mostly have the same bits, and are counted together
	var code, tests int
	flush := func() {
		for ; set != 0; set &= set - 1 {
			c := &counts[bits.TrailingZeros64(set)]
			c.Total, c.TestCases = c.Total+code, c.TestCases+tests
		}
	}
	for i := len(dag.components) - 1; i > 0; i-- {
		p := &dag.components[i]
		if p.bits == 0 {
			continue
		}
		for _, to := range p.next {
			dag.components[to].bits |= p.bits
		}
		for _, end := range p.ends {
			ends[end] |= p.bits
		}
		if p.bits != set {
			flush()
			set, code, tests = p.bits, 0, 0
		}
		code += int(p.code)
		tests += int(p.tests)
	}
	flush()
}

func (dag *condensation) clearMarks() {
	for i := range dag.components {
		dag.components[i].bits = 0
	}
}
