package syntax

// This file counts the comments that a program obeys as code.

import (
	"cmp"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
)

// NewDirective returns the word for what a comment says to a program.
func NewDirective(says string, start int) Word {
	w := NewWord(says, start, 0)
	w.Role = InDirective
	return w
}

// AddDirectives adds a word for each directive. It returns a hash of those that govern the whole file.
func (c *Code) AddDirectives(text string, rules *lexer.Syntax) (governing uint64) {
	text = cmp.Or(c.Only, text)
	var words []Word
	for i, t := range c.Tokens {
		if t.Kind != lexer.Comment {
			continue
		}
		directive := rules.DirectiveIn(t.Text(text))
		if directive.Says == "" {
			continue
		}
		says := strings.TrimSpace(directive.Says)
		if directive.Governs {
			governing = checksum.String(governing, says)
		}
		w := NewDirective(says, t.Start)
		if before := c.WordsIn(Span{End: t.Start}); len(before) > 0 && endsLineOfCode(text, c.Tokens, i) {
			w.Start = before[len(before)-1].Start // it belongs to the declaration that it follows
		}
		words = append(words, w)
	}
	c.Insert(words)
	return governing
}

func endsLineOfCode(text string, tokens []lexer.Token, i int) bool {
	return !lexer.StartsLine(text, tokens, i) && (i+1 == len(tokens) || lexer.StartsLine(text, tokens, i+1))
}
