package rust

import (
	"slices"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"index_expression":         {Form: syntax.Index, Of: "0"},
		"field_initializer":        {Form: syntax.Pair, Name: "field", Value: "value"},
		"let_declaration":          {Form: syntax.Assign, Of: "pattern", Value: "value", Declares: true},
		"const_item":               {Form: syntax.Assign, Of: "name", Value: "value"},
		"static_item":              {Form: syntax.Assign, Of: "name", Value: "value"},
		"assignment_expression":    {Form: syntax.Assign, Of: "left", Value: "right"},
		"for_expression":           {Form: syntax.Assign, Of: "pattern", Value: "value", Body: "body", Declares: true},
		"return_expression":        {Form: syntax.Return, Value: "0"},
		"function_item":            {Form: syntax.Function, Name: "name", Params: "parameters", Value: "body", Tail: true},
		"closure_expression":       {Form: syntax.Function, Params: "parameters", Value: "body", Tail: true},
		"binary_expression":        {Form: syntax.Concat, Args: "."},
		"array_expression":         {Form: syntax.List, Args: "."},
		"tuple_expression":         {Form: syntax.List, Args: "."},
		"generic_function":         {Value: "function"},
		"reference_expression":     {Value: "value"},
		"await_expression":         {Value: "0"},
		"try_expression":           {Value: "0"},
		"parenthesized_expression": {Value: "0"},
		"attribute_item":           {},
	},
	Decorators: func(item tree.Node) (found []tree.Node) {
		leading := []string{"attribute_item", "line_comment", "block_comment"}
		for before := item.Previous(); before.Is(leading...); before = before.Previous() {
			if before.Is("attribute_item") {
				found = append(found, before.Child(0))
			}
		}
		return found
	},
	Special: special,
	Plain: []string{
		"allow", "cfg", "cfg_attr", "cold", "deny", "deprecated", "doc", "expect", "inline", "instrument", "must_use", "skip", "target_feature", "track_caller",
	},
}

// special reads the arguments of a macro or an attribute, which are only tokens, as far as they
// are names and strings.
func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	if n.Is("shorthand_field_initializer") {
		name := r.Expr(n.Child(0))
		return &syntax.Expr{Form: syntax.Pair, Span: n.Span(), Text: name.Text, At: name.At, Args: []*syntax.Expr{name}}
	}
	if !n.Is("macro_invocation", "attribute") {
		return nil
	}
	call := &syntax.Expr{Form: syntax.Call, Span: n.Span(), Of: r.Expr(n.Child(0))}
	for token := range n.Part("token_tree").Children() {
		switch before := token.Previous(); {
		case before.Is("="):
			call.Args = append(slices.Delete(call.Args, max(len(call.Args)-1, 0), len(call.Args)), &syntax.Expr{
				Form: syntax.Pair,
				Span: token.Span(),
				Text: before.Previous().Text(),
				Args: []*syntax.Expr{r.Expr(token)},
			})
		case !before.Is(",", "(", "["):
		case token.Next().Is(",", ")", "]", "="):
			call.Args = append(call.Args, r.Expr(token))
		default:
			call.Args = append(call.Args, &syntax.Expr{Span: token.Span()})
		}
	}
	if call.Callee() == "vec" {
		call.Form = syntax.List
		call.Of = nil
	}
	return call
}
