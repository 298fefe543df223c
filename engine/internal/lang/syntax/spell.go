package syntax

// This file turns a tree into words. Every node counts, and all that a literal holds, unless
// the language's query lists it as layout:
//
//	@layout.skip        it does not count
//	@layout.through     only its children count, and not its round brackets
//	@layout.separated   its commas and semicolons do not count, but for a comma that follows no item
//	@layout.quotes      a string that is the same with any kind of quote
//	@layout.key         a string that is the same without its quotes
//	@layout.keep        an exception to @layout.through
//	@exact              even the spaces inside it count
//
// Spaces between tokens count by the tree that they make, and comments as directives.go says.

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/tree"
)

// A speller turns a tree into code.
type speller struct {
	Code
	*Grammar
	text string
	role Role
}

func (g *Grammar) spell(t *tree.Tree, text string) Code {
	s := speller{Grammar: g, text: text}
	s.Tokens = make([]lexer.Token, 0, len(text)/5)
	s.Words = make([]Word, 0, len(text)/3)
	s.spellText(0, t.Root().Start(), 0)
	s.spell(t.Root(), 0)
	s.spellText(t.Root().End(), len(text), 0)
	return s.Code
}

func (s *speller) addWord(text string, start, depth int) {
	w := NewWord(text, start, depth)
	w.Role = s.role
	s.Words = append(s.Words, w)
}

func (s *speller) addToken(kind lexer.Kind, start, end int) {
	s.Tokens = append(s.Tokens, lexer.Token{Kind: kind, Start: start, End: end})
}

func (s *speller) spell(n tree.Node, depth int) {
	if s.role == InCode && n.Has("import") {
		s.role = InImport
		defer func() { s.role = InCode }()
	}
	words := len(s.Words)
	if n.Has("exact") {
		s.addWord(n.Text(), n.Start(), depth)
	}
	switch {
	case n.Start() == n.End():
	case n.Has("comment"):
		s.addToken(lexer.Comment, n.Start(), n.Start()+len(strings.TrimRight(n.Text(), "\n")))
	case n.Has("string"):
		s.spellString(n, depth)
	case n.Has("text"):
		s.spellText(n.Start(), n.End(), depth)
		s.classify(words, Prose)
	case n.IsLeaf() && (n.Is(tree.Error) || !n.Parent().Exists()):
		s.spellText(n.Start(), n.End(), depth)
	case n.IsLeaf():
		s.spellLeaf(n, depth)
		if isKeyword(n) {
			s.classify(words, Keyword)
		}
	default:
		s.spellBranch(n, depth)
	}
	if isLayout(n) {
		s.Words = s.Words[:words]
	}
}

// classify gives a class to the words from an index on.
func (s *speller) classify(from int, class WordClass) {
	for i := from; i < len(s.Words); i++ {
		s.Words[i].Class = class
	}
}

// isKeyword reports whether a leaf has no spelling but its own, as "if" and "null" have not.
func isKeyword(leaf tree.Node) bool {
	isFixed := !leaf.IsNamed() || strings.EqualFold(leaf.Kind(), leaf.Text()) && !leaf.Has("identifier")
	return isFixed && !leaf.Parent().Is(tree.Error)
}

func isLayout(n tree.Node) bool {
	switch n.Kind() {
	case "(", ")":
		if isTransparent(n.Parent()) {
			return true
		}
	case ",", ";":
		if n.Parent().Has("layout.separated") && !isHole(n) {
			return true
		}
	}
	return n.Has("layout.skip")
}

func isTransparent(n tree.Node) bool { return n.Has("layout.through") && !n.Has("layout.keep") }

// isHole reports whether a separator is a comma that follows no item, as in [, b].
func isHole(separator tree.Node) bool {
	before := separator.Previous()
	for before.Has("comment") {
		before = before.Previous()
	}
	return separator.Is(",") && before.Is(",", "[", "(")
}

func (s *speller) spellBranch(n tree.Node, depth int) {
	if !isTransparent(n) && n.Parent().Exists() {
		s.addWord(cmp.Or(s.Same[n.Kind()], n.Kind()), n.Start(), depth)
		depth++
	}
	end := n.Start()
	for part := range n.Parts() {
		s.spellHidden(n, end, part.Start(), depth)
		s.spell(part, depth)
		end = part.End()
	}
	s.spellHidden(n, end, n.End(), depth)
}

// spellHidden adds the text between a node's parts, as a grammar may hide some of its tokens.
func (s *speller) spellHidden(n tree.Node, start, end, depth int) {
	words := len(s.Words)
	s.spellText(start, end, depth)
	if len(s.Words) > words && n.Has("layout.separated") && strings.TrimSpace(s.text[start:end]) == ";" {
		s.Words = s.Words[:words]
	}
}

func (s *speller) spellLeaf(n tree.Node, depth int) {
	text := n.Text()
	if strings.TrimSpace(strings.TrimPrefix(text, "\\\n")) == "" {
		return
	}
	kind := kindOf(text)
	if kind == lexer.Number {
		text = plainNumber(text)
	}
	s.addToken(kind, n.Start(), n.End())
	s.addWord(text, n.Start(), depth)
}

// spellText adds text that has no tree, a word or a sign at a time.
func (s *speller) spellText(start, end, depth int) {
	for start < end {
		r, size := utf8.DecodeRuneInString(s.text[start:end])
		if r > ' ' && !strings.HasPrefix(s.text[start:], "\\\n") {
			size = max(size, len(lexer.WordAt(s.text[:end], start)))
			word := s.text[start : start+size]
			s.addToken(kindOf(word), start, start+size)
			s.addWord(word, start, depth)
		}
		start += size
	}
}

// spellString adds a literal's pieces, and the code in the holes between them.
func (s *speller) spellString(literal tree.Node, depth int) {
	start, from := literal.Start(), literal.Start() // of the next piece, and of what counts in it
	whole := s.text[literal.Start():literal.End()]
	piece := func(to, end int) {
		text := s.text[from:max(from, to)]
		if s.Respell != nil {
			text = s.Respell(text, whole)
		}
		if literal.Has("layout.key") && lexer.IsName(strings.Trim(text, `"'`)) {
			text = strings.Trim(text, `"'`)
		} else if literal.Has("layout.quotes") {
			text = requote(text, whole, start == literal.Start(), end == literal.End())
		}
		s.addToken(lexer.String, start, end)
		s.addWord(text, start, depth)
	}
	literal.Walk(func(n tree.Node) bool {
		if n == literal || !n.Has("hole") {
			return true
		}
		padded := paddedHole(n)
		piece(padded.Start, n.Start())
		s.spell(n, depth+1)
		start = n.End()
		from = padded.End
		return false
	})
	piece(literal.End(), literal.End())
}

// paddedHole returns a hole with the spaces that part it from its braces.
func paddedHole(hole tree.Node) Span {
	span := hole.Span()
	if before := hole.Previous(); strings.HasSuffix(before.Kind(), "{") {
		span.Start = before.End()
	}
	if after := hole.Next(); after.Is("}") {
		span.End = after.Start()
	}
	return span
}

func kindOf(token string) lexer.Kind {
	switch r, _ := utf8.DecodeRuneInString(token); {
	case startsWithDigit(strings.TrimPrefix(token, ".")):
		return lexer.Number
	case lexer.InWord(r):
		return lexer.Name
	}
	return lexer.Punct
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// plainNumber spells a number in small letters, with a digit before its point, no zeros after its
// fraction, and no plus in its exponent.
func plainNumber(text string) string {
	text = strings.ToLower(text)
	if strings.Trim(text, "0123456789.e+-") != "" { // it has a base or a suffix
		return text
	}
	digits, exponent, hasExponent := strings.Cut(text, "e")
	if whole, fraction, ok := strings.Cut(digits, "."); ok {
		digits = cmp.Or(whole, "0") + "." + strings.TrimRight(fraction, "0")
	}
	if hasExponent {
		return digits + "e" + strings.TrimPrefix(exponent, "+")
	}
	return digits
}

var unescaper = strings.NewReplacer(`\\`, `\\`, `\'`, "'", `\"`, `"`)

// requote spells a piece of a literal the same with any kind of quote, given all of the literal.
func requote(piece, literal string, first, last bool) string {
	open := strings.IndexAny(literal, "\"'`/")
	switch {
	case open < 0, literal[open] == '`':
		return piece
	case literal[open] == '/': // the flags of a regular expression have no order
		end := strings.LastIndexByte(piece, '/') + 1
		return piece[:end] + string(slices.Sorted(slices.Values([]byte(piece[end:]))))
	}
	prefix := strings.ToLower(literal[:open])
	quote := literal[open : open+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(literal[open:], triple) {
		quote = triple
	}
	if first {
		piece = strings.TrimPrefix(piece, literal[:open]+quote)
	}
	if last {
		piece = strings.TrimSuffix(piece, quote)
	}
	if !strings.Contains(prefix, "r") && strings.Contains(piece, `\`) {
		piece = unescaper.Replace(piece)
	}
	return strings.TrimPrefix(prefix, "u") + `"` + piece + `"`
}
