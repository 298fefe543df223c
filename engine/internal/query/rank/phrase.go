package rank

// Code that is changed together often shares a turn of phrase, such as "len(args) ==",
// whose words are each too common to count. The index has no phrases, so they are read
// from the source, and only for the candidates that are likely already.

import (
	"iter"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/top"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// maxPhrased is the number of candidates whose phrases are compared.
const maxPhrased = 64

// strongest returns the n likeliest of some candidates, in order.
func strongest(candidates []Candidate, n int) []*Candidate {
	best := top.New(n, (*Candidate).Compare)
	for i := range candidates {
		best.Add(&candidates[i])
	}
	return best.Sorted()
}

// sharedPhrases yields each candidate that has any of some phrases, with the number of
// candidates that have each of those.
func sharedPhrases(v *indexed.View, phrases []uint32, candidates []*Candidate) iter.Seq2[*Candidate, []int] {
	holders := make([]int, len(phrases))
	shared := make([][]int, len(candidates))
	for i, c := range candidates {
		shared[i] = common(phrases, phrasesOf(v, c.ID))
		for _, phrase := range shared[i] {
			holders[phrase]++
		}
	}
	return func(yield func(*Candidate, []int) bool) {
		for i, c := range candidates {
			var counts []int
			for _, phrase := range shared[i] {
				counts = append(counts, holders[phrase])
			}
			if len(counts) > 0 && !yield(c, counts) {
				return
			}
		}
	}
}

// addPhrases gives the strongest of some candidates the signal RarestPhrase.
func addPhrases(v *indexed.View, seed index.ID, candidates []Candidate) {
	for c, holders := range sharedPhrases(v, phrasesOf(v, seed), strongest(candidates, maxPhrased)) {
		c.Signals[RarestPhrase] = 1 / sqrt(float32(slices.Min(holders)))
	}
}

// addQuotes gives the strongest of some candidates the signal Quoted. It finds the
// function that wrote an error message, and the one whose code a report has pasted.
func addQuotes(v *indexed.View, task string, candidates []Candidate) {
	phrases := appendPhrases(nil, task)
	slices.Sort(phrases)
	for c, holders := range sharedPhrases(v, slices.Compact(phrases), strongest(candidates, maxPhrased)) {
		var sum float32
		for _, n := range holders {
			sum += 1 / float32(n*n)
		}
		c.Signals[Quoted] = log1p(sum)
	}
}

// common returns the positions in one sorted set of what another has too.
func common(a, b []uint32) (positions []int) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			positions = append(positions, i)
			i++
		}
	}
	return positions
}

// knownPhrases holds the phrases of those symbols of a view that have been compared.
type knownPhrases struct{ sync.Map }

// phrasesOf returns the sorted hashes of a function's runs of three words or signs.
func phrasesOf(v *indexed.View, id index.ID) []uint32 {
	known := indexed.Derive(v, func(*indexed.View) *knownPhrases { return new(knownPhrases) })
	if phrases, ok := known.Load(id); ok {
		return phrases.([]uint32)
	}
	code, ok, _ := v.CodeOf(id) // a file that has just changed fails the selection, if it is wanted
	if !ok || !v.Graph.Kind(id).Callable() {
		return nil
	}
	var phrases []uint32
	for _, decl := range v.Graph.Symbol(id).Decls {
		phrases = appendPhrases(phrases, code.Plain.Content[decl.Start:decl.End])
	}
	slices.Sort(phrases)
	phrases = slices.Clip(slices.Compact(phrases))
	known.Store(id, phrases)
	return phrases
}

func appendPhrases(phrases []uint32, text string) []uint32 {
	const prime = 16777619
	var first, second uint32
	for i := 0; i < len(text); {
		word := text[i : i+max(len(lexer.WordAt(text, i)), 1)]
		i += len(word)
		if word[0] <= ' ' {
			continue
		}
		third := uint32(xxhash.Sum64String(word))
		if first != 0 {
			phrases = append(phrases, (first*prime+second)*prime+third)
		}
		first, second = second, third
	}
	return phrases
}
