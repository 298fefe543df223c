// Package rank estimates how likely each symbol is to be needed by whoever changes
// some others, or sets about a task.
//
// A weighted sum of a few named signals gives each candidate a strength, and the
// candidates share the chances by their strengths. The weights are in weights.go and
// weights_tasks.go, which the command in ./fit writes from real commits and bug reports.
// Ranking reads no git history, and equal input gives equal output.
package rank

import (
	"maps"
	"math"
	"path"
	"slices"

	"ripple/engine/internal/answer/indexed"
	"ripple/index"
)

// A Query says what is being changed, and what for.
type Query struct {
	Seeds     []index.ID
	Task      string
	Mentioned []index.ID // by the task

	// Search returns up to n symbols that match a text, the best first.
	Search func(text string, n int) []index.Match
}

// A Candidate is a symbol that may be needed.
type Candidate struct {
	ID      index.ID
	Seed    index.ID // the one that it is most related to; itself, if it was found by a task alone
	Score   float64  // roughly the chance that the change goes on to touch it
	Signals Signals
}

// Compare puts the likelier candidate first, and of equals the one with the lower ID.
func (c *Candidate) Compare(other *Candidate) int {
	return index.Match{ID: c.ID, Score: c.Score}.Compare(index.Match{ID: other.ID, Score: other.Score})
}

// How many symbols each source of candidates may bring.
const (
	maxSeeds       = 24
	maxSimilar     = 200
	maxTaskMatches = 60
	maxSameFile    = 300 // the nearest
)

// Rank returns the candidates for a query, the likeliest first.
func Rank(v *indexed.View, q Query) []*Candidate {
	task := newTask(v.Graph, q)
	best := make(map[index.ID]*Candidate, usualCandidates)
	for _, seed := range q.Seeds[:min(len(q.Seeds), maxSeeds)] {
		found := newRelation(v, seed, q, task).candidates()
		for i := range found {
			if c := &found[i]; best[c.ID] == nil || c.Score > best[c.ID].Score {
				best[c.ID] = c
			}
		}
	}
	for _, seed := range q.Seeds {
		delete(best, seed)
	}
	return slices.SortedFunc(maps.Values(best), (*Candidate).Compare)
}

// usualCandidates is room enough for most seeds' candidates.
const usualCandidates = 512

// A relation gathers the signals between one seed and the symbols around it.
type relation struct {
	v     *indexed.View
	g     *index.Graph
	seed  index.ID
	text  *similarity
	task  *task
	found []Candidate
	slots map[index.ID]int
}

func newRelation(v *indexed.View, seed index.ID, q Query, task *task) *relation {
	r := &relation{
		v: v, g: v.Graph, seed: seed, text: newSimilarity(v, seed), task: task,
		slots: make(map[index.ID]int, usualCandidates), found: make([]Candidate, 0, usualCandidates),
	}
	for _, match := range r.text.best(v, q, maxSimilar) {
		r.of(match.ID)
	}
	r.addGraph()
	for id := range r.g.Siblings(seed) {
		if max(id, seed)-min(id, seed) <= maxSameFile && (r.g.Kind(id).Callable() || r.g.Kind(id).IsType()) {
			r.of(id)
		}
	}
	for _, id := range task.candidates {
		r.of(id)
	}
	return r
}

// of returns a symbol's signals, and makes it a candidate.
func (r *relation) of(id index.ID) *Signals {
	i, ok := r.slots[id]
	if !ok {
		i = len(r.found)
		r.found = append(r.found, Candidate{ID: id, Seed: r.seed})
		r.slots[id] = i
	}
	return &r.found[i].Signals
}

// candidates completes the signals, and scores them.
func (r *relation) candidates() []Candidate {
	found := slices.DeleteFunc(r.found, func(c Candidate) bool {
		kind := r.g.Kind(c.ID)
		return c.ID == r.seed || kind == index.KindFile || kind == index.KindOutside
	})
	for i := range found {
		c := &found[i]
		r.addPlace(c.ID, &c.Signals)
		r.addOwnSignals(c.ID, &c.Signals)
		r.text.add(c.ID, &c.Signals)
		for _, s := range [...]Signal{SharedCallers, SharedData, TwoSteps} {
			c.Signals[s] = log1p(c.Signals[s])
		}
	}
	r.task.add(&r.text.vector, found)
	score(found, &symbolWeights)
	addPhrases(r.v, r.seed, found)
	score(found, &symbolWeights)
	return found
}

// score shares the chances among the candidates of one seed, or of a task.
func score(candidates []Candidate, weights *Signals) {
	total := 1.0
	for i := range candidates {
		c := &candidates[i]
		c.Score = c.Signals.Strength(weights)
		if c.Signals.IsFitted() {
			total += c.Score
		}
	}
	for i := range candidates {
		candidates[i].Score = Score(candidates[i].Score / total)
	}
}

func (r *relation) addPlace(id index.ID, s *Signals) {
	g := r.g
	if g.FileOf(id) == g.FileOf(r.seed) {
		s[SameFile] = 1
		s[Nearby] = nearness(g, id, r.seed)
		return
	}
	folder, _ := path.Split(g.Ref(id).Path)
	seedFolder, _ := path.Split(g.Ref(r.seed).Path)
	s[SameFolder] = flag(folder == seedFolder)
	s[Aside] = flag(isAuxiliary(folder) && !isAuxiliary(seedFolder))
	s[LinkAfar] = max(s[Caller], s[Callee])
}

// nearness returns 1 for two symbols of a file that touch, and less the more lines part them.
func nearness(g *index.Graph, one, other index.ID) float32 {
	a := g.Symbol(one).Decls[0]
	b := g.Symbol(other).Decls[0]
	return 1 / (1 + float32(max(a.StartLine-b.EndLine, b.StartLine-a.EndLine, 0))/40)
}

func (r *relation) addOwnSignals(id index.ID, s *Signals) {
	g := r.g
	own, seeds := size(g, id), size(g, r.seed)
	s[Bias] = 1
	s[Size] = own
	s[SizeGap] = max(own-seeds, seeds-own)
	s[SizeMatch] = own * seeds
	s[Implicit] = flag(g.Kind(id) == index.KindConstructor || g.Is(id, index.Implicit))
	s[NotFunction] = flag(!g.Kind(id).Callable())
	s[Test] = flag(g.Is(id, index.TestCode) && !g.Is(r.seed, index.TestCode))
	s[Generated] = flag(g.Is(id, index.Generated) && !g.Is(r.seed, index.Generated))
}

// size returns the logarithm of a symbol's length, which is zero for a usual function.
// It is bounded by the sizes that the weights were fitted to.
func size(g *index.Graph, id index.ID) float32 {
	return log1p(float32(min(g.Symbol(id).Size, 2000))) - 4
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func log1p(x float32) float32 {
	if x == 0 {
		return 0
	}
	return float32(math.Log1p(float64(x)))
}
