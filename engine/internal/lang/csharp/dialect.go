package csharp

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var (
	classRule  = syntax.Rule{Form: syntax.Class, Name: "name", Params: "(base_list)", Value: "body"}
	methodRule = syntax.Rule{Form: syntax.Function, Name: "name", Params: "parameters", Value: "body"}
)

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"element_access_expression": {Form: syntax.Index, Of: "expression"},
		"variable_declarator":       {Form: syntax.Assign, Of: "name", Value: "1", Declares: true},
		"assignment_expression":     {Form: syntax.Assign, Of: "left", Value: "right"},
		"foreach_statement":         {Form: syntax.Assign, Of: "left", Value: "right", Body: "body", Declares: true},
		"return_statement":          {Form: syntax.Return, Value: "0"},
		"method_declaration":        methodRule,
		"constructor_declaration":   methodRule,
		"local_function_statement":  methodRule,
		"lambda_expression":         {Form: syntax.Function, Params: "parameters", Value: "body"},
		"class_declaration":         classRule,
		"record_declaration":        classRule,
		"interface_declaration":     classRule,
		"binary_expression":         {Form: syntax.Concat, Args: "."},
		"conditional_expression":    {Form: syntax.List, Args: ".", Test: "condition"},
		"initializer_expression":    {Form: syntax.List, Args: "."},
		"argument":                  {Value: "0"},
		"attribute_argument":        {Value: "0"},
		"generic_name":              {Value: "0"},
		"arrow_expression_clause":   {Value: "0"},
		"await_expression":          {Value: "0"},
		"parenthesized_expression":  {Value: "0"},
		"cast_expression":           {Value: "value"},
		"attribute_list":            {},
	},
	Decorators: attributesOf,
	Special:    special,
	Plain: []string{
		"Conditional", "DebuggerStepThrough", "DoesNotReturn", "ExcludeFromCodeCoverage", "MethodImpl", "NonAction", "Obsolete",
		"Pure", "SuppressMessage",
	},
}

func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	isNamed := n.Is("argument") && n.Field("name").Exists()
	if isNamed || n.Is("assignment_expression") && n.Parent().Is("attribute_argument") {
		return r.NamedArgument(n)
	}
	if n.Is("anonymous_object_creation_expression") {
		return anonymousObject(r, n)
	}
	return nil
}

// anonymousObject returns a literal whose keys are the names that the object gives its members.
func anonymousObject(r *syntax.Reader, n tree.Node) *syntax.Expr {
	object := &syntax.Expr{Form: syntax.List, Span: n.Span()}
	var key tree.Node
	for child := range n.Children() {
		switch {
		case child.Next().Text() == "=":
			key = child
		case key.Exists():
			span := syntax.Span{Start: key.Start(), End: child.End()}
			pair := &syntax.Expr{Form: syntax.Pair, Span: span, Text: key.Text(), At: key.Start()}
			pair.Args, key = []*syntax.Expr{r.Expr(child)}, tree.Node{}
			object.Args = append(object.Args, pair)
		default:
			object.Args = append(object.Args, r.Expr(child))
		}
	}
	return object
}
