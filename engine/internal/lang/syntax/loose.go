package syntax

import (
	"cmp"
	"iter"
	"slices"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/index"
)

// NoteLoose completes a file's facts, once they have their uses, with the filter of its loose words.
// One that is in a string is also there as [InString] spells it.
func NoteLoose(file *index.File, text *source.Text) {
	file.Loose = string(words.NewFilter(func(yield func(int, string) bool) {
		for offset, word := range Loose(file, text, words.All(text.Content)) {
			_, isInString := SpanAt(file.Strings, offset)
			if !yield(offset, word) || isInString && !yield(offset, InString(word)) {
				return
			}
		}
	}))
}

// InString returns what stands for a word of a string in a file's filter.
func InString(word string) string { return `"` + word }

// Loose yields those of a file's words, given in order, that its facts do not account for:
// they are in no comment, declare no symbol, and are no use of one.
func Loose(file *index.File, text *source.Text, all iter.Seq2[int, string]) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		known := knownOffsets(file, text)
		comments := file.Comments
		for offset, word := range all {
			for len(comments) > 0 && comments[0].End <= offset {
				comments = comments[1:]
			}
			for len(known) > 0 && known[0] < offset {
				known = known[1:]
			}
			isLoose := (len(comments) == 0 || offset < comments[0].Start) && (len(known) == 0 || known[0] != offset)
			if isLoose && !yield(offset, word) {
				return
			}
		}
	}
}

// knownOffsets returns the starts of the words that declare or use a symbol, in order.
func knownOffsets(file *index.File, text *source.Text) []int {
	offsets := make([]int, 0, len(file.Uses)+len(file.Symbols))
	add := func(offset int) {
		if offset < len(text.Content) && (text.Content[offset] == '$' || text.Content[offset] == '#') {
			offset++
		}
		offsets = append(offsets, offset)
	}
	for i := range file.Uses {
		use := &file.Uses[i]
		isResolved := !use.To.IsOutside() || use.To.Space == index.Foreign || use.To.Space == index.Unnamed ||
			use.To.Space.IsKey()
		if isResolved && use.Kind&index.Unwritten == 0 {
			add(text.LineStart(use.Line) + use.Col - 1)
		}
	}
	for _, symbol := range file.Symbols[1:] {
		for _, decl := range symbol.Decls {
			add(decl.Name)
		}
	}
	slices.Sort(offsets)
	return offsets
}

// SpanAt returns the one of some spans, in order, that holds an offset.
func SpanAt(spans []index.Span, offset int) (index.Span, bool) {
	i, _ := slices.BinarySearchFunc(spans, offset, func(s index.Span, offset int) int {
		return cmp.Compare(s.End, offset+1)
	})
	if i == len(spans) || offset < spans[i].Start {
		return index.Span{}, false
	}
	return spans[i], true
}
