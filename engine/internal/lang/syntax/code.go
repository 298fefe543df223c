package syntax

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
)

// Code is a file's text without its layout. Two texts are the same code if their words are equal.
type Code struct {
	Tokens []lexer.Token // with the comments
	Words  []Word

	// Only is the text less all that is no code, if that is most of the file. It is as long.
	Only string
}

// A Word is one node of a syntax tree. In order, and with their depths, they spell the tree.
type Word struct {
	Hash  uint64 // of a leaf's text in its plain spelling, or else of the node's kind
	Start int32
	Depth uint16
	Role  Role
	Class WordClass
}

// A WordClass says why a word that looks like a name is none.
type WordClass uint8

// The classes. Any other word has the zero value.
const (
	Keyword WordClass = iota + 1 // the grammar itself spells it
	Prose                        // it is text that markup shows
)

// A Role says what a word is a part of.
type Role uint8

// The roles.
const (
	InCode      Role = iota
	InImport         // a statement of imports
	InDirective      // a comment that a program obeys, which has no place in the tree
)

// NewWord returns the word for a node.
func NewWord(text string, start, depth int) Word {
	return Word{Hash: xxhash.Sum64String(text), Start: int32(start), Depth: uint16(depth)}
}

func (w Word) mixInto(sum uint64, top uint16) uint64 {
	return checksum.Mix(sum, w.Hash+uint64(w.Depth-top))
}

// Insert adds words that the tree lacks, each in its place.
func (c *Code) Insert(words []Word) {
	if len(words) > 0 {
		c.Words = append(c.Words, words...)
		slices.SortStableFunc(c.Words, func(a, b Word) int { return cmp.Compare(a.Start, b.Start) })
	}
}

// SortTokens puts in order tokens that were gathered from several readings. A string that
// one of those left open ends where the next token starts.
func (c *Code) SortTokens() {
	slices.SortStableFunc(c.Tokens, func(a, b lexer.Token) int { return a.Start - b.Start })
	for i := 1; i < len(c.Tokens); i++ {
		c.Tokens[i-1].End = min(c.Tokens[i-1].End, c.Tokens[i].Start)
	}
}

// WordsIn returns the words that start in a span.
func (c Code) WordsIn(span Span) []Word {
	return within(c.Words, span, func(w Word) int { return int(w.Start) })
}

// TokensIn returns the tokens that start in a span.
func (c Code) TokensIn(span Span) []lexer.Token {
	return within(c.Tokens, span, func(t lexer.Token) int { return t.Start })
}

func within[T any](sorted []T, span Span, start func(T) int) []T {
	from := func(offset int) int {
		return sort.Search(len(sorted), func(i int) bool { return start(sorted[i]) >= offset })
	}
	return sorted[from(span.Start):from(max(span.Start, span.End))]
}

// Hash mixes the code of some spans into a sum. How deep they lie as a whole does not count.
func (c Code) Hash(sum uint64, spans ...Span) uint64 {
	sum = c.hashTree(sum, spans...)
	for _, span := range spans {
		place := uint64(0)
		for _, w := range c.WordsIn(span) {
			if w.Role == InDirective {
				sum = checksum.Mix(sum, w.Hash+place)
			} else {
				place++
			}
		}
	}
	return sum
}

// hashTree is like [Code.Hash], but leaves out the directives.
func (c Code) hashTree(sum uint64, spans ...Span) uint64 {
	top := uint16(0)
	started := false
	for _, span := range spans {
		for _, w := range c.WordsIn(span) {
			if w.Role == InDirective {
				continue
			}
			if !started {
				top, started = w.Depth, true
			}
			sum = w.mixInto(sum, top)
		}
	}
	return sum
}

// Without returns some spans less others. Both lists are in order, and each of the others
// is inside one of the first.
func Without(spans, others []Span) (rest []Span) {
	for _, span := range spans {
		for len(others) > 0 && others[0].Start < span.End {
			rest = append(rest, Span{Start: span.Start, End: others[0].Start})
			span.Start = others[0].End
			others = others[1:]
		}
		rest = append(rest, span)
	}
	return rest
}
