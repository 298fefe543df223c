package typescript

import (
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var (
	functionRule = syntax.Rule{Form: syntax.Function, Name: "name", Params: "parameters|parameter", Value: "body"}
	classRule    = syntax.Rule{Form: syntax.Class, Name: "name", Params: "(class_heritage)", Value: "body"}
	listRule     = syntax.Rule{Form: syntax.List, Args: "."}
)

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"subscript_expression":           {Form: syntax.Index, Of: "object"},
		"pair":                           {Form: syntax.Pair, Name: "key", Value: "value"},
		"jsx_attribute":                  {Form: syntax.Pair, Name: "0", Value: "1"},
		"variable_declarator":            {Form: syntax.Assign, Of: "name", Value: "value", Declares: true},
		"public_field_definition":        {Form: syntax.Assign, Of: "name", Value: "value"},
		"field_definition":               {Form: syntax.Assign, Of: "property", Value: "value"},
		"enum_assignment":                {Form: syntax.Assign, Of: "name", Value: "value"},
		"assignment_expression":          {Form: syntax.Assign, Of: "left", Value: "right"},
		"for_in_statement":               {Form: syntax.Assign, Of: "left", Value: "right", Body: "body", Declares: true},
		"return_statement":               {Form: syntax.Return, Value: "0"},
		"binary_expression":              {Form: syntax.Concat, Args: "."},
		"function_declaration":           functionRule,
		"function_expression":            functionRule,
		"generator_function":             functionRule,
		"generator_function_declaration": functionRule,
		"arrow_function":                 functionRule,
		"method_definition":              functionRule,
		"class":                          classRule,
		"class_declaration":              classRule,
		"abstract_class_declaration":     classRule,
		"array":                          listRule,
		"object":                         listRule,
		"array_pattern":                  listRule,
		"ternary_expression":             {Form: syntax.List, Args: ".", Test: "condition"},
		"extends_clause":                 {Value: "value"},
		"implements_clause":              {Value: "0"},
		"await_expression":               {Value: "0"},
		"parenthesized_expression":       {Value: "0"},
		"as_expression":                  {Value: "0"},
		"satisfies_expression":           {Value: "0"},
		"non_null_expression":            {Value: "0"},
		"jsx_expression":                 {Value: "0"},
		"interface_declaration":          {},
		"type_alias_declaration":         {},
		"type_annotation":                {},
		"decorator":                      {},
	},
	Decorators: decoratorsOf,
	Special:    special,
	Plain:      []string{"deprecated", "override"},
}

func decoratorsOf(declaration tree.Node) (found []tree.Node) {
	leading := []string{"decorator", "comment", "export", "default"}
	for before := declaration.Previous(); before.Is(leading...); before = before.Previous() {
		if before.Is("decorator") {
			found = append(found, before.Child(0))
		}
	}
	for part := range declaration.Children() {
		if part.Is("decorator") {
			found = append(found, part.Child(0))
		}
	}
	return found
}

func special(r *syntax.Reader, n tree.Node) *syntax.Expr {
	name := func(text string, at tree.Node) *syntax.Expr {
		return &syntax.Expr{Form: syntax.Name, Span: at.Span(), Text: text, At: at.Start()}
	}
	switch n.Kind() {
	case "export_statement":
		if value := n.Field("value"); value.Exists() {
			return &syntax.Expr{
				Form: syntax.Assign,
				Span: n.Span(),
				Of:   name(syntax.Default, n.Part("default")),
				Args: []*syntax.Expr{r.Expr(value)},
			}
		}
	case "shorthand_property_identifier":
		return &syntax.Expr{Form: syntax.Pair, Span: n.Span(), Text: n.Text(), Args: []*syntax.Expr{name(n.Text(), n)}}
	case "object_pattern": // each name reads the member that it is named after
		pattern := &syntax.Expr{Form: syntax.List, Span: n.Span()}
		for _, head := range syntax.Heads(n) {
			pattern.Args = append(pattern.Args, name(head.Text(), head))
		}
		return pattern
	case "spread_element":
		if n.Parent().Is("array") {
			return r.Expr(n.Child(0))
		}
	case "call_expression": // require("express")() calls what an import would name so
		module := n.Field("arguments").Child(0)
		isCalled := n.Parent().Field("function") == n
		if isCalled && n.Field("function").Says("require") && module.Is("string") {
			text, at := r.Unquote(module.Span())
			return &syntax.Expr{Form: syntax.Name, Span: n.Span(), Text: text, At: at}
		}
	case "import":
		return name(n.Text(), n)
	case "regex":
		return &syntax.Expr{Span: n.Span(), Text: n.Field("pattern").Text()}
	case "augmented_assignment_expression":
		if strings.ContainsAny(n.Field("operator").Text(), "|?+") {
			return &syntax.Expr{
				Branch: syntax.BranchOf(n),
				Form:   syntax.Assign,
				Span:   n.Span(),
				Of:     r.Expr(n.Field("left")),
				Args:   []*syntax.Expr{r.Expr(n.Field("right"))},
			}
		}
	}
	return nil
}
