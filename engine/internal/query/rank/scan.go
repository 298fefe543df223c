package rank

// This file matches a task with the text of every symbol and of every file, in one pass.

import (
	"math"

	"ripple/index"
)

// A scan holds the BM25 scores of a task, each over the best outside tests.
type scan struct {
	scores []byPart // by ID; a file's are those of all its text
	best   byPart   // the scores of the best symbol, as they were

	files     []fileWords
	holders   []int // the number of files that have each of the task's words
	totalSize float32
}

// fileWords is how often a file has those of the task's words that it has.
type fileWords struct {
	id     index.ID
	size   float32
	words  []int32 // by their positions in the wording
	counts []float32
}

// saturate is BM25's weight for a count of a word, in a text of some length over the usual one.
func saturate(count, length float32) float32 {
	const k1, b = 1.2, 0.75
	return count * (k1 + 1) / (count + k1*(1-b+b*length))
}

// newScan matches a task with some files.
func newScan(g *index.Graph, w *wording, files []index.ID) *scan {
	s := &scan{scores: make([]byPart, g.Len()), holders: make([]int, len(w.terms))}
	rarities := make([]float32, len(w.terms))
	counts := make([]float32, len(w.terms))
	for i, term := range w.terms {
		rarities[i] = float32(g.Rarity(term))
	}
	usual := float32(g.UsualLength())
	type word struct {
		position int32
		count    float32
	}
	var held []word // by one symbol
	for _, file := range files {
		f := fileWords{id: file}
		symbols := g.Facts(file).Symbols
		for n := range symbols {
			length := 0
			held = held[:0]
			for _, term := range symbols[n].Terms {
				length += term.Count()
				if i := *w.slotOf(w.slots, term) - 1; i >= 0 {
					held = append(held, word{i, float32(term.Count())})
				}
			}
			f.size += float32(length)
			score := &s.scores[file+index.ID(n)]
			for _, h := range held {
				if counts[h.position] == 0 {
					f.words = append(f.words, h.position)
				}
				counts[h.position] += h.count
				score.add(w.stress[h.position], rarities[h.position]*saturate(h.count, float32(length)/usual))
			}
			if !g.Is(file+index.ID(n), index.TestCode) {
				s.best.raise(*score)
			}
		}
		for _, i := range f.words {
			f.counts = append(f.counts, counts[i])
			counts[i] = 0
			s.holders[i]++
		}
		s.files = append(s.files, f)
		s.totalSize += f.size
	}
	for id := range s.scores {
		s.scores[id].over(s.best)
	}
	s.scoreFiles(g, w)
	return s
}

func (s *scan) scoreFiles(g *index.Graph, w *wording) {
	n := float64(len(s.files))
	rarities := make([]float32, len(s.holders))
	for i, holders := range s.holders {
		rarities[i] = float32(math.Log(1 + (n-float64(holders)+0.5)/(float64(holders)+0.5)))
	}
	var best byPart
	for _, f := range s.files {
		for j, i := range f.words {
			s.scores[f.id].add(w.stress[i], rarities[i]*saturate(f.counts[j], f.size*float32(n)/s.totalSize))
		}
		if !g.Is(f.id, index.TestCode) {
			best.raise(s.scores[f.id])
		}
	}
	for _, f := range s.files {
		s.scores[f.id].over(best)
	}
}

func (p *byPart) add(weights byPart, x float32) {
	for part := range p {
		p[part] += float32(weights[part] * x) // rounded, so that no machine fuses the two steps
	}
}

func (p *byPart) raise(other byPart) {
	for part := range p {
		p[part] = max(p[part], other[part])
	}
}

// over divides by the best, and bounds what a test can gain by being better still.
func (p *byPart) over(best byPart) {
	const bound = 1.5
	for part := range p {
		if p[part] > 0 {
			p[part] = min(p[part]/best[part], bound)
		}
	}
}
