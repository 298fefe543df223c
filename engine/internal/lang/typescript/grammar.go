//go:build cgo

package typescript

import (
	_ "embed"
	"path"

	"ripple/engine/internal/lang/syntax"

	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	sitter "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

var (
	//go:embed script.scm
	scriptQuery string
	//go:embed javascript.scm
	javaScriptQuery string
	//go:embed typescript.scm
	typeScriptQuery string
	//go:embed jsx.scm
	jsxQuery string
	//go:embed scripttypes.scm
	scriptTypes string
	//go:embed types.scm
	types string
)

var (
	typeScriptGrammar = &syntax.Grammar{
		Load: sitter.LanguageTypescript, Query: scriptQuery + typeScriptQuery, Types: types + scriptTypes, Mend: mend,
	}
	tsxGrammar = &syntax.Grammar{
		Load: sitter.LanguageTSX, Query: scriptQuery + typeScriptQuery + jsxQuery,
		Types: types + scriptTypes, Mend: mend,
	}
	javaScriptGrammar = &syntax.Grammar{
		Load: javascript.Language, Query: scriptQuery + javaScriptQuery + jsxQuery, Types: scriptTypes, Mend: respell,
	}
)

// Parse implements [lang.Parser].
func (Language) Parse(s syntax.Source) *syntax.Document {
	switch {
	case isJavaScript(s.Path):
		return read(javaScriptGrammar, s)
	case path.Ext(s.Path) == ".tsx" || info.Embeds(s.Path) && hasJSX(s.Path, s.Whole):
		return read(tsxGrammar, s)
	}
	return read(typeScriptGrammar, s)
}
