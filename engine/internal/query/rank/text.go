package rank

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/top"
	"ripple/index"
)

// A vector is terms with their weights.
type vector struct {
	terms   []index.Term
	weights []float32
	length  float32 // over its plain words
	rarest  float32 // about the weight of a word that two symbols have
}

// countWeights damps the number of times that a text has a word.
var countWeights = func() (table [16]float32) {
	for n := 1; n < len(table); n++ {
		table[n] = 1 + float32(math.Log(float64(n)))
	}
	return table
}()

func newVector(g *index.Graph, terms []index.Term) vector {
	v := vector{terms: terms, weights: make([]float32, len(terms)), rarest: float32(math.Log(2 + float64(g.Len())/2.5))}
	for i, term := range terms {
		v.weights[i] = float32(g.Rarity(term)) * countWeights[term.Count()]
		if !term.Whole() {
			v.length += v.weights[i] * v.weights[i]
		}
	}
	v.length = max(sqrt(v.length), 1e-6)
	return v
}

// find returns the position of a term's word in the vector.
func (v *vector) find(term index.Term) (int, bool) {
	return slices.BinarySearchFunc(v.terms, term.Word(), func(t index.Term, word uint32) int {
		return cmp.Compare(t.Word(), word)
	})
}

// rarity returns how rare the word at a position is, from 0 to about 1.
func (v *vector) rarity(i int) float32 {
	return v.weights[i] / countWeights[v.terms[i].Count()] / v.rarest
}

// lengths holds the bits of the length of each symbol's vector, once that is needed.
type lengths []atomic.Uint32

func (l lengths) of(g *index.Graph, id index.ID) float32 {
	if l[id].Load() == 0 {
		l[id].Store(math.Float32bits(newVector(g, g.Symbol(id).Terms).length))
	}
	return math.Float32frombits(l[id].Load())
}

// A similarity compares symbols' text with one seed's.
type similarity struct {
	g        *index.Graph
	lengths  lengths
	seed     index.ID
	vector   vector
	slots    []int32
	rarities []float32 // by position
}

func newSimilarity(v *indexed.View, seed index.ID) *similarity {
	s := &similarity{g: v.Graph, seed: seed, vector: newVector(v.Graph, v.Graph.Symbol(seed).Terms)}
	s.lengths = indexed.Derive(v, func(v *indexed.View) lengths { return make(lengths, v.Graph.Len()) })
	s.slots = s.vector.newSlots()
	for i := range s.vector.terms {
		s.rarities = append(s.rarities, s.vector.rarity(i))
	}
	return s
}

// newSlots returns a table of a vector's words, for when they are looked up for each word of every
// function. It has a word's position, from 1, in the first free slot from its low bits on.
func (v *vector) newSlots() []int32 {
	slots := make([]int32, 32<<bits.Len(uint(len(v.terms))))
	for i, term := range v.terms {
		*v.slotOf(slots, term) = int32(i + 1)
	}
	return slots
}

// slotOf returns the slot that holds a term's word, or else the free one where it belongs.
func (v *vector) slotOf(slots []int32, term index.Term) *int32 {
	for at := term.Word() >> 1; ; at++ { // its lowest bit only says whether it is whole
		slot := &slots[int(at)&(len(slots)-1)]
		if *slot == 0 || v.terms[*slot-1].Word() == term.Word() {
			return slot
		}
	}
}

// A likeness is what a symbol's text shares with the seed's.
type likeness struct {
	cosine     float32 // of their plain words
	rareWords  float32
	rarestWord float32
	rarestName float32
}

func (s *similarity) compare(id index.ID) (l likeness) {
	for _, term := range s.g.Symbol(id).Terms {
		i := *s.vector.slotOf(s.slots, term) - 1
		if i < 0 {
			continue
		}
		rarity := s.rarities[i]
		l.rareWords += rarity * rarity * rarity * rarity
		if term.Whole() {
			l.rarestName = max(l.rarestName, rarity*rarity)
		} else {
			l.cosine += s.vector.weights[i] * rarity * countWeights[term.Count()]
			l.rarestWord = max(l.rarestWord, rarity*rarity)
		}
	}
	if l.cosine > 0 {
		l.cosine *= s.vector.rarest / s.vector.length / s.lengths.of(s.g, id)
	}
	return l
}

// maxScanned is the number of symbols up to which comparing the seed with all of
// them is quicker than asking the text index for the likely ones.
const maxScanned = 30_000

// best returns up to n functions whose words are most like the seed's, in order.
func (s *similarity) best(v *indexed.View, q Query, n int) []index.Match {
	matches := top.New(n, index.Match.Compare)
	wantTests := s.g.Is(s.seed, index.TestCode)
	consider := func(id index.ID) {
		if id != s.seed && s.g.Kind(id).Callable() && (wantTests || !s.g.Is(id, index.TestCode)) {
			if l := s.compare(id); l.cosine > 0 {
				matches.Add(index.Match{ID: id, Score: float64(l.cosine)})
			}
		}
	}
	if s.g.Len() <= maxScanned {
		for id := range index.ID(s.g.Len()) {
			consider(id)
		}
	} else if code, err := v.Code(s.g.Ref(s.seed).Path); err == nil && !s.g.Info(s.seed).Pending {
		decl := s.g.Symbol(s.seed).Decls[0]
		for _, match := range q.Search(code.Plain.Content[decl.Start:decl.End], 2*n) {
			consider(match.ID)
		}
	}
	return matches.Sorted()
}

// add gives a symbol, whose place is known, the signals of its text.
func (s *similarity) add(id index.ID, signals *Signals) {
	l := s.compare(id)
	words := sqrt(l.cosine)
	signals[Words] = words
	signals[WordsAfar] = words * (1 - signals[SameFile])
	signals[Dilution] = words * size(s.g, s.seed)
	signals[RareWords] = log1p(l.rareWords)
	signals[RarestWord] = l.rarestWord
	signals[RarestName] = l.rarestName
}
