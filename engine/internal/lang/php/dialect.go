package php

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var (
	classRule    = syntax.Rule{Form: syntax.Class, Name: "name", Params: "(base_clause)", Value: "body"}
	functionRule = syntax.Rule{Form: syntax.Function, Name: "name", Params: "parameters", Value: "body"}
)

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"subscript_expression":            {Form: syntax.Index, Of: "0"},
		"assignment_expression":           {Form: syntax.Assign, Of: "left", Value: "right"},
		"property_element":                {Form: syntax.Assign, Of: "name", Value: "default_value"},
		"augmented_assignment_expression": {Form: syntax.Assign, Of: "left", Value: "right"},
		"const_element":                   {Form: syntax.Assign, Of: "0", Value: "1"},
		"return_statement":                {Form: syntax.Return, Value: "0"},
		"function_definition":             functionRule,
		"method_declaration":              functionRule,
		"anonymous_function":              functionRule,
		"arrow_function":                  functionRule,
		"class_declaration":               classRule,
		"trait_declaration":               classRule,
		"binary_expression":               {Form: syntax.Concat, Args: "."},
		"array_creation_expression":       {Form: syntax.List, Args: "."},
		"conditional_expression":          {Form: syntax.List, Args: ".", Test: "condition"},
		"argument":                        {Value: "0"},
		"array_element_initializer":       {Value: "0"},
		"qualified_name":                  {Value: "(name)"},
		"parenthesized_expression":        {Value: "0"},
		"attribute_list":                  {},
		"text":                            {},
	},
	Decorators: attributesOf,
	Special:    special,
	Plain:      []string{"Deprecated", "Override", "Pure", "ReturnTypeWillChange"},
}

func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	switch {
	case n.Is("argument", "array_element_initializer") && n.Part(":", "=>").Exists() && n.Child(1).Exists():
		key := r.Expr(n.Child(0))
		pair := &syntax.Expr{Form: syntax.Pair, Span: n.Span(), Args: []*syntax.Expr{r.Expr(n.Child(1))}}
		if key.Is(syntax.Literal) || n.Is("argument") {
			pair.Text = key.Text
			pair.At = key.At
		}
		return pair
	case n.Is("array_creation_expression") && classOfCallable(n.Child(1).Child(0)).Exists():
		name := r.Expr(n.Child(1).Child(0))
		return &syntax.Expr{Form: syntax.Select, Span: n.Span(), Of: r.Expr(n.Child(0)), Text: name.Text, At: name.At}
	case classIn(n).Exists():
		return r.Expr(classIn(n))
	}
	return nil
}
