package wiring

// This file serves the frameworks whose routes are a small language of their own. Their
// readers work each route out, and put a call that spells it in the program.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/syntax"
)

// Spelled returns a framework with some more rules, which read the calls that this file makes.
func Spelled(f Framework) Framework {
	f.Rules = append(f.Rules,
		Rule{Names: "<route>", Does: Handle, Sure: true, Methods: "0", Path: "1", Name: "2", Handler: "3", Guards: "4.."},
		Rule{Names: "<own>", Does: NewRouter, Sure: true, Path: "0", Guards: "1.."},
		Rule{Names: "<token>", Does: Respell},
		Rule{Names: "<setting>", Does: Keep, Path: "0"},
		Rule{Names: "<include>", Does: Group, Sure: true, Replaces: true, Path: "0", Name: "1", Guards: "2.."},
	)
	return f
}

// SpellRoute returns a call that registers a route at a span. With no methods it takes any.
func SpellRoute(
	at syntax.Span, methods []string, path, name string, handler *syntax.Expr, more ...*syntax.Expr,
) *syntax.Expr {
	args := append([]*syntax.Expr{Strings(methods...), String(path), String(name), handler}, more...)
	return NewCall("<route>", at, args...)
}

// SpellOwn returns a call that gives all the routes of a file some middleware, and a prefix unless the file is
// included.
func SpellOwn(prefix string, guards ...*syntax.Expr) *syntax.Expr {
	return NewCall("<own>", syntax.Span{}, append([]*syntax.Expr{String(prefix)}, guards...)...)
}

// SpellToken returns a call that has a word stand for other text, in the paths of all the language's routes.
func SpellToken(word, text string) *syntax.Expr {
	return NewCall("<token>", syntax.Span{}, String(word), String(text))
}

// SpellSetting returns a call that makes a setting, which the routes of any file may depend on.
func SpellSetting(name, value string) *syntax.Expr {
	return NewCall("<setting>", syntax.Span{}, String(value), Keyword("<kept>", name))
}

// PathOf is like [syntax.Expr.Spelling], but has a hole for each part that is not written out.
func PathOf(e *syntax.Expr) string { return strings.ReplaceAll(e.Spelling(), "{}", urlpath.Hole) }

// An Inclusion puts the routes of another file among a file's own.
type Inclusion struct {
	File                 string // the end of its path, less the extension
	Prefix, Name, Module string // see Router
	Guards               []*syntax.Expr
}

// Spell returns the call that makes the inclusion at a span.
func (i Inclusion) Spell(at syntax.Span) *syntax.Expr {
	args := []*syntax.Expr{String(i.Prefix), String(i.Name), Keyword("<file>", i.File), Keyword("<module>", i.Module)}
	return NewCall("<include>", at, append(args, i.Guards...)...)
}

// NewCall returns a call that is not in the source. Its name must be in angle brackets, so that
// no code can spell it.
func NewCall(name string, at syntax.Span, args ...*syntax.Expr) *syntax.Expr {
	callee := &syntax.Expr{
		Form: syntax.Name,
		Span: syntax.Span{Start: at.Start, End: at.Start},
		Text: name,
		At:   at.Start,
	}
	return &syntax.Expr{Form: syntax.Call, Span: at, Of: callee, Args: args}
}

func isMadeUp(e *syntax.Expr) bool {
	return strings.HasPrefix(e.Text, "<") && e.Is(syntax.Name, syntax.Select)
}

// String returns a literal.
func String(text string) *syntax.Expr { return &syntax.Expr{Form: syntax.Literal, Text: text} }

// Strings returns a list of literals.
func Strings(texts ...string) *syntax.Expr {
	list := &syntax.Expr{Form: syntax.List}
	for _, text := range texts {
		list.Args = append(list.Args, String(text))
	}
	return list
}

// Keyword returns a keyword argument that is a literal. Besides those that its rule names, any call may have these:
//
//	<file>          the file whose routes are its children; see [Inclusion]
//	<folder>        a folder of plug-ins, from the file's own; see [Mount]
//	<module>        see [Router]
//	<query>         see [Route]
//	<members>       a literal that binds each method of HTTP to a member of the handler's class
//	<choosy>        see [Choosy]
//	<unslashed>     see [Unslashed]
//	<kept>          the name under which a route's path is kept; see [Keep]
//	<unless>        the setting with which a route is not there; see [SpellSetting]
//	<renamed>       the setting that replaces the last segment of a spelled route's path
//	<for> <except>  see [Guard]
func Keyword(key, text string) *syntax.Expr { return Keyed(key, String(text)) }

// Marked returns a copy of a call that has one of those keywords too.
func Marked(call *syntax.Expr, key string) *syntax.Expr {
	return With(call, append(slices.Clip(call.Args), Keyword(key, ""))...)
}

// Keyed returns a keyword argument.
func Keyed(key string, value *syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Form: syntax.Pair, Span: syntax.Span{Start: 1, End: 1}, Text: key, Args: []*syntax.Expr{value}}
}

// MemberOf returns a handler that is a member of a class, though no code names it. The class may be
// a string with its name. As middleware, it is a member of whichever class has the handler.
func MemberOf(class *syntax.Expr, member string) *syntax.Expr {
	return &syntax.Expr{Form: syntax.Select, Span: class.Span, Of: class, Text: "<" + member + ">"}
}

// Aliased returns the middleware that has been given a name; see [Alias].
func Aliased(at syntax.Span, name string) *syntax.Expr {
	return &syntax.Expr{Form: syntax.Name, Span: syntax.Span{Start: at.Start, End: at.Start}, Text: "<" + name + ">"}
}

// IsFalse reports whether an expression is the constant that is spelled so. Of the constants, a
// program keeps only the length.
func IsFalse(e *syntax.Expr) bool { return e.Is(syntax.Other) && e.End-e.Start == len("false") }

// Rooted returns a [Rule.Amend] for a client that takes a path in some argument to start at the root.
func Rooted(argument int) func(call, _ *syntax.Expr) *syntax.Expr {
	return func(call, _ *syntax.Expr) *syntax.Expr {
		url := call.Arg(argument)
		text := url.Spelling()
		if text == "" || strings.ContainsAny(text[:1], "/{.") || strings.Contains(text, "://") {
			return call
		}
		amended := *call
		amended.Args = slices.Clone(call.Args)
		amended.Args[argument] = &syntax.Expr{
			Form: syntax.Concat,
			Span: url.Span,
			Args: []*syntax.Expr{String("/"), url, String("")},
		}
		return &amended
	}
}

// Anywhere is a [Rule.Amend] for a call that sends a request which it does not spell, as a click does.
func Anywhere(call, _ *syntax.Expr) *syntax.Expr {
	return With(call, NewCall("<unknown>", call.Span))
}
