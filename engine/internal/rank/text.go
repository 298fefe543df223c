package rank

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"ripple/engine/internal/indexer"
	"ripple/index"
)

// A profile is what is worked out once for a symbol's text.
type profile struct {
	lengths [2]float32 // of its vectors of plain words and of whole identifiers
	name    vector     // of the last part of its name
}

// profiles holds a view's profiles by ID, each made when it is first needed.
type profiles []atomic.Pointer[profile]

func profilesOf(v *indexer.View) profiles { return make(profiles, v.Graph.Len()) }

func (p profiles) of(g *index.Graph, id index.ID) *profile {
	if known := p[id].Load(); known != nil {
		return known
	}
	made := &profile{lengths: newVector(g, g.Symbol(id).Terms).lengths, name: newVector(g, index.Terms(g.Ref(id).Member()))}
	p[id].Store(made)
	return made
}

// A vector is terms with their weights.
type vector struct {
	terms   []index.Term
	weights []float32
	lengths [2]float32
}

// countWeights damps the number of times that a text has a word.
var countWeights = func() (table [16]float32) {
	for n := 1; n < len(table); n++ {
		table[n] = 1 + float32(math.Log(float64(n)))
	}
	return table
}()

func class(term index.Term) int {
	if term.Whole() {
		return 1
	}
	return 0
}

func newVector(g *index.Graph, terms []index.Term) vector {
	v := vector{terms: terms, weights: make([]float32, len(terms))}
	for i, term := range terms {
		v.weights[i] = float32(g.Rarity(term)) * countWeights[term.Count()]
		v.lengths[class(term)] += v.weights[i] * v.weights[i]
	}
	for i, squared := range v.lengths {
		v.lengths[i] = max(float32(math.Sqrt(float64(squared))), 1e-6)
	}
	return v
}

// find returns the position of a term's word in the vector.
func (v *vector) find(term index.Term) (int, bool) {
	return slices.BinarySearchFunc(v.terms, term.Word(), func(t index.Term, word uint32) int { return cmp.Compare(t.Word(), word) })
}

// shared returns the dot product of two vectors' plain words.
func (v *vector) shared(other *vector) (sum float32) {
	for j, term := range other.terms {
		if i, ok := v.find(term); ok && !term.Whole() {
			sum += v.weights[i] * other.weights[j]
		}
	}
	return sum
}

// A similarity compares symbols' text with one seed's.
type similarity struct {
	g        *index.Graph
	profiles profiles
	seed     index.ID
	vector   vector
	rarest   float32       // about the rarity of a word that two symbols have
	filter   [1 << 13]bool // by a word's low bits: whether the seed may have it
}

func newSimilarity(v *indexer.View, seed index.ID) *similarity {
	s := &similarity{g: v.Graph, profiles: indexer.Derive(v, profilesOf), seed: seed, vector: newVector(v.Graph, v.Graph.Symbol(seed).Terms)}
	s.rarest = float32(math.Log(2 + float64(v.Graph.Len())/2.5))
	for _, term := range s.vector.terms {
		s.filter[int(term.Word())%len(s.filter)] = true
	}
	return s
}

// cosines compares a symbol's plain words with the seed's, and its whole identifiers.
func (s *similarity) cosines(id index.ID) (words, identifiers float32) {
	var dots [2]float32
	for _, term := range s.g.Symbol(id).Terms {
		if !s.filter[int(term.Word())%len(s.filter)] {
			continue
		}
		if i, ok := s.vector.find(term); ok {
			weight := s.vector.weights[i]
			dots[class(term)] += weight * weight / countWeights[s.vector.terms[i].Count()] * countWeights[term.Count()]
		}
	}
	if dots == [2]float32{} {
		return 0, 0
	}
	lengths := s.profiles.of(s.g, id).lengths
	return dots[0] / lengths[0] / s.vector.lengths[0], dots[1] / lengths[1] / s.vector.lengths[1]
}

// maxScanned is the number of symbols up to which comparing the seed with all of
// them is quicker than asking the text index for the likely ones.
const maxScanned = 30_000

// best returns up to n functions whose words are most like the seed's, in order.
func (s *similarity) best(v *indexer.View, q Query, n int) []index.ID {
	var matches []index.Match
	wantTests := s.g.Is(s.seed, index.TestCode)
	consider := func(id index.ID) {
		if id != s.seed && s.g.Kind(id).Callable() && (wantTests || !s.g.Is(id, index.TestCode)) {
			if words, _ := s.cosines(id); words > 0 {
				matches = append(matches, index.Match{ID: id, Score: float64(words)})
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
	slices.SortFunc(matches, index.Match.Compare)
	ids := make([]index.ID, min(n, len(matches)))
	for i := range ids {
		ids[i] = matches[i].ID
	}
	return ids
}

func (s *similarity) add(id index.ID, signals *Signals) {
	words, identifiers := s.cosines(id)
	signals[Words], signals[Identifiers] = float32(math.Sqrt(float64(words))), float32(math.Sqrt(float64(identifiers)))
	var shared, rarest float32
	for _, term := range s.g.Symbol(id).Terms {
		if !s.filter[int(term.Word())%len(s.filter)] {
			continue
		}
		if i, ok := s.vector.find(term); ok {
			rarity := s.vector.weights[i] / countWeights[s.vector.terms[i].Count()] / s.rarest
			if shared += rarity * rarity * rarity * rarity; term.Whole() {
				rarest = max(rarest, rarity)
			}
		}
	}
	signals[RareWords], signals[RarestName] = log1p(shared), rarest*rarest
	a, b := &s.profiles.of(s.g, s.seed).name, &s.profiles.of(s.g, id).name
	signals[Name] = a.shared(b) / a.lengths[0] / b.lengths[0]
	signals[SameName] = flag(s.g.Ref(id).Member() == s.g.Ref(s.seed).Member())
}

// A task compares symbols with the words that say what a change is for.
type task struct {
	g          *index.Graph
	vector     vector
	best       float64 // the highest BM25 score
	mentioned  []index.ID
	candidates []index.ID
	places     map[index.ID]float32 // by file
}

func newTask(g *index.Graph, q Query) *task {
	t := &task{g: g, vector: newVector(g, index.Terms(q.Task)), mentioned: q.Mentioned, places: map[index.ID]float32{}}
	t.candidates = slices.Clone(q.Mentioned)
	if len(t.vector.terms) == 0 {
		return t
	}
	// Tests repeat a feature's words, and would fill the list.
	for _, match := range q.Search(q.Task, 5*maxTaskMatches) {
		if len(t.candidates) < maxTaskMatches && (!g.Is(match.ID, index.TestCode) || len(t.candidates) < 3) {
			t.candidates = append(t.candidates, match.ID)
		}
		if !g.Is(match.ID, index.TestCode) {
			t.best = max(t.best, match.Score)
		}
	}
	return t
}

func (t *task) add(id index.ID, signals *Signals) {
	signals[Mentioned] = flag(slices.Contains(t.mentioned, id))
	if t.best == 0 {
		return
	}
	ref, file := t.g.Ref(id), t.g.FileOf(id)
	signals[TaskText] = float32(min(t.g.BM25(t.vector.terms, id)/t.best, 1))
	if signals[TaskText] > 0 {
		signals[TaskName] = t.share(ref.Name)
	}
	if _, ok := t.places[file]; !ok {
		t.places[file] = t.share(strings.TrimSuffix(ref.Path, path.Ext(ref.Path)))
	}
	signals[TaskPlace] = t.places[file]
}

// share returns the cosine of the task's words and a short text's.
func (t *task) share(text string) float32 {
	other := newVector(t.g, index.Terms(text))
	return t.vector.shared(&other) / t.vector.lengths[0] / other.lengths[0]
}
