package wiring

// This file serves the frameworks whose routes are a small language of their own. Their
// readers work each route out, and put a call that spells it in the program.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
)

// Spelled reads the calls that [SpellRoute] makes.
var Spelled = Framework{Rules: []Rule{
	{Names: "<route>", Does: Handle, Sure: true, Methods: "0", Path: "1", Name: "2", Handler: "3"},
}}

// SpellRoute returns a call that registers a route at a span. With no methods it takes any.
// A handler that is a string names a symbol, as "Class.method".
func SpellRoute(at syntax.Span, methods []string, path, name string, handler *syntax.Expr) *syntax.Expr {
	return NewCall("<route>", at, Strings(methods...), String(path), String(name), handler)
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

// Keyword returns a keyword argument that is a literal.
func Keyword(key, text string) *syntax.Expr {
	return &syntax.Expr{
		Form: syntax.Pair,
		Span: syntax.Span{Start: 1, End: 1},
		Text: key,
		Args: []*syntax.Expr{String(text)},
	}
}

// MemberOf returns a handler that is a member of a class, though no code names it.
func MemberOf(class *syntax.Expr, member string) *syntax.Expr {
	return &syntax.Expr{Form: syntax.Select, Span: class.Span, Of: class, Text: "<" + member + ">"}
}

// memberNodes returns the nodes of what [MemberOf] has made.
func (x *extractor) memberNodes(e *syntax.Expr) (nodes []Node) {
	for _, class := range x.meanings(e.Of) {
		class.Ref.Name = syntax.Join(class.Ref.Name, strings.Trim(e.Text, "<>"))
		nodes = append(nodes, SymbolNode(class.Ref))
	}
	return nodes
}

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

// Singular returns the singular of a regular English noun, by which frameworks name a resource's members.
func Singular(noun string) string {
	endings := [][2]string{
		{"people", "person"}, {"ies", "y"}, {"sses", "ss"}, {"uses", "us"}, {"xes", "x"},
		{"ches", "ch"}, {"shes", "sh"}, {"ss", "ss"}, {"s", ""},
	}
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(noun, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return noun
}

// Plural is the inverse of [Singular]. It leaves a plural as it is.
func Plural(noun string) string {
	for _, plural := range []string{strings.TrimSuffix(noun, "y") + "ies", noun + "es"} {
		if Singular(plural) == noun && !strings.HasSuffix(noun, "ey") {
			return plural
		}
	}
	return strings.TrimSuffix(noun, "s") + "s"
}
