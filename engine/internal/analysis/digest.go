package analysis

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/lexer"
)

// Mix folds a value into a hash. The order of the values matters.
func Mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

// MixString folds a string into a hash.
func MixString(hash uint64, s string) uint64 { return Mix(hash, xxhash.Sum64String(s)) }

// A digest hashes code so that a formatter, or an edit to a comment, leaves the
// sum as it was.
type digest struct {
	text   string
	syntax *lexer.Syntax
	sum    uint64
	size   int // in a model's tokens, times sizeScale

	depth   int   // of brackets
	indents []int // the widths of the open blocks
}

func newDigest(text string, syntax *lexer.Syntax) *digest {
	return &digest{text: text, syntax: syntax}
}

func (d *digest) add(tokens []lexer.Token) {
	for i, t := range tokens {
		text := t.Text(d.text)
		if t.Kind == lexer.Comment && !d.isDirective(text) || text == ";" || text == `\` || isTrailingComma(d.text, tokens, i) {
			continue
		}
		if d.syntax.Indented && d.depth == 0 && lexer.StartsLine(d.text, tokens, i) {
			d.addIndent(t.Start)
		}
		d.depth = max(d.depth+t.Nesting(d.text), 0)
		if t.Kind == lexer.String {
			d.sum, text = Mix(d.sum, '"'), d.unquote(text)
		}
		d.sum, d.size = MixString(d.sum, text), d.size+sizeOf(t)
	}
}

const sizeScale = 20

// sizeOf estimates what a token costs a model. Counting truly would take longer than
// type checking, so that is left for the code that an answer shows.
func sizeOf(t lexer.Token) int {
	switch length := t.End - t.Start; t.Kind {
	case lexer.Punct:
		return 10
	case lexer.Name:
		return 14 + 2*length
	default:
		return 20 + 5*length
	}
}

func (d *digest) isDirective(comment string) bool {
	return slices.ContainsFunc(d.syntax.Directives, func(prefix string) bool { return strings.HasPrefix(comment, prefix) })
}

// addIndent hashes how many blocks deep a line is, and not how wide they are.
func (d *digest) addIndent(offset int) {
	width := offset - strings.LastIndexByte(d.text[:offset], '\n')
	for len(d.indents) > 0 && d.indents[len(d.indents)-1] >= width {
		d.indents = d.indents[:len(d.indents)-1]
	}
	d.indents = append(d.indents, width)
	d.sum = Mix(d.sum, uint64(len(d.indents)))
}

// unquote spells a string the same with either kind of quote.
func (d *digest) unquote(literal string) string {
	open := strings.IndexAny(literal, `"'`)
	if open < 0 || strings.Trim(literal[:open], d.syntax.QuotePrefixes) != "" && literal[0] != '}' {
		return literal
	}
	quote := literal[open : open+1]
	if literal[0] == '}' { // the piece after a hole
		return strings.TrimRight(literal, `"'`)
	}
	body := strings.TrimSuffix(literal[open+1:], quote)
	return literal[:open] + strings.ReplaceAll(body, `\`+quote, quote)
}

// isTrailingComma reports whether token i is a comma that a formatter put at
// the end of a list which it spread over lines. The comma of (x,) is not.
func isTrailingComma(text string, tokens []lexer.Token, i int) bool {
	if !tokens[i].Is(text, ',') {
		return false
	}
	for _, next := range tokens[i+1:] {
		if next.Kind != lexer.Comment {
			return next.Nesting(text) < 0 && strings.Contains(text[tokens[i].End:next.Start], "\n")
		}
	}
	return false
}
