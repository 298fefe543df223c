package syntax

// Grammars lag behind their languages, and one construct that a grammar does not know can make
// it give up on all the code around. This file finds the statements to blame by halving, and
// keeps them from the grammar. The lexer reads those.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/tree"
)

// These bound the parses that one file may take, and the bytes in them all.
const (
	maxTrials     = 64
	maxTrialBytes = 4 << 20
)

// losesDeclarations reports whether a fault has spread outside the functions.
func (r *Reader) losesDeclarations() bool {
	return slices.ContainsFunc(faults(r.Tree), func(fault tree.Node) bool {
		for outer := fault.Parent(); outer.Exists(); outer = outer.Parent() {
			if outer.Has("scope.function") {
				return false
			}
		}
		return isWide(fault) || fault.Says("{", "}") || fault.Start() == fault.End() && fault.Is("}")
	})
}

// A recovery is the search for the statements to hide.
type recovery struct {
	grammar     *Grammar
	text, shown string
	tokens      []lexer.Token
	isIndented  bool
	trials      int

	best *Reader // of the last trial that lost nothing
}

// recovered returns a reader that has not seen what the grammar trips on, if it finds more that way.
func (r *Reader) recovered(s Source) *Reader {
	text := s.Text.Content
	tokens := lexer.Code(text, s.Spelling)
	if !isBalanced(text, tokens) {
		return r
	}
	search := recovery{grammar: r.grammar, text: text, shown: r.shown, tokens: tokens, isIndented: s.Spelling.Indented}
	all := statementsIn(text, tokens)
	if !search.try(all) {
		return r
	}
	search.narrow(all)
	if len(search.best.matches) <= len(r.matches) {
		return r
	}
	return search.best
}

// try parses the file without some statements, and reports whether that loses no others.
func (c *recovery) try(hidden []Span) bool {
	c.trials++
	if c.trials > maxTrials || c.trials*len(c.text) > maxTrialBytes {
		return false
	}
	r := c.grammar.parse(c.text, blank(c.shown, hidden))
	r.hidden = hidden
	if r.losesDeclarations() {
		return false
	}
	c.best = r
	return true
}

// narrow shows the grammar as much as it can take of some hidden statements, which are known
// to be too much together.
func (c *recovery) narrow(suspects []Span) {
	if len(suspects) == 1 {
		inner := statementsIn(c.text, c.insideOf(suspects[0]))
		if len(inner) > 0 && c.try(append(c.hiddenBut(suspects), inner...)) {
			c.narrow(inner)
		}
		return
	}
	for half := range slices.Chunk(suspects, max((len(suspects)+1)/2, 1)) {
		if !c.try(c.hiddenBut(half)) {
			c.narrow(half)
		}
	}
}

// hiddenBut returns the statements that are hidden, less a run of them.
func (c *recovery) hiddenBut(run []Span) []Span {
	whole := Span{Start: run[0].Start, End: run[len(run)-1].End}
	return slices.DeleteFunc(slices.Clone(c.best.hidden), func(s Span) bool { return whole.Holds(s.Start) })
}

// insideOf returns the tokens of a statement's longest block.
func (c *recovery) insideOf(statement Span) []lexer.Token {
	tokens := Code{Tokens: c.tokens}.TokensIn(statement)
	var block []lexer.Token
	for i := 1; i < len(tokens); i++ {
		indents := c.isIndented && tokens[i-1].Is(c.text, ':') && lexer.StartsLine(c.text, tokens, i)
		if indents || tokens[i-1].Is(c.text, '{') {
			inside := untilClosed(c.text, tokens[i:])
			if len(inside) > len(block) {
				block = inside
			}
			i += len(inside)
		}
	}
	return block
}

// untilClosed returns the tokens before the first bracket that closes none of them.
func untilClosed(text string, tokens []lexer.Token) []lexer.Token {
	depth := 0
	for i, t := range tokens {
		depth += t.Nesting(text)
		if depth < 0 {
			return tokens[:i]
		}
	}
	return tokens
}

// statementsIn splits tokens at each line that is in no bracket, and does not go on from the one before.
func statementsIn(text string, tokens []lexer.Token) (statements []Span) {
	depth, indent := 0, 0
	for i, t := range tokens {
		if i == 0 || depth == 0 && lexer.StartsLine(text, tokens, i) {
			column := t.Start - strings.LastIndexByte(text[:t.Start], '\n')
			if i == 0 || column <= indent && !goesOn(text, t) {
				statements = append(statements, Span{Start: t.Start})
				indent = column
			}
		}
		statements[len(statements)-1].End = t.End
		depth += t.Nesting(text)
	}
	return statements
}

func goesOn(text string, first lexer.Token) bool {
	return first.Is(text, '{') || slices.Contains(continuations, first.Text(text))
}

var continuations = strings.Fields("else elif elsif catch except rescue finally ensure end where")

// blank puts spaces in the place of some spans of a text, but for their line breaks.
func blank(text string, spans []Span) string {
	blanked := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return string(blanked)
}

// code returns that of the tree, with that of the hidden statements as the lexer sees it.
func (r *Reader) code(s Source) Code {
	if len(r.hidden) == 0 {
		return r.grammar.spell(r.Tree, s.Text.Content)
	}
	code := r.grammar.spell(r.Tree, blank(s.Text.Content, r.hidden))
	lexed := Lexed(s.Text, s.Spelling)
	var words []Word
	for _, span := range r.hidden {
		code.Tokens = append(code.Tokens, lexed.TokensIn(span)...)
		words = append(words, lexed.WordsIn(span)...)
	}
	code.Insert(words)
	code.SortTokens()
	return code
}
