//go:build cgo

package c

import (
	_ "embed"
	"path"

	"ripple/engine/internal/lang/syntax"

	sitter "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
)

var (
	//go:embed c.scm
	cQuery string
	//go:embed cpp.scm
	cppQuery string
	//go:embed types.scm
	cTypes string
	//go:embed cpptypes.scm
	cppTypes string
)

var (
	cGrammar   = &syntax.Grammar{Load: sitter.Language, Query: cQuery, Types: cTypes, Loading: syntax.Compiled}
	cppGrammar = &syntax.Grammar{
		Load: cpp.Language, Query: cQuery + cppQuery, Types: cTypes + cppTypes, Loading: syntax.Initialized,
	}
)

// Parse implements [lang.Parser]. A header is read as C++, which it may be.
func (Language) Parse(s syntax.Source) *syntax.Document {
	if path.Ext(s.Path) == ".c" {
		return read(cGrammar, s)
	}
	return read(cppGrammar, s)
}
