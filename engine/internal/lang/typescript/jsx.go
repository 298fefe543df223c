package typescript

// This file finds the spaces in JSX that are shown.

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

// addShownSpaces adds a word for each. A run of them is one, however it is written, as a browser shows it so.
func (r *reader) addShownSpaces() {
	var spaces []syntax.Word
	for element := range r.Tree.Captured("markup") {
		if tag := element.Child(0).Field("name"); tag.Says(verbatimElements...) {
			spaces = append(spaces, verbatimWords(element)...)
		}
		last := -1
		for _, at := range r.spacesIn(element) {
			if last < 0 || len(r.WordsIn(syntax.Span{Start: last, End: at})) > 0 {
				spaces = append(spaces, syntax.NewWord(" ", at, 0))
			}
			last = at
		}
	}
	r.Insert(spaces)
}

// verbatimWords returns a word for each run of spaces inside a line of an element that shows them all.
func verbatimWords(element tree.Node) (words []syntax.Word) {
	for n := range element.All() {
		if !n.Is("jsx_text") {
			continue
		}
		for _, run := range whiteSpace().FindAllString(n.Text(), -1) {
			if run != " " && !strings.Contains(run, "\n") {
				words = append(words, syntax.NewWord(run, n.Start(), 0))
			}
		}
	}
	return words
}

var whiteSpace = lazy.Regexp(`[ \t\n]+`)

// spacesIn returns the offsets of the spaces among an element's children. JSX drops the white
// space at either end of a text if that holds a line break.
func (r *reader) spacesIn(element tree.Node) (offsets []int) {
	start := element.Start()
	for part := range element.Children() {
		if part.Is("jsx_text", "html_character_reference") {
			continue
		}
		text := r.Text.Content[start:part.Start()]
		for _, run := range whiteSpace().FindAllStringIndex(text, -1) {
			if isInner := run[0] > 0 && run[1] < len(text); isInner || !strings.Contains(text[run[0]:run[1]], "\n") {
				offsets = append(offsets, start+run[0])
			}
		}
		if part.Has("layout.skip") && part.Child(0).Is("string") { // {" "}
			offsets = append(offsets, part.Start())
		}
		start = part.End()
	}
	return offsets
}
