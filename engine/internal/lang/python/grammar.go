//go:build cgo

package python

import (
	_ "embed"

	"ripple/engine/internal/lang/syntax"

	sitter "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

//go:embed syntax.scm
var query string

//go:embed types.scm
var types string

var grammar = &syntax.Grammar{
	Load: sitter.Language, Query: query, Types: types, Respell: plainEscapes,
	Same: map[string]string{
		"expression_list": "tuple", "pattern_list": "tuple_pattern",
		"generic_type": "subscript", "member_type": "attribute",
	},
}

// Parse implements [lang.Parser].
func (Language) Parse(s syntax.Source) *syntax.Document {
	d := read(grammar, s)
	if info.Embeds(s.Path) {
		finishNotebook(d)
	}
	return d
}
