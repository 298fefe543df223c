package kotlin

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var classRule = syntax.Rule{
	Form:   syntax.Class,
	Name:   "name",
	Params: "(delegation_specifiers)",
	Value:  "(class_body)|(enum_class_body)",
}

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"index_expression":         {Form: syntax.Index, Of: "0"},
		"assignment":               {Form: syntax.Assign, Of: "left", Value: "right"},
		"return_expression":        {Form: syntax.Return, Value: "0"},
		"function_declaration":     {Form: syntax.Function, Name: "name", Params: "(function_value_parameters)", Value: "(function_body)"},
		"anonymous_function":       {Form: syntax.Function, Params: "(function_value_parameters)", Value: "(function_body)"},
		"lambda_literal":           {Form: syntax.Function, Params: "(lambda_parameters)", Value: "."},
		"class_declaration":        classRule,
		"object_declaration":       classRule,
		"binary_expression":        {Form: syntax.Concat, Args: "."},
		"collection_literal":       {Form: syntax.List, Args: "."},
		"value_argument":           {Value: "0"},
		"function_body":            {Value: "0"},
		"callable_reference":       {Value: "(identifier)"},
		"delegation_specifier":     {Value: "0"},
		"parenthesized_expression": {Value: "0"},
		"as_expression":            {Value: "left"},
		"modifiers":                {},
	},
	Decorators: annotationsOf,
	Special:    special,
	Plain: []string{
		"CheckReturnValue", "Deprecated", "JvmName", "JvmOverloads", "JvmStatic", "JvmSynthetic", "OptIn", "PublishedApi", "Suppress",
		"Synchronized", "Throws", "Transactional", "VisibleForTesting",
	},
}

func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	switch {
	case n.Is("user_type"):
		return r.Expr(lastName(n))
	case n.Is("value_argument") && n.Part("=").Exists():
		return r.NamedArgument(n)
	case n.Is("property_declaration") && n.Part("=").Next().Exists() && n.Part("variable_declaration").Exists():
		name := r.Expr(n.Part("variable_declaration").Child(0))
		value := r.Expr(n.Part("=").Next())
		return &syntax.Expr{Form: syntax.Assign, Span: n.Span(), Of: name, Args: []*syntax.Expr{value}, Declares: true}
	case n.Is("call_expression") && n.Child(0).Says("arrayOf"):
		return &syntax.Expr{Form: syntax.List, Span: n.Span(), Args: r.Exprs(n.Part("value_arguments"))}
	case n.Is("string_literal"):
		return template(r, n)
	}
	return nil
}

// template returns a string that has names after dollars, or else nil.
func template(r *syntax.Reader, literal tree.Node) *syntax.Expr {
	e := &syntax.Expr{Form: syntax.Concat, Span: literal.Span()}
	hasName := false
	for part := range literal.Children() {
		text := syntax.Expr{Form: syntax.Literal, Span: literal.Span(), Text: part.Text(), At: part.Start()}
		if name := templateName(part); name != "" {
			span := syntax.Span{Start: part.Start(), End: part.Start() + len(name)}
			e.Args[len(e.Args)-1] = &syntax.Expr{
				Form: syntax.Name,
				Span: span,
				Text: name,
				At:   span.Start,
			} // in the dollar's place
			text.Text = text.Text[len(name):]
			hasName = true
		}
		if part.Is("interpolation") && part.Child(0).Exists() {
			text = *r.Expr(part.Child(0))
		}
		e.Args = append(e.Args, &text)
	}
	if !hasName {
		return nil
	}
	return e
}
