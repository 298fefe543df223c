// Package lexer splits source text of any language into names, literals,
// comments and punctuation. It knows no grammar and no keywords, and accepts
// any input: a literal that is never closed ends with its line, or its file.
//
// A highlighting lexer such as chroma's would do the same job, but it runs
// regular expressions at every token, and every byte of a project comes by here.
package lexer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind is a class of token.
type Kind uint8

// The kinds of token.
const (
	Name    Kind = iota // an identifier or a keyword
	Number              // a numeric literal
	String              // a string or regular expression, or a piece of one between holes
	Comment             // a comment or a docstring
	Punct               // one character of anything else
)

// A Token is a range of bytes in the text.
type Token struct {
	Kind       Kind
	Start, End int
}

// Text returns the token's part of the text that it came from.
func (t Token) Text(text string) string { return text[t.Start:t.End] }

// Is reports whether the token is the given punctuation.
func (t Token) Is(text string, punct byte) bool { return t.Kind == Punct && text[t.Start] == punct }

// Nesting returns 1 for an opening bracket, -1 for a closing one, and else 0.
func (t Token) Nesting(text string) int {
	if t.Kind == Punct {
		switch text[t.Start] {
		case '(', '[', '{':
			return 1
		case ')', ']', '}':
			return -1
		}
	}
	return 0
}

// Tokens returns the tokens of the text, in order. Expressions inside strings
// are split into tokens too.
func Tokens(text string, syntax *Syntax) []Token {
	return Append(make([]Token, 0, len(text)/5), text, syntax)
}

// Code is like [Tokens], but leaves out the comments.
func Code(text string, syntax *Syntax) []Token {
	return slices.DeleteFunc(Tokens(text, syntax), func(t Token) bool { return t.Kind == Comment })
}

// Append is like [Tokens], but reuses the memory of an empty slice.
func Append(empty []Token, text string, syntax *Syntax) []Token {
	l := lexer{Syntax: syntax, text: text, tokens: empty}
	for l.pos < len(text) {
		l.next()
	}
	if syntax.Docstrings {
		l.markDocstrings()
	}
	return l.tokens
}

type lexer struct {
	*Syntax
	text   string
	pos    int
	tokens []Token
	holes  []hole // the strings whose holes are open, innermost last
}

type hole struct {
	quote  *Quote
	braces int // opened since the hole was
}

func (l *lexer) emit(kind Kind, end int) {
	end = min(end, len(l.text))
	l.tokens = append(l.tokens, Token{kind, l.pos, end})
	l.pos = end
}

func (l *lexer) at(pos int, prefix string) bool {
	return prefix != "" && l.text[pos] == prefix[0] && strings.HasPrefix(l.text[pos:], prefix)
}

// find returns the offset of s at or after pos, or else the length of the text.
func (l *lexer) find(pos int, s string) int {
	if n := strings.Index(l.text[pos:], s); n >= 0 {
		return pos + n
	}
	return len(l.text)
}

func (l *lexer) next() {
	switch c := l.text[l.pos]; {
	case c <= ' ':
		l.pos++
	case '0' <= c && c <= '9':
		l.emit(Number, l.numberEnd())
	case l.Markup && l.at(l.pos, "//") &&
		(strings.HasSuffix(l.text[:l.pos], "http:") || strings.HasSuffix(l.text[:l.pos], "https:")):
		l.emit(String, l.pos+len("//")) // an address in prose
	case l.at(l.pos, l.BlockComment[0]):
		l.emit(Comment, l.commentEnd())
	case l.at(l.pos, l.LineComment):
		l.emit(Comment, l.find(l.pos, "\n"))
	case c == '\'' && l.Lifetimes && l.lifetime():
	case l.RawString != nil && l.rawString():
	default:
		end := l.nameEnd(l.pos)
		switch {
		case l.quoted(end):
		case end > l.pos && l.isApostrophe(end):
			l.emit(Name, end)
			l.emit(Punct, end+1)
		case end > l.pos:
			l.emit(Name, end)
		default:
			l.punctuation(c)
		}
	}
}

func (l *lexer) numberEnd() int {
	end := l.nameEnd(l.pos)
	for l.DigitQuotes && end < len(l.text) && l.text[end] == '\'' && l.nameEnd(end+1) > end+1 {
		end = l.nameEnd(end + 1)
	}
	return end
}

func (l *lexer) commentEnd() int {
	opener, closer := l.BlockComment[0], l.BlockComment[1]
	pos := l.pos + len(opener)
	for depth := 1; depth > 0 && pos < len(l.text); depth-- {
		end := l.find(pos, closer)
		if l.NestedComments {
			depth += strings.Count(l.text[pos:end], opener)
		}
		pos = end + len(closer)
	}
	return pos
}

// lifetime scans 'a as one name, unless it is the start of 'a'.
func (l *lexer) lifetime() bool {
	end := l.nameEnd(l.pos + 1)
	if end == l.pos+1 || strings.HasPrefix(l.text[end:], "'") {
		return false
	}
	l.emit(Name, end)
	return true
}

func (l *lexer) rawString() bool {
	opener, closer := l.RawString(l.text[l.pos:])
	if opener != "" {
		l.emit(String, l.find(l.pos+len(opener), closer)+len(closer))
	}
	return opener != ""
}

func (l *lexer) nameEnd(pos int) int {
	for pos < len(l.text) {
		switch c := l.text[pos]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '_':
			pos++
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(l.text[pos:])
			if !unicode.In(r, unicode.L, unicode.M, unicode.N) {
				return pos
			}
			pos += size
		case l.NameBytes != "" && strings.IndexByte(l.NameBytes, c) >= 0:
			pos++
		default:
			return pos
		}
	}
	return pos
}

// isApostrophe reports whether the name that ends at an offset goes on as a word
// of prose does, such as "don't". Only a keyword can touch a string like that.
func (l *lexer) isApostrophe(end int) bool {
	return l.Markup && end < len(l.text) && l.text[end] == '\'' &&
		!slices.Contains([]string{"from", "import", "return", "case", "in", "of", "typeof", "else", "throw", "yield", "await", "default"}, l.text[l.pos:end])
}

// quoted scans a string, if one opens at the offset after an acceptable prefix.
func (l *lexer) quoted(open int) bool {
	prefix := l.text[l.pos:open]
	if open == len(l.text) || len(prefix) > 2 {
		return false
	}
	for i := range l.Quotes {
		q := &l.Quotes[i]
		if l.at(open, q.Open) && strings.Trim(prefix, l.QuotePrefixes) == "" {
			l.stringBody(open+len(q.Open), q, q.HolePrefixes == "" || strings.ContainsAny(prefix, q.HolePrefixes))
			return true
		}
	}
	return false
}

// stringBody emits a string up to its end or its next hole.
func (l *lexer) stringBody(pos int, q *Quote, holes bool) {
	for pos < len(l.text) && (q.Multiline || l.text[pos] != '\n') {
		switch {
		case l.at(pos, q.Close):
			l.emit(String, pos+len(q.Close))
			return
		case l.text[pos] == '\\' && !q.Raw:
			pos += 2
		case holes && q.Hole == "{" && l.at(pos, "{{"):
			pos += 2
		case holes && l.at(pos, q.Hole):
			l.holes = append(l.holes, hole{quote: q})
			l.emit(String, pos+len(q.Hole))
			return
		default:
			pos++
		}
	}
	l.emit(String, pos)
}

func (l *lexer) punctuation(c byte) {
	if n := len(l.holes); n > 0 {
		switch h := &l.holes[n-1]; {
		case c == '}' && h.braces == 0:
			l.holes = l.holes[:n-1]
			l.stringBody(l.pos+1, h.quote, true)
			return
		case c == '}':
			h.braces--
		case c == '{':
			h.braces++
		case c == ':' && h.braces == 0 && h.quote.Hole == "{" && l.formatSpec():
			return
		}
	}
	if c == '/' && l.Regexps && l.expectsOperand() && l.regexp() {
		return
	}
	_, size := utf8.DecodeRuneInString(l.text[l.pos:])
	l.emit(Punct, l.pos+size)
}

// formatSpec scans the tail of a hole such as {n:#x}, where "#" and quotes are
// plain characters.
func (l *lexer) formatSpec() bool {
	n := strings.IndexAny(l.text[l.pos:], "{}()[]\n")
	if n < 0 || l.text[l.pos+n] != '}' {
		return false
	}
	l.emit(String, l.pos+n)
	return true
}

// expectsOperand tells the start of a regular expression from a division, and
// from the end of a JSX tag, by the token before it.
func (l *lexer) expectsOperand() bool {
	for _, t := range slices.Backward(l.tokens) {
		switch t.Kind {
		case Comment:
			continue
		case Punct:
			return !strings.ContainsAny(t.Text(l.text), ")]}<")
		case Name:
			return slices.Contains([]string{"return", "case", "typeof", "yield", "await", "in", "of"}, t.Text(l.text))
		default:
			return false
		}
	}
	return true
}

// regexp scans a regular expression, if it is closed on its line.
func (l *lexer) regexp() bool {
	inClass := false
	for pos := l.pos + 1; pos < len(l.text) && l.text[pos] != '\n'; pos++ {
		switch c := l.text[pos]; {
		case c == '\\':
			pos++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.emit(String, l.nameEnd(pos+1))
			return true
		}
	}
	return false
}

// markDocstrings makes comments of the strings that are whole statements.
func (l *lexer) markDocstrings() {
	depth := 0
	for i, t := range l.tokens {
		depth = max(depth+t.Nesting(l.text), 0)
		if t.Kind != String || depth > 0 || !StartsLine(l.text, l.tokens, i) {
			continue
		}
		last := i+1 == len(l.tokens) || l.tokens[i+1].Kind == Comment || StartsLine(l.text, l.tokens, i+1)
		if text := t.Text(l.text); last && text[0] != '}' && text[len(text)-1] != '{' {
			l.tokens[i].Kind = Comment
		}
	}
}

// StartsLine reports whether token i is the first of a line that does not
// continue the one before it with a backslash.
func StartsLine(text string, tokens []Token, i int) bool {
	if i == 0 {
		return true
	}
	before := tokens[i-1]
	return strings.IndexByte(text[before.End:tokens[i].Start], '\n') >= 0 && !before.Is(text, '\\')
}
