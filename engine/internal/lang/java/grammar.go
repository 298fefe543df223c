//go:build cgo

package java

import (
	_ "embed"

	"ripple/engine/internal/lang/syntax"

	sitter "github.com/tree-sitter/tree-sitter-java/bindings/go"
)

//go:embed syntax.scm
var query string

//go:embed types.scm
var types string

var grammar = &syntax.Grammar{
	Load: sitter.Language, Query: query, Types: types, Loading: syntax.Initialized, Respell: withoutMargin,
}

// Parse implements [lang.Parser].
func (Language) Parse(s syntax.Source) *syntax.Document { return read(grammar, s) }
