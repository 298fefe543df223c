package python

import (
	"ripple/engine/internal/lang/syntax"
)

var dialect = &syntax.Dialect{
	Rules: map[string]syntax.Rule{
		"subscript":                {Form: syntax.Index, Of: "value"},
		"keyword_argument":         {Form: syntax.Pair, Name: "name", Value: "value"},
		"pair":                     {Form: syntax.Pair, Name: "key", Value: "value"},
		"assignment":               {Form: syntax.Assign, Of: "left", Value: "right", Declares: true},
		"augmented_assignment":     {Form: syntax.Assign, Of: "left", Value: "right"},
		"named_expression":         {Form: syntax.Assign, Of: "name", Value: "value", Declares: true},
		"for_statement":            {Form: syntax.Assign, Of: "left", Value: "right", Body: "body", Declares: true},
		"for_in_clause":            {Form: syntax.Assign, Of: "left", Value: "right"},
		"as_pattern":               {Form: syntax.Assign, Of: "alias", Value: "0", Declares: true},
		"return_statement":         {Form: syntax.Return, Value: "0"},
		"yield":                    {Form: syntax.Return, Value: "0"},
		"function_definition":      {Form: syntax.Function, Name: "name", Params: "parameters", Value: "body"},
		"lambda":                   {Form: syntax.Function, Params: "parameters", Value: "body"},
		"class_definition":         {Form: syntax.Class, Name: "name", Params: "superclasses", Value: "body"},
		"binary_operator":          {Form: syntax.Concat, Args: "."},
		"boolean_operator":         {Form: syntax.Concat, Args: "."},
		"conditional_expression":   {Form: syntax.List, Args: ".", Test: "1"},
		"list":                     {Form: syntax.List, Args: "."},
		"tuple":                    {Form: syntax.List, Args: "."},
		"set":                      {Form: syntax.List, Args: "."},
		"dictionary":               {Form: syntax.List, Args: "."},
		"pattern_list":             {Form: syntax.List, Args: "."},
		"decorated_definition":     {Value: "definition"},
		"as_pattern_target":        {Value: "0"},
		"await":                    {Value: "0"},
		"parenthesized_expression": {Value: "0"},
		"list_splat":               {Value: "0"},
	},
	Decorators: decorators,
	Plain:      wrappers,
}
