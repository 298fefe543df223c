package rank

// This file takes a task's text apart into the words that are matched.

import (
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/index"
)

// The parts of a task. Each holds the one before it.
const (
	title = iota
	plain // all but its blocks of code and output
	whole
	parts
)

// byPart holds a number for each part of a task.
type byPart [parts]float32

// A wording is a task's words, each with its weight in each part.
type wording struct {
	vector
	stress []byPart // by position: zero if the part lacks the word, and more if it repeats it
	slots  []int32
}

// Title returns the first line of a task, which says most of what it is about.
func Title(task string) string {
	const maxTitle = 300
	line, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	return prose.Clip(strings.TrimSpace(line), maxTitle)
}

// IsQuestion reports whether a task asks about the code, and does not report a fault in it.
func IsQuestion(task string) bool {
	first, _, _ := strings.Cut(strings.ToLower(Title(task)), " ")
	openers := []string{"how", "what", "where", "which", "who", "why", "explain", "show", "trace"}
	isOneLine := !strings.Contains(strings.TrimSpace(task), "\n")
	return isOneLine && (strings.HasSuffix(Title(task), "?") || slices.Contains(openers, first))
}

// fillers are words of English that say nothing of code. Code seldom has them, so they would count as rare.
var fillers = sync.OnceValue(func() []index.Term {
	return index.Terms(`about also am an and are as at be because been being but by can come could did do does doesn don
		explain for from had happen has have he hello here hi how however if in into is isn it its just me might my of on or our
		please really seem she should so than thank that the their them then there these they this those to too us very was we
		were what when where which who why will with work would you your`)
})

// Keywords returns the terms of a text, less the words that say nothing of code.
func Keywords(text string) []index.Term {
	return slices.DeleteFunc(index.Terms(text), func(t index.Term) bool {
		_, found := (&vector{terms: fillers()}).find(t)
		return found
	})
}

var (
	// boilerplate is what a tracker's template leaves in a report.
	boilerplate = lazy.Regexp(`(?s)<!--.*?-->`)
	codeBlock   = lazy.Regexp("(?s:```.*?```)|(?m:^(?:\t|  |>>> ).*)")
)

func newWording(g *index.Graph, task string) *wording {
	texts := [parts]string{title: Title(task)}
	texts[whole] = texts[title] + "\n" + boilerplate().ReplaceAllString(strings.TrimPrefix(task, texts[title]), " ")
	texts[plain] = codeBlock().ReplaceAllString(texts[whole], " ")

	w := &wording{vector: newVector(g, Keywords(texts[whole]))}
	w.slots = w.newSlots()
	w.stress = make([]byPart, len(w.terms))
	for part, text := range texts {
		for _, term := range index.Terms(text) {
			if i, ok := w.find(term); ok {
				w.stress[i][part] = countWeights[term.Count()]
			}
		}
	}
	return w
}

// match returns how much of a name each part has, times how rare that is.
func (w *wording) match(g *index.Graph, name string) (match byPart) {
	var total float32
	for _, term := range index.Terms(name) {
		if term.Whole() {
			continue
		}
		rarity := float32(g.Rarity(term)) / w.rarest
		total += rarity
		if i, ok := w.find(term); ok {
			for part, stress := range w.stress[i] {
				match[part] += rarity * min(stress, 1)
			}
		}
	}
	for part := range match {
		match[part] /= sqrt(total + 0.25)
	}
	return match
}
