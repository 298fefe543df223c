package rank

import (
	"path"
	"slices"
	"strings"

	"ripple/index"
)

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

// add gives a seed's candidates, whose places are known, the signals of the task.
func (t *task) add(seed *vector, candidates []Candidate) {
	files := map[index.ID]float32{}
	for i := range candidates {
		id, s := candidates[i].ID, &candidates[i].Signals
		s[Mentioned] = flag(slices.Contains(t.mentioned, id))
		if t.best > 0 {
			t.addText(seed, id, s)
		}
		if file := t.g.FileOf(id); s[TaskText] > files[file] && s.IsFitted() {
			files[file] = s[TaskText]
		}
	}
	for i := range candidates {
		candidates[i].Signals[TaskFile] = files[t.g.FileOf(candidates[i].ID)]
	}
}

func (t *task) addText(seed *vector, id index.ID, s *Signals) {
	ref := t.g.Ref(id)
	file := t.g.FileOf(id)
	if _, ok := t.places[file]; !ok {
		t.places[file] = t.share(strings.TrimSuffix(ref.Path, path.Ext(ref.Path)))
	}
	s[TaskPlace] = t.places[file]
	s[TaskText] = float32(min(t.g.BM25(t.vector.terms, id)/t.best, 1))
	if s[TaskText] == 0 {
		return
	}
	s[TaskName] = t.share(ref.Name)
	s[TaskSameFile] = s[TaskText] * s[SameFile]
	for _, term := range t.g.Symbol(id).Terms {
		i, ok := t.vector.find(term)
		if !ok {
			continue
		}
		rarity := t.vector.rarity(i) * t.vector.rarity(i)
		s[TaskRarest] = max(s[TaskRarest], rarity)
		if _, shared := seed.find(term); shared {
			s[TaskShared] = max(s[TaskShared], rarity)
		}
	}
}

// share returns the cosine of the task's words and a short text's.
func (t *task) share(text string) float32 {
	other := newVector(t.g, index.Terms(text))
	var dot float32
	for j, term := range other.terms {
		if i, ok := t.vector.find(term); ok && !term.Whole() {
			dot += t.vector.weights[i] * other.weights[j]
		}
	}
	return dot / t.vector.length / other.length
}
