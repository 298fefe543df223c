package syntax

// This file splits a function's heading by its signs alone, which most languages share.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
)

// A Heading is a function's declaration up to its body.
type Heading struct {
	Before     Phrase // up to the parameters
	Parameters []Parameter
	After      Phrase
}

// A Phrase is some tokens, without comments.
type Phrase []Piece

// A Piece is a token with its place.
type Piece struct {
	Text   string
	Offset int
}

func (p Phrase) String() string {
	var b strings.Builder
	for _, piece := range p {
		b.WriteString(piece.Text + " ")
	}
	return strings.TrimSpace(b.String())
}

// Index returns the place of the first of some signs that is outside all brackets, or else the length.
func (p Phrase) Index(signs ...string) int {
	depth := 0
	for i, piece := range p {
		if depth == 0 && slices.Contains(signs, piece.Text) {
			return i
		}
		switch piece.Text {
		case "(", "[", "{", "<":
			depth++
		case ")", "]", "}", ">":
			depth = max(depth-1, 0)
		}
	}
	return len(p)
}

// A Parameter is one of a function's, or a sign among them such as Python's "*".
type Parameter struct {
	Declared Phrase // without its default value
	Default  Phrase
}

// IsSign reports whether it only separates others.
func (p Parameter) IsSign() bool { return p.Declared.String() == "*" || p.Declared.String() == "/" }

// IsRest reports whether it takes any number of arguments.
func (p Parameter) IsRest() bool {
	return p.Declared.Index("...") < len(p.Declared) || len(p.Declared) > 1 && p.Declared[0].Text == "*"
}

// IsOptional reports whether a call may leave it out.
func (p Parameter) IsOptional() bool {
	isMarked := len(p.Type()) > 0 && p.Declared.Index("?") < p.Declared.Index(":")
	return len(p.Default) > 0 || p.IsSign() || p.IsRest() || isMarked || strings.HasSuffix(p.Declared.String(), "?")
}

// Type returns what follows its colon.
func (p Parameter) Type() Phrase { return p.Declared[min(p.Declared.Index(":")+1, len(p.Declared)):] }

// IsFunctionType reports whether it is that of a field, as in "name: (a: T) => U".
func (h *Heading) IsFunctionType() bool {
	return len(h.Before) == 2 && h.Before[1].Text == ":" && len(h.After) > 0 && h.After[0].Text == "=>"
}

// Result returns the type after the parameters, if a colon or an arrow leads to one.
func (h *Heading) Result() Phrase {
	if len(h.After) == 0 || h.After[0].Text != ":" && h.After[0].Text != "->" && !h.IsFunctionType() {
		return nil
	}
	return h.After[1:][:h.After[1:].Index(":", ";", ",", "=>", "{")]
}

// ReadHeading reads the heading in a span of a text, whose name is at an offset. It returns
// nil if it finds no list of parameters.
func ReadHeading(text string, span Span, name int, rules *lexer.Syntax) *Heading {
	plain := *rules
	plain.Markup = false
	plain.Regexps = false
	code := text[span.Start:span.End]
	var all Phrase
	end := 0
	for _, t := range lexer.Tokens(code, &plain) {
		if t.Kind == lexer.Comment || t.Start < end {
			continue
		}
		end = t.End
		for _, sign := range []string{"=>", "->", "..."} {
			if strings.HasPrefix(code[t.Start:], sign) {
				end = t.Start + len(sign)
			}
		}
		all = append(all, Piece{code[t.Start:end], span.Start + t.Start})
	}
	start := max(slices.IndexFunc(all, func(p Piece) bool { return p.Offset >= name }), 0)
	open := start + all[start:].Index("(")
	if open == len(all) {
		return nil
	}
	h := &Heading{Before: all[:open]}
	for rest := all[open+1:]; ; {
		end := rest.Index(",", ")")
		if end == len(rest) {
			return nil
		}
		if equals := rest[:end].Index("="); end > 0 {
			h.Parameters = append(h.Parameters, Parameter{rest[:equals], rest[equals:end]})
		}
		h.After = rest[end+1:]
		if rest[end].Text == ")" {
			return h
		}
		rest = h.After
	}
}

// Widens reports whether every call that fits an older heading fits this one in the same way:
// it has only gained optional parameters, or default values.
func (h *Heading) Widens(old *Heading) bool {
	if h.Before.String() != old.Before.String() || h.After.String() != old.After.String() {
		return false
	}
	left, byName := old.Parameters, false
	for _, p := range h.Parameters {
		switch {
		case len(left) > 0 && p.isLike(left[0]):
			left = left[1:]
		case !p.IsOptional() || p.Declared.String() == "/":
			return false
		case len(left) > 0 && !byName && !strings.HasPrefix(left[0].Declared.String()+" ", "* *") && !left[0].IsSign():
			return false // it takes the place of a later one
		}
		byName = byName || strings.HasPrefix(p.Declared.String(), "*")
	}
	return len(left) == 0
}

func (p Parameter) isLike(old Parameter) bool {
	required := func(p Parameter) string { return strings.Replace(p.Declared.String(), " ?", "", 1) }
	return required(p) == required(old) && (p.IsOptional() || !old.IsOptional())
}
