package java

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var classRule = syntax.Rule{Form: syntax.Class, Name: "name", Value: "body"}

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"array_access":                    {Form: syntax.Index, Of: "array"},
		"element_value_pair":              {Form: syntax.Pair, Name: "key", Value: "value"},
		"variable_declarator":             {Form: syntax.Assign, Of: "name", Value: "value", Declares: true},
		"assignment_expression":           {Form: syntax.Assign, Of: "left", Value: "right"},
		"enhanced_for_statement":          {Form: syntax.Assign, Of: "name", Value: "value", Body: "body", Declares: true},
		"return_statement":                {Form: syntax.Return, Value: "0"},
		"method_declaration":              {Form: syntax.Function, Name: "name", Params: "parameters", Value: "body"},
		"constructor_declaration":         {Form: syntax.Function, Name: "name", Params: "parameters", Value: "body"},
		"lambda_expression":               {Form: syntax.Function, Params: "parameters", Value: "body"},
		"class_declaration":               classRule,
		"interface_declaration":           classRule,
		"binary_expression":               {Form: syntax.Concat, Args: "."},
		"element_value_array_initializer": {Form: syntax.List, Args: "."},
		"array_initializer":               {Form: syntax.List, Args: "."},
		"ternary_expression":              {Form: syntax.List, Args: ".", Test: "condition"},
		"generic_type":                    {Value: "0"},
		"parenthesized_expression":        {Value: "0"},
		"cast_expression":                 {Value: "value"},
		"modifiers":                       {},
	},
	Decorators: func(declaration tree.Node) (found []tree.Node) {
		for modifier := range declaration.Part("modifiers").Children() {
			found = append(found, modifier)
		}
		return found
	},
	Plain: []string{
		"CanIgnoreReturnValue", "CheckReturnValue", "Deprecated", "InlineMe", "NonNull", "Nonnull", "NotNull", "Nullable",
		"Override", "SafeVarargs", "SneakyThrows", "SuppressWarnings", "Transactional", "VisibleForTesting",
	},
}
