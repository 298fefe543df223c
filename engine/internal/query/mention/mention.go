// Package mention finds the code that a piece of text points at: the places in a
// stack trace or a compiler's output, and the identifiers in a sentence.
package mention

import (
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// maxMeanings is how many symbols a word may name, and still point at them.
const maxMeanings = 3

// maxSymbols is how many symbols one text may point at.
const maxSymbols = 6

// Symbols returns the symbols that a text points at: first by place, from the frame that
// failed outwards, and then by name.
func Symbols(v *indexed.View, text string) []index.ID { return Read(v, text).Symbols }

// with adds a symbol to those found, if it is new and there is room.
func with(found []index.ID, g *index.Graph, id index.ID, room int) []index.ID {
	if len(found) == room || g.Kind(id) == index.KindFile || slices.Contains(found, id) {
		return found
	}
	return append(found, id)
}

func byPlace(g *index.Graph, languages *lang.Set, text string, room int) (found []index.ID) {
	places := languages.Locations(text)
	if languages.InnermostLast(text) {
		slices.Reverse(places)
	}
	owners := map[string]func(line int) index.ID{} // nil if a path means no one file
	for _, place := range places {
		if _, ok := owners[place.Path]; !ok && len(found) < room {
			owners[place.Path] = nil
			if meant := files(g, languages, place.Path); len(meant) == 1 {
				owners[place.Path] = symbolid.Owners(g, meant[0])
			}
		}
		if owner := owners[place.Path]; owner != nil {
			found = with(found, g, framed(g, owner(place.Line), place), room)
		}
	}
	return found
}

// framed returns the function that a frame names, given the symbol at its line. The two
// differ if the file has been edited since, or the trace is of another version.
func framed(g *index.Graph, atLine index.ID, frame lang.Location) index.ID {
	if frame.Function == "" || g.Ref(atLine).Member() == frame.Function {
		return atLine
	}
	distance := func(id index.ID) int {
		decls := g.Symbol(id).Decls
		return max(decls[0].StartLine-frame.Line, frame.Line-decls[len(decls)-1].EndLine)
	}
	var namesakes []index.ID
	for id := range g.Siblings(atLine) {
		if g.Kind(id).Callable() && g.Ref(id).Member() == frame.Function {
			namesakes = append(namesakes, id)
		}
	}
	if len(namesakes) == 0 { // as for a nested function, which is no symbol
		return atLine
	}
	return slices.MinFunc(namesakes, func(a, b index.ID) int { return distance(a) - distance(b) })
}

// byName returns the symbols that words name. A doubtful word must name a member together
// with its type. In a trace, whose lines of code are full of them, no word names a field.
func byName(g *index.Graph, names symbolid.Names, words, doubtful []string, traced bool) (found []index.ID) {
	for i, word := range slices.Concat(words, doubtful) {
		ids := slices.Clone(names[index.Ref{Name: word}.Member()])
		sure := i < len(words)
		ids = slices.DeleteFunc(ids, func(id index.ID) bool { return traced && g.Kind(id) == index.KindField })
		qualified := slices.DeleteFunc(slices.Clone(ids), func(id index.ID) bool {
			name := g.Ref(id).Name
			return !strings.HasSuffix("."+word, "."+name) || !sure && !strings.Contains(name, ".")
		})
		if len(qualified) > 0 || !sure {
			ids = qualified
		}
		isTest := func(id index.ID) bool { return g.Is(id, index.TestCode) }
		if code := slices.DeleteFunc(slices.Clone(ids), isTest); len(code) > 0 {
			ids = code
		}
		if len(ids) <= maxMeanings {
			found = append(found, ids...)
		}
	}
	return found
}

var wordPattern = lazy.Regexp("`?[\\pL_][\\pL\\pN_]*(?:(?:\\.|::)[\\pL_][\\pL\\pN_]*)*\\(?")

// identifiers returns the words that are written as code: in backticks, called,
// qualified, or joined from several words.
func identifiers(languages *lang.Set, text string) []string {
	var words []string
	seen := map[string]bool{}
	for _, match := range wordPattern().FindAllString(languages.WithoutLocations(text), -1) {
		word := strings.ReplaceAll(strings.Trim(match, "`("), "::", ".")
		isMixedCase := word[1:] != strings.ToLower(word[1:]) && word != strings.ToUpper(word)
		joined := strings.ContainsAny(word, "_.") || isMixedCase
		if (joined || len(match) > len(word)) && languages.Of(word) == nil && !seen[word] {
			seen[word] = true
			words = append(words, word)
		}
	}
	return words
}
