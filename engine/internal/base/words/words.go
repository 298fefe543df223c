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

var isASCIIInWord = func() (table [256]bool) {
	for _, b := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") {
		table[b] = true
	}
	return table
}()

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIInWord[r]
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
		for i := 0; i < len(text); {
			start := i
			i = endOfWord(text, i)
			if i == start {
				_, size := utf8.DecodeRuneInString(text[i:])
				i += size
			} else if isNumber := '0' <= text[start] && text[start] <= '9'; !isNumber && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

// endOfWord returns the offset of the first character, from one on, that is of no word.
func endOfWord(text string, i int) int {
	for i < len(text) {
		if isASCIIInWord[text[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || !inWord(r) {
			break
		}
		i += size
	}
	return i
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
