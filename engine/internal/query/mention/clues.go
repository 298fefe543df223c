package mention

// This file reads all that a text may point at, for ranking, where a doubtful clue is
// still worth something.

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// Clues are what a text says of a project's code.
type Clues struct {
	Symbols []index.ID      // as [Symbols] gives them
	Frames  []index.ID      // of its stack traces, from the one that failed outwards
	Names   map[string]bool // each part of the words that are written as code

	steps map[[2]string]bool // the neighbours in its paths and dotted names
}

// Read returns the clues in a text.
func Read(v *indexed.View, text string) Clues {
	const maxFrames = 40
	g, languages := v.Graph, v.Snapshot.Languages
	text, libraries := withoutLibraries(g, languages, text)
	words := identifiers(languages, text)
	c := Clues{Frames: byPlace(g, languages, text, maxFrames), Names: map[string]bool{}, steps: map[[2]string]bool{}}
	named := byName(g, symbolid.NamesOf(v), words, identifiers(languages, libraries), len(c.Frames) > 0)
	for _, id := range slices.Concat(c.Frames, named) {
		c.Symbols = with(c.Symbols, g, id, maxSymbols)
	}
	for _, word := range words {
		for name := range strings.SplitSeq(word, ".") {
			c.Names[name] = true
		}
	}
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(`./\:`, r) })
		for i := 1; i < len(parts); i++ {
			c.steps[[2]string{parts[i-1], parts[i]}] = true
		}
	}
	return c
}

func endsPath(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`_-./\:`, r)
}

// OfFile returns how surely the text names a file, as a path or as a module: from 0 to 1.
func (c *Clues) OfFile(file string) float32 {
	folder := path.Dir(file)
	extension := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), extension)
	switch {
	case c.steps[[2]string{path.Base(folder), stem}]:
		return 1
	case c.steps[[2]string{stem, strings.TrimPrefix(extension, ".")}]:
		return 0.6
	case c.steps[[2]string{path.Base(path.Dir(folder)), path.Base(folder)}]:
		return 0.3
	}
	return 0
}
