// Package rust holds all that ripple knows of Rust.
package rust

import (
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// Language implements [lang.Language].
type Language struct{ lang.Plain }

var info = &lang.Info{
	Name:       "rust",
	Title:      "Rust",
	Extensions: []string{".rs"},
	Syntax:     spelling,
	Config:     []string{"Cargo.toml"},
	MayStray:   true,
	Tests:      lang.TestLayout{Files: []string{"tests.rs"}, Folders: []string{"tests", "benches"}},
	Libraries:  lang.Libraries{Vendored: []string{"vendor"}},
	Modules:    lang.Modules{Loading: lang.ByLinking, IndexFiles: []string{"mod", "lib"}},
}

var spelling = &lexer.Syntax{
	LineComment:    "//",
	BlockComment:   [2]string{"/*", "*/"},
	Quotes:         []lexer.Quote{{Open: `"`, Close: `"`, Multiline: true}, {Open: "'", Close: "'"}},
	QuotePrefixes:  "bc",
	NestedComments: true,
	Lifetimes:      true,
	RawString:      hashedString,
}

func (Language) Info() *lang.Info              { return info }
func (Language) Servers() *servers.Description { return description }

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Dependencies: dependencyFolders, Conventions: conventions}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{
		Runner: testRunner, Examples: examplesIn, ReadsComments: isDerivedFrom, Launches: launches, Build: buildOf,
	}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: []string{"Cargo.toml"}, Purpose: purposeOf, Reader: manifestReader, ModuleSeparator: "::"}
}

// hashedString recognizes Rust's r#"text"#.
func hashedString(text string) (opener, closer string) {
	hashes, raw := strings.CutPrefix(strings.TrimLeft(text, "bc"), "r")
	rest := strings.TrimLeft(hashes, "#")
	if !raw || !strings.HasPrefix(rest, `"`) {
		return "", ""
	}
	return text[:len(text)-len(rest)+1], `"` + hashes[:len(hashes)-len(rest)]
}

func (Language) Checks() lang.Checks {
	return lang.Checks{IsCompiled: lang.Always, Calls: lang.Calls{AreCounted: true}}
}
