package wiring

// This file works out the strings that URLs and paths are made of.

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// unknown is a string of which nothing is known.
var unknown = Text{{}}

func literal(s string) Text {
	if s == "" {
		return Text{}
	}
	return Text{{Literal: s}}
}

func (t Text) hasLiteral() bool {
	return slices.ContainsFunc(t, func(p Part) bool { return p.Literal != "" })
}

// isURL reports whether a text could be a URL or a path.
func (t Text) isURL() bool {
	for _, p := range t {
		if p.Literal != "" {
			return p.IsName || p.Literal[0] == '/' || strings.HasPrefix(p.Literal, "http")
		}
	}
	return false
}

// isString reports whether an expression may be a string, and not a function or a collection.
func (x *extractor) isString(e *syntax.Expr) bool {
	if e.Is(syntax.Name, syntax.Select) {
		isCode := slices.ContainsFunc(x.meanings(e), Meaning.isCode)
		return !isCode && slices.ContainsFunc(x.textOf(e), func(p Part) bool {
			return p != Part{}
		})
	}
	return e.Is(syntax.Literal, syntax.Concat) || e.Is(syntax.Call) && x.textOf(e).hasLiteral()
}

// textOf returns the string that an expression gives. It is nil if there is no expression.
func (x *extractor) textOf(e *syntax.Expr) Text {
	switch {
	case e == nil:
		return nil
	case e.Form == syntax.Literal:
		return literal(e.Text)
	case e.Form == syntax.Pair:
		return x.textOf(e.Arg(0))
	case e.Form == syntax.Concat && len(e.Args) == 2 &&
		strings.Contains(x.Text.Content[e.Args[0].End:max(e.Args[0].End, e.Args[1].Start)], "%"):
		return x.format(x.textOf(e.Args[0]), elements(e.Args[1]))
	case e.Form == syntax.Concat:
		text := Text{}
		for _, part := range e.Args {
			text = append(text, x.textOf(part)...)
		}
		return text
	case e.Form == syntax.Call:
		return x.textOfCall(e)
	case !e.Is(syntax.Name, syntax.Select):
		return unknown
	}
	if meanings := x.meanings(e); len(meanings) > 0 {
		return Text{{Node: SymbolNode(meanings[0].Ref)}}
	}
	for s := x.scope; s != nil && e.Form == syntax.Name; s = s.outer {
		if v := s.variables[e.Text]; v != nil && v.text != nil {
			return v.text
		}
	}
	return unknown
}

func (x *extractor) textOfCall(call *syntax.Expr) Text {
	for _, c := range x.rulesNamed(call.Callee()) {
		name := argument(call, c.Name)
		if c.Does == Reverse && name.Is(syntax.Literal) && name.Text != "" && x.fits(c, call.Of) {
			return Text{{Literal: name.Text, IsName: true}}
		}
	}
	switch receiver := call.Of.Of; call.Callee() {
	case "format", "formatted", "Sprintf", "sprintf", "Format":
		if receiver.Is(syntax.Literal) || receiver != nil && x.textOf(receiver).hasLiteral() {
			return x.format(x.textOf(receiver), call.Args)
		}
		if len(call.Args) > 0 {
			return x.format(x.textOf(call.Args[0]), call.Args[1:])
		}
	case "to_string", "toString", "to_owned", "into", "as_str", "replace", "rstrip":
		if receiver != nil {
			return x.textOf(receiver)
		}
	case "URL", "create", "from", "urljoin", "Request":
		if i := slices.IndexFunc(call.Args, func(arg *syntax.Expr) bool { return x.textOf(arg).isURL() }); i >= 0 {
			return x.textOf(call.Args[i])
		}
	}
	return unknown
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(\(\w+\))?[sdv]|\{[\w:?]*\}`) })

// format fills the placeholders of a text with some values, in order.
func (x *extractor) format(pattern Text, values []*syntax.Expr) (text Text) {
	for _, part := range pattern {
		rest := part.Literal
		for at := placeholder().FindStringIndex(rest); at != nil; at = placeholder().FindStringIndex(rest) {
			text = append(text, literal(rest[:at[0]])...)
			if isNamed := at[1]-at[0] > len("%s"); isNamed || len(values) == 0 {
				text = append(text, unknown...)
			} else {
				text = append(text, x.textOf(values[0])...)
				values = values[1:]
			}
			rest = rest[at[1]:]
		}
		if part.Literal == "" || rest != "" {
			part.Literal = rest
			text = append(text, part)
		}
	}
	return text
}

// verbOf is like textOf, but also reads a library's constant for a method by its name.
func (x *extractor) verbOf(e *syntax.Expr) Text {
	isVerb := e.Is(syntax.Name, syntax.Select) && verbIn(e.Text) != "" && syntax.IsCapitalized(e.Text)
	if isVerb && len(x.meanings(e)) == 0 {
		return literal(verbIn(e.Text))
	}
	return x.textOf(e)
}

// noteConstant records the string that a symbol is set to, if it could be a part of a URL.
func (x *extractor) noteConstant(name, value *syntax.Expr) {
	const maxLength = 200
	if !value.Is(syntax.Literal, syntax.Concat, syntax.Call) || x.declaredBy(name) == 0 {
		return
	}
	text := x.textOf(value)
	isProse := slices.ContainsFunc(text, func(p Part) bool {
		return len(p.Literal) > maxLength || strings.ContainsAny(p.Literal, " \n")
	})
	if !isProse && (len(text) == 0 || text.hasLiteral()) {
		x.Constants = append(x.Constants, Constant{x.declaredBy(name), text})
	}
}

// noteURL keeps a string that may be a row in a test's table of URLs.
func (x *extractor) noteURL(e *syntax.Expr) {
	const maxRows = 200
	isInTest := x.File.Symbols[0].Flags&index.TestCode != 0
	if isInTest && !e.Is(syntax.List) && len(x.urls) < maxRows && x.textOf(e).isURL() {
		x.urls = append(x.urls, x.textOf(e))
	}
}
