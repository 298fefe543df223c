// Package c holds all that ripple knows of C and C++, which share headers and symbols.
package c

import (
	"path"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// Language implements [lang.Language].
type Language struct{ lang.Plain }

var info = &lang.Info{
	Name:       "c",
	Aliases:    []string{"cpp", "c++"},
	Title:      "C/C++",
	Extensions: []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"},
	Syntax:     spelling,
	Config:     []string{"compile_flags.txt"},
	UsedBy:     []string{".inl", ".ipp", ".tpp", ".tcc", ".cu", ".cuh", ".mm", ".cppm", ".ixx"},
	MayStray:   true,
	Tests: lang.TestLayout{
		Files:   []string{"*_test.*", "*_tests.*", "*_unittest.*", "*-test.*", "test_*"},
		Folders: []string{"tests", "test", "unittests"},
	},
	Types:   lang.Types{NamesConstructors: true},
	Modules: lang.Modules{Loading: lang.ByLinking},
}

var spelling = &lexer.Syntax{
	LineComment:   "//",
	BlockComment:  [2]string{"/*", "*/"},
	Quotes:        []lexer.Quote{{Open: `"`, Close: `"`}, {Open: "'", Close: "'"}},
	QuotePrefixes: "uUL8",
	DigitQuotes:   true,
	RawString:     delimitedString,
}

func (Language) Info() *lang.Info              { return info }
func (Language) Servers() *servers.Description { return description }

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Dependencies: dependencyFolders, Conventions: conventions}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{Runner: testRunner, Launches: launches, Build: buildOf}
}

func isHeader(file string) bool { return strings.HasPrefix(path.Ext(file), ".h") }

// delimitedString recognizes C++'s R"tag(text)tag".
func delimitedString(text string) (opener, closer string) {
	const maxTag = 16
	rest, raw := strings.CutPrefix(strings.TrimLeft(text, "uUL8"), `R"`)
	if !raw {
		return "", ""
	}
	tag, _, ok := strings.Cut(rest[:min(len(rest), maxTag+1)], "(")
	if !ok {
		return "", ""
	}
	return text[:len(text)-len(rest)+len(tag)+1], ")" + tag + `"`
}
