// Package tokens counts text in o200k_base, the measure of every budget.
//
// The tokenizer first cuts text by a regular expression, which is most of its cost.
// Here text is cut at places where that expression is sure to cut too, and the count
// of each piece is remembered. Code repeats itself, so most pieces are known.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	// maxPiece bounds what the tokenizer is given, as its cost is quadratic in the
	// length of a word. A longer piece counts a token a byte, which is never too few.
	maxPiece = 4096

	maxRemembered = 1 << 18
)

var (
	encoding = sync.OnceValue(codec.NewO200kBase)

	mu    sync.Mutex
	known = map[string]int{}
)

// Preload starts to load the vocabulary, which takes as long as a whole query.
var Preload = sync.OnceFunc(func() { go encoding() })

// Count returns the number of tokens in a text.
func Count(text string) int {
	mu.Lock()
	defer mu.Unlock()
	total, start := 0, 0
	for i := 1; i < len(text); i++ {
		if cutsAt(text, i) {
			total += countPiece(text[start:i])
			start = i
		}
	}
	return total + countPiece(text[start:])
}

// cutsAt reports whether no token can span an offset: a word ends there, or a line
// starts that is not blank and does not open with a slash.
func cutsAt(text string, i int) bool {
	before, after := text[i-1], text[i]
	if before != '\n' {
		return isAlphanumeric(before) && !isAlphanumeric(after) && after != '\'' && after < utf8.RuneSelf
	}
	rest := strings.TrimLeft(text[i:], " \t")
	return after != '/' && rest != "" && ' ' < rest[0] && rest[0] < utf8.RuneSelf
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

func countPiece(piece string) int {
	if n, ok := known[piece]; ok {
		return n
	}
	if len(piece) > maxPiece {
		return len(piece)
	}
	n, err := encoding().Count(piece)
	if err != nil {
		return len(piece)
	}
	if len(known) == maxRemembered {
		clear(known)
	}
	known[strings.Clone(piece)] = n
	return n
}
