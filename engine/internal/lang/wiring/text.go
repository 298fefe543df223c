package wiring

// This file works out the strings that URLs and paths are made of.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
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

// choice returns the text that is any one of some.
func choice(texts ...Text) Text {
	switch len(texts) {
	case 0:
		return unknown
	case 1:
		return texts[0]
	}
	part := Part{Form: Choice}
	for _, text := range texts {
		part.Args = append(part.Args, Argument{Text: text})
	}
	return Text{part}
}

// Any reports whether a test holds of any part of a text, or of the texts inside it.
func (t Text) Any(test func(Part) bool) bool {
	return slices.ContainsFunc(t, func(p Part) bool {
		return test(p) || slices.ContainsFunc(p.Args, func(a Argument) bool { return a.Text.Any(test) })
	})
}

// mayHave is like [Text.Any], but looks only inside choices.
func (t Text) mayHave(test func(Part) bool) bool {
	return slices.ContainsFunc(t, func(p Part) bool {
		return test(p) || p.Form == Choice &&
			slices.ContainsFunc(p.Args, func(a Argument) bool { return a.Text.mayHave(test) })
	})
}

func (t Text) hasLiteral() bool { return t.mayHave(func(p Part) bool { return p.Literal != "" }) }
func (t Text) hasNode() bool    { return t.mayHave(func(p Part) bool { return p.Node != 0 }) }

// HasPath reports whether any piece of a text is written as those of URLs are.
func (t Text) HasPath() bool {
	return t.Any(func(p Part) bool {
		return p.Form == RouteName || strings.Contains(p.Literal, "/") && (p.Literal[0] == '/' || !isProse(p.Literal))
	})
}

// isProse reports whether a string has spaces, but for one after a method of HTTP.
func isProse(s string) bool {
	if verb, rest, ok := strings.Cut(s, " /"); ok && slices.Contains(Verbs, verb) {
		s = rest
	}
	return strings.ContainsAny(s, " \n")
}

// isURL reports whether a text could be a URL or a path.
func (t Text) isURL() bool {
	for _, p := range t {
		if p.Literal != "" {
			return p.Form == RouteName || p.Literal[0] == '/' || strings.HasPrefix(p.Literal, "http")
		}
		if p.Form == Choice && slices.ContainsFunc(p.Args, func(a Argument) bool { return a.Text.isURL() }) {
			return true
		}
	}
	return false
}

// bounded returns a text, unless it has grown too large to be a URL.
func (t Text) bounded() Text {
	const maxParts, maxLength = 100, 500
	parts := 0
	isLarge := t.Any(func(p Part) bool {
		parts++
		return parts > maxParts || len(p.Literal) > maxLength
	})
	if isLarge {
		return unknown
	}
	return t
}

var urlWords = []string{"url", "uri", "path", "route", "endpoint", "href", "prefix", "address"}

// isAboutURLs reports whether a name is one that URLs, and the functions which make them, are given.
func isAboutURLs(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(urlWords, func(word string) bool { return strings.Contains(name, word) })
}

// IsURLName is like isAboutURLs, but takes none of the names that files' paths have too.
func IsURLName(name string) bool {
	for _, ending := range []string{"url", "URL", "Url", "uri", "URI", "endpoint", "Endpoint"} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

// isString reports whether an expression may be a string, and not a function or a collection.
func (x *extractor) isString(e *syntax.Expr) bool {
	switch {
	case e.Is(syntax.Name, syntax.Select):
		text := x.textOf(e)
		return !slices.ContainsFunc(x.meanings(e), Meaning.isCode) &&
			(len(text) == 0 || text.hasLiteral() || text.hasNode())
	case e.Is(syntax.List):
		return slices.ContainsFunc(e.Choices, x.isString)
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
	case e.Form == syntax.Concat && len(e.Args) == 2 && strings.Contains(x.between(e.Args[0], e.Args[1]), "%"):
		return x.format(x.textOf(e.Args[0]), Elements(e.Args[1]))
	case e.Form == syntax.Concat:
		return x.joined(e.Args, "")
	case len(e.Choices) > 0:
		return choice(x.textsOf(e.Choices)...)
	case e.Form == syntax.Call:
		return x.textOfCall(e)
	case e.Is(syntax.Name, syntax.Select):
		return x.textOfName(e)
	}
	return unknown
}

func (x *extractor) textsOf(list []*syntax.Expr) (texts []Text) {
	for _, e := range list {
		texts = append(texts, x.textOf(e))
	}
	return texts
}

// between returns the source that stands between two expressions.
func (x *extractor) between(first, second *syntax.Expr) string {
	const maxOperator = 40
	if first.End == 0 || second.Start < first.End || second.Start > first.End+maxOperator {
		return ""
	}
	return x.Text.Content[first.End:second.Start]
}

func (x *extractor) joined(parts []*syntax.Expr, separator string) Text {
	text := Text{}
	for i, part := range parts {
		if i > 0 {
			text = append(text, literal(separator)...)
		}
		text = append(text, x.textOf(part)...)
	}
	return text
}

func (x *extractor) textOfCall(call *syntax.Expr) Text {
	for _, c := range x.rulesNamed(call.Callee()) {
		if c.Does != Reverse || !x.fits(c, call.Of) {
			continue
		}
		if name := argument(call, c.Name); name.Is(syntax.Literal) && name.Text != "" {
			return Text{{Form: RouteName, Literal: name.Text}}
		}
	}
	if !call.Of.Is(syntax.Name, syntax.Select) {
		return unknown
	}
	meanings := x.meanings(call.Of)
	result := Part{Form: Result}
	switch {
	case x.isOwnMember(call.Of):
		result.Node, result.Name = x.class, call.Of.Text
	case len(meanings) > 0 && !meanings[0].Ref.IsOutside() && !meanings[0].Kind.IsType():
		result.Node = SymbolNode(meanings[0].Ref)
	case call.Of.Is(syntax.Name) && x.isLocal(call.Of):
		result.Node = x.variable(call.Of.Text).node
	default:
		return x.textOfLibraryCall(call)
	}
	result.Args = x.argumentsOf(call)
	return Text{result}.bounded()
}

// textOfLibraryCall knows the functions with which languages put strings and URLs together.
func (x *extractor) textOfLibraryCall(call *syntax.Expr) Text {
	receiver, first := call.Of.Of, call.Arg(0)
	switch call.Callee() {
	case "format", "formatted", "Sprintf", "sprintf", "Format":
		if receiver != nil &&
			(x.textOf(receiver).hasLiteral() || x.textOf(receiver).hasNode() && !first.Is(syntax.Literal)) {
			return x.format(x.textOf(receiver), call.Args)
		}
		if first != nil {
			return x.format(x.textOf(first), call.Args[1:])
		}
	case "replace":
		if receiver != nil && strings.HasPrefix(first.Spelling(), "/") { // it becomes another path
			return unknown
		}
		fallthrough
	case "to_string", "toString", "to_owned", "into", "as_str", "rstrip", "strip", "trim", "freeze":
		if receiver != nil {
			return x.textOf(receiver)
		}
	case "nameof":
		return literal(first.Callee())
	case "join", "Join", "JoinPath":
		switch {
		case receiver.Spelling() == "/" && first.Is(syntax.List):
			return x.joined(first.Args, "/")
		case receiver.Is(syntax.List) && first.Spelling() == "/":
			return x.joined(receiver.Args, "/")
		case receiver.Callee() == "url" || receiver.Callee() == "path" && receiver.Is(syntax.Name):
			return x.joined(call.Args, "/")
		}
	case "URL", "Uri", "URI", "url", "create", "from", "urljoin", "Request", "encodeURI":
		if i := slices.IndexFunc(call.Args, func(arg *syntax.Expr) bool { return x.textOf(arg).isURL() }); i >= 0 {
			return x.textOf(call.Args[i])
		}
		if first != nil && call.Callee() == "URL" {
			return x.textOf(first)
		}
	}
	return unknown
}

// argumentsOf returns the strings that a call gives. The keys of a literal count as keywords too.
func (x *extractor) argumentsOf(call *syntax.Expr) (args []Argument) {
	for _, arg := range call.Args {
		if arg.Is(syntax.Pair) && arg.Text != "" {
			args = append(args, Argument{arg.Text, x.verbOf(arg.Arg(0))})
			continue
		}
		args = append(args, Argument{Text: x.verbOf(arg)})
		for _, pair := range arg.Parts() {
			if arg.Is(syntax.List) && pair.Is(syntax.Pair) && isOption(pair.Text) {
				args = append(args, Argument{pair.Text, x.verbOf(pair.Arg(0))})
			}
		}
	}
	return args
}

// isOption reports whether a key of a literal may say where a request goes.
func isOption(key string) bool { return key == "method" || isAboutURLs(key) }

var placeholder = lazy.Regexp(`%(\(\w+\))?[sdv]|\{[\w:?]*\}`)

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

// noteURL keeps a string that may be a row in a test's table of URLs.
func (x *extractor) noteURL(e *syntax.Expr) {
	isInTest := x.File.Symbols[0].Flags&index.TestCode != 0
	if isInTest && !e.Is(syntax.List) && len(x.urls) < maxRows && x.textOf(e).isURL() {
		x.urls = append(x.urls, x.textOf(e))
	}
}
