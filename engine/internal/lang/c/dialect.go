package c

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{Receivers: []string{"this"}, HasMacros: true}

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"subscript_expression":     {Form: syntax.Index, Of: "argument"},
		"assignment_expression":    {Form: syntax.Assign, Of: "left", Value: "right"},
		"return_statement":         {Form: syntax.Return, Value: "0"},
		"lambda_expression":        {Form: syntax.Function, Value: "body"},
		"initializer_list":         {Form: syntax.List, Args: "."},
		"conditional_expression":   {Form: syntax.List, Args: "."},
		"qualified_identifier":     {Value: "name"},
		"pointer_expression":       {Value: "argument"},
		"cast_expression":          {Value: "value"},
		"parenthesized_expression": {Value: "0"},
	},
	Special: special,
}

// special reads the declarations, whose names lie inside their declarators.
func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	named := func(form syntax.Form, name tree.Node, args ...*syntax.Expr) *syntax.Expr {
		return &syntax.Expr{Form: form, Span: n.Span(), Text: name.Text(), At: name.Start(), Args: args}
	}
	name := lastPart(declaredName(n.Field("declarator")))
	switch n.Kind() {
	case "init_declarator":
		return &syntax.Expr{
			Form:     syntax.Assign,
			Span:     n.Span(),
			Of:       r.Expr(name),
			Args:     []*syntax.Expr{r.Expr(n.Field("value"))},
			Declares: name.Exists(),
		}
	case "initializer_pair":
		return named(syntax.Pair, n.Field("designator").Child(0), r.Expr(n.Field("value")))
	case "field_initializer":
		return named(syntax.Pair, n.Child(0), &syntax.Expr{
			Form: syntax.List,
			Args: []*syntax.Expr{r.Expr(n.Child(1).Child(0))},
		})
	case "function_definition":
		function := named(syntax.Function, name, r.Expr(n.Part("field_initializer_list")), r.Expr(n.Field("body")))
		for param := range name.Within("function_declarator").Field("parameters").Children() {
			function.Params = append(function.Params, named(syntax.Pair, declaredName(param.Field("declarator"))))
		}
		return function
	}
	return nil
}
