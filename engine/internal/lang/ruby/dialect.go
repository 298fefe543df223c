package ruby

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var (
	classRule  = syntax.Rule{Form: syntax.Class, Name: "name", Params: "superclass", Value: "body"}
	methodRule = syntax.Rule{Form: syntax.Function, Name: "name", Params: "parameters", Value: "body", Tail: true}
	blockRule  = syntax.Rule{Form: syntax.Function, Params: "parameters", Value: "body"}
)

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"element_reference":        {Form: syntax.Index, Of: "object"},
		"assignment":               {Form: syntax.Assign, Of: "left", Value: "right"},
		"return":                   {Form: syntax.Return, Value: "0"},
		"method":                   methodRule,
		"singleton_method":         methodRule,
		"block":                    blockRule,
		"do_block":                 blockRule,
		"class":                    classRule,
		"module":                   classRule,
		"binary":                   {Form: syntax.Concat, Args: "."},
		"conditional":              {Form: syntax.List, Args: ".", Test: "condition"},
		"array":                    {Form: syntax.List, Args: "."},
		"hash":                     {Form: syntax.List, Args: "."},
		"string_array":             {Form: syntax.List, Args: "."},
		"symbol_array":             {Form: syntax.List, Args: "."},
		"lambda":                   {Value: "body"},
		"parenthesized_statements": {Value: "0"},
	},
	Special: special,
}

// special reads a symbol as a string, and a block as its call's last argument.
func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	e := &syntax.Expr{Span: n.Span(), Text: n.Text(), At: n.Start()}
	switch {
	case n.Is("simple_symbol"):
		e.Form = syntax.Literal
		e.Text = e.Text[1:]
		e.At++
	case n.Is("bare_symbol", "bare_string"):
		e.Form = syntax.Literal
	case n.Is("regex"): // it keeps its text, for the constraints of routes
	case n.Is("instance_variable"):
		e.Form = syntax.Name
	case n.Is("pair") && n.Field("value").Exists():
		key := r.Expr(n.Field("key"))
		e.Form = syntax.Pair
		e.Text = key.Text
		e.At = key.At
		if !n.Field("key").Is("hash_key_symbol") {
			e.Of = key
		}
		e.Args = []*syntax.Expr{r.Expr(n.Field("value"))}
	case n.Has("invoke"):
		e = r.Access(n)
		if block := r.Expr(n.Field("block")); block != nil {
			e.Args = append(e.Args, block)
		}
	case n.Is("identifier") && bearsOnRoutes(e.Text, r.Path) && !r.IsLocal(n) && n.Role() != "method":
		return &syntax.Expr{
			Form: syntax.Call,
			Span: n.Span(),
			Of:   &syntax.Expr{Form: syntax.Name, Span: e.Span, Text: e.Text, At: e.At},
		}
	default:
		return nil
	}
	return e
}
