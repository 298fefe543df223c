// Package words finds whole words in a text, as "grep -w" does, and remembers in a few
// bytes which words a text holds.
package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_'
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N)
}

// Of returns the word in a name, less a sigil such as that of "$total". It is empty for a
// name that is not one word.
func Of(name string) string {
	word := strings.TrimFunc(name, func(r rune) bool { return !inWord(r) })
	if strings.ContainsFunc(word, func(r rune) bool { return !inWord(r) }) {
		return ""
	}
	return word
}

// All yields the words of a text that could be names, each with its offset.
func All(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := -1
		emit := func(end int) bool {
			return start < 0 || '0' <= text[start] && text[start] <= '9' || yield(start, text[start:end])
		}
		for i, r := range text {
			if inWord(r) {
				if start < 0 {
					start = i
				}
				continue
			}
			if !emit(i) {
				return
			}
			start = -1
		}
		emit(len(text))
	}
}

// A Set holds some words.
type Set map[string]bool

// few is the number of words up to which it is quicker to search for each.
const few = 8

// In yields the places at which a text has any of the words, in order.
func (s Set) In(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if len(s) > few {
			for offset, word := range All(text) {
				if s[word] && !yield(offset, word) {
					return
				}
			}
			return
		}
		var spans [][2]int
		for word := range s {
			spans = appendPlaces(spans, text, word)
		}
		slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
		for _, span := range spans {
			if !yield(span[0], text[span[0]:span[1]]) {
				return
			}
		}
	}
}

func appendPlaces(spans [][2]int, text, word string) [][2]int {
	for end := 0; word != ""; {
		i := strings.Index(text[end:], word)
		if i < 0 {
			break
		}
		start := end + i
		end = start + len(word)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if !inWord(before) && !inWord(after) {
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// IsPlain reports whether a name could as well be a word of English.
func IsPlain(name string) bool {
	return name == "" || !strings.Contains(name, "_") && strings.ToLower(name[1:]) == name[1:]
}
