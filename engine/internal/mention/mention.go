// Package mention finds the code that a piece of text points at: the places in a
// stack trace or a compiler's output, and the identifiers in a sentence.
package mention

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ripple/engine/internal/language"
	"ripple/engine/internal/symbolid"
	"ripple/index"
)

// A Location is a line of a file, as some program printed it.
type Location struct {
	Path string
	Line int
}

// locationPattern matches `File "a.py", line 3`, `a.ts(3,1)` and `a.go:3`. The last
// is how Go, Node, pytest, rustc, gcc and Java all put it.
var locationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`File "([^"\n]+)", line (\d+)|([^\s:()"'<>,;\[\]]+\.[A-Za-z]\w*)(?::|\()(\d+)`)
})

// Locations returns the places that a text names, in its order.
func Locations(text string) []Location {
	var found []Location
	for _, m := range locationPattern().FindAllStringSubmatch(text, -1) {
		if line, err := strconv.ParseInt(m[2]+m[4], 10, 32); err == nil {
			found = append(found, Location{path.Clean(strings.ReplaceAll(m[1]+m[3], `\`, "/")), int(line)})
		}
	}
	return found
}

// Parted returns a path with slashes for its spaces. Output seldom quotes a path, so
// [Locations] may give only what follows the last space.
func Parted(file string) string { return strings.ReplaceAll(file, " ", "/") }

// Files returns the files that a printed path may mean. It may be absolute, on any
// machine, or relative to any folder, so those that share its longest end are taken.
func Files(g *index.Graph, printed string) []index.ID {
	var best []index.ID
	parts, longest := strings.Split(strings.TrimLeft(Parted(printed), "./"), "/"), 1
	for file := range g.Files() {
		if path.Base(Parted(file.Path)) != parts[len(parts)-1] {
			continue
		}
		own, shared := strings.Split(Parted(file.Path), "/"), 0
		for shared < min(len(own), len(parts)) && own[len(own)-1-shared] == parts[len(parts)-1-shared] {
			shared++
		}
		// A name alone is not enough where both paths go on, as another package's may.
		if shared == 1 && len(own) > 1 && len(parts) > 1 {
			continue
		}
		if shared *= 2; shared == 2*len(own) {
			shared++
		}
		if shared > longest {
			best, longest = nil, shared
		}
		if shared == longest {
			best = append(best, file.ID)
		}
	}
	return best
}

// maxMeanings is how many symbols a word may name, and still point at them.
const maxMeanings = 3

// maxSymbols is how many symbols one text may point at.
const maxSymbols = 6

// Symbols returns the symbols that a text points at: first by place, then by name.
func Symbols(g *index.Graph, text string) []index.ID {
	var found []index.ID
	add := func(ids ...index.ID) {
		for _, id := range ids {
			if len(ids) <= maxMeanings && len(found) < maxSymbols && g.Kind(id) != index.KindFile && !slices.Contains(found, id) {
				found = append(found, id)
			}
		}
	}
	owners := map[string]func(line int) index.ID{} // nil if a path means no one file
	for _, place := range Locations(text) {
		if _, ok := owners[place.Path]; !ok && len(found) < maxSymbols {
			owners[place.Path] = nil
			if files := Files(g, place.Path); len(files) == 1 {
				owners[place.Path] = symbolid.Owners(g, files[0])
			}
		}
		if owner := owners[place.Path]; owner != nil {
			add(owner(place.Line))
		}
	}

	traced, words := len(found) > 0, identifiers(locationPattern().ReplaceAllString(text, " "))
	if len(words) == 0 {
		return found
	}
	named := map[string][]index.ID{}
	for _, word := range words {
		named[index.Ref{Name: word}.Member()] = nil
	}
	for id := range index.ID(g.Len()) {
		member := g.Ref(id).Member()
		if ids, wanted := named[member]; wanted && g.Kind(id) != index.KindOutside && (!traced || g.Kind(id) != index.KindField) {
			named[member] = append(ids, id)
		}
	}
	for _, word := range words {
		ids := named[index.Ref{Name: word}.Member()]
		qualified := slices.DeleteFunc(slices.Clone(ids), func(id index.ID) bool { return !strings.HasSuffix("."+word, "."+g.Ref(id).Name) })
		if len(qualified) > 0 {
			ids = qualified
		}
		if code := slices.DeleteFunc(slices.Clone(ids), func(id index.ID) bool { return g.Is(id, index.TestCode) }); len(code) > 0 {
			ids = code
		}
		add(ids...)
	}
	return found
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`?[\\pL_][\\pL\\pN_]*(?:(?:\\.|::)[\\pL_][\\pL\\pN_]*)*\\(?")
})

// identifiers returns the words that are written as code: in backticks, called,
// qualified, or joined from several words.
func identifiers(text string) []string {
	var words []string
	for _, match := range wordPattern().FindAllString(text, -1) {
		word := strings.ReplaceAll(strings.Trim(match, "`("), "::", ".")
		joined := strings.ContainsAny(word, "_.") || word[1:] != strings.ToLower(word[1:]) && word != strings.ToUpper(word)
		if (joined || len(match) > len(word)) && language.Of(word) == nil {
			words = append(words, word)
		}
	}
	return words
}
