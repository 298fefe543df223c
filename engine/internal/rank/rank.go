// Package rank estimates how likely each symbol is to be needed by whoever changes
// some others.
//
// The estimate is a logistic blend of a few named signals. Its weights are in
// weights.go, which the command in ./fit writes from real commits. It reads no git
// history, and equal input gives equal output.
package rank

import (
	"math"
	"path"
	"slices"

	"ripple/engine/internal/indexer"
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
	Seed    index.ID // the one that it is most related to
	Score   float64  // roughly the chance that the change goes on to touch it
	Signals Signals
}

// Compare puts the likelier candidate first, and of equals the one with the lower ID.
func (c Candidate) Compare(other Candidate) int {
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
func Rank(v *indexer.View, q Query) []Candidate {
	g := v.Graph
	task := newTask(g, q)
	seeds := map[index.ID]bool{}
	for _, seed := range q.Seeds {
		seeds[seed] = true
	}
	var all []Candidate
	position := map[index.ID]int{}
	for _, seed := range q.Seeds[:min(len(q.Seeds), maxSeeds)] {
		for _, c := range newRelation(v, seed, q, task).candidates() {
			if i, known := position[c.ID]; seeds[c.ID] {
				continue
			} else if !known {
				position[c.ID], all = len(all), append(all, c)
			} else if c.Score > all[i].Score {
				all[i] = c
			}
		}
	}
	slices.SortFunc(all, Candidate.Compare)
	return all
}

// A relation gathers the signals between one seed and the symbols around it.
type relation struct {
	g     *index.Graph
	seed  index.ID
	text  *similarity
	task  *task
	found []Candidate
	slots map[index.ID]int
	files map[index.ID]float32 // the best WordRank in each other file
}

func newRelation(v *indexer.View, seed index.ID, q Query, task *task) *relation {
	r := &relation{g: v.Graph, seed: seed, text: newSimilarity(v, seed), task: task, files: map[index.ID]float32{}, slots: make(map[index.ID]int, 512), found: make([]Candidate, 0, 512)}
	for rank, id := range r.text.best(v, q, maxSimilar) {
		r.of(id)[WordRank] = 1 / float32(math.Sqrt(float64(rank+1)))
		if file := r.g.FileOf(id); r.files[file] == 0 && file != r.g.FileOf(seed) {
			r.files[file] = r.of(id)[WordRank]
		}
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
		i, r.found = len(r.found), append(r.found, Candidate{ID: id, Seed: r.seed})
		r.slots[id] = i
	}
	return &r.found[i].Signals
}

func (r *relation) candidates() []Candidate {
	found := slices.DeleteFunc(r.found, func(c Candidate) bool {
		kind := r.g.Kind(c.ID)
		return c.ID == r.seed || kind == index.KindFile || kind == index.KindOutside
	})
	for i := range found {
		c := &found[i]
		r.addPlace(c.ID, &c.Signals)
		r.addNature(c.ID, &c.Signals)
		r.text.add(c.ID, &c.Signals)
		r.task.add(c.ID, &c.Signals)
		for _, s := range [...]Signal{SharedCallers, SharedCallees, SharedData, TwoSteps} {
			c.Signals[s] = log1p(c.Signals[s])
		}
		c.Score = c.Signals.Probability(&weights)
	}
	return found
}

func (r *relation) addPlace(id index.ID, s *Signals) {
	g := r.g
	parent := g.Parent(id)
	s[SameType] = flag(parent == g.Parent(r.seed) && g.Kind(parent) != index.KindFile)
	if g.FileOf(id) != g.FileOf(r.seed) {
		s[FileLikeness] = r.files[g.FileOf(id)]
		s[SameFolder] = flag(path.Dir(g.Ref(id).Path) == path.Dir(g.Ref(r.seed).Path))
		return
	}
	a, b := g.Symbol(id).Decls[0], g.Symbol(r.seed).Decls[0]
	lines := max(a.StartLine-b.EndLine, b.StartLine-a.EndLine, 0)
	s[SameFile], s[Nearby] = 1, 1/(1+float32(lines)/40)
	s[Adjacent] = flag(max(id, r.seed)-min(id, r.seed) == 1)
	s[SmallFile] = 1 / float32(math.Sqrt(1+float64(g.Symbol(g.FileOf(id)).Decls[0].EndLine)/100))
}

func (r *relation) addNature(id index.ID, s *Signals) {
	g := r.g
	s[Bias] = 1
	s[Size] = log1p(float32(g.Symbol(id).Size)) - 4
	s[Constructor] = flag(g.Kind(id) == index.KindConstructor)
	s[Branching] = log1p(float32(len(g.Uses(id)))) - 2
	s[Popular] = log1p(float32(len(g.Users(id))))
	s[NotFunction] = flag(!g.Kind(id).Callable())
	s[Test] = flag(g.Is(id, index.TestCode) && !g.Is(r.seed, index.TestCode))
	s[Generated] = flag(g.Is(id, index.Generated) && !g.Is(r.seed, index.Generated))
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func log1p(x float32) float32 {
	if x == 0 {
		return 0
	}
	return float32(math.Log1p(float64(x)))
}
