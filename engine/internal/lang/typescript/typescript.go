// Package typescript holds all that ripple knows of TypeScript and JavaScript.
package typescript

import (
	"errors"
	"path"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// Language implements [lang.Language].
type Language struct{ lang.Plain }

var info = &lang.Info{
	Name:       "typescript",
	Aliases:    []string{"javascript"},
	Title:      "TypeScript",
	Extensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"},
	Syntax:     spelling,
	Embedded:   map[string]string{".vue": ".tsx", ".svelte": ".tsx", ".astro": ".tsx"},
	Config:     append([]string{"tsconfig*.json", "jsconfig*.json", "package.json"}, toolConfigs...),
	Tests: lang.TestLayout{
		Files:   []string{"*.test.*", "*.spec.*", "*.e2e-spec.*", "test.js", "test.mjs"},
		Folders: []string{"__tests__", "__mocks__", "tests", "test"},
	},
	Libraries: lang.Libraries{Installed: []string{"node_modules"}, IsBuiltIn: isBuiltIn},
	Types: lang.Types{
		Constructors: []string{"constructor"},
		Structural:   true, ModulesAreValues: true, IgnoresExtra: true, Receivers: []string{"this"},
		Plain: map[string]string{
			"string": "string", "number": "number", "boolean": "boolean", "bigint": "bigint", "void": lang.Nothing,
			"Array": lang.List, "ReadonlyArray": lang.List, "Promise": "promise", "Date": "date", "Map": "map", "Set": "set",
		},
	},
	Modules: lang.Modules{Loading: lang.ByImport, IndexFiles: []string{"index"}},
}

var spelling = &lexer.Syntax{
	LineComment:  "//",
	BlockComment: [2]string{"/*", "*/"},
	Quotes: []lexer.Quote{
		{Open: `"`, Close: `"`},
		{Open: "'", Close: "'"},
		{Open: "`", Close: "`", Multiline: true, Hole: "${"},
	},
	NameBytes: "$#",
	Directive: directive,
	Regexps:   true,
	Markup:    true,
}

func (Language) Info() *lang.Info              { return info }
func (Language) Servers() *servers.Description { return description }

func (Language) Files() lang.Files {
	return lang.Files{Refuse: refuse, IsMalformed: isMalformed, Title: titleOf, Extract: extractCode}
}

func (Language) Names() lang.Names {
	return lang.Names{Respell: respellName}
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{
		Rules:        scopeRules,
		Variants:     variantsOf,
		Dependencies: dependencyFolders,
		Conventions:  conventions, Naming: namingRules,
	}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{
		Runner:       testRunner,
		Launches:     launches,
		PreloadedFor: preloadedFor,
		Mocked:       mockedFiles,
		StartsTest:   startsTest,
		Recording:    recording,
	}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{
		Names: []string{"package.json", "deno.json", "deno.jsonc"}, Purpose: projectPurpose,
		Reader: manifestReader, ModuleSeparator: "/",
	}
}

func titleOf(file string) string {
	switch extension := path.Ext(file); {
	case info.Embeds(file):
		return strings.ToUpper(extension[1:2]) + extension[2:]
	case isJavaScript(file):
		return "JavaScript"
	}
	return info.Title
}

func refuse(file, text string) error {
	switch {
	case isMinified(text):
		return lang.ErrMinified
	case strings.Contains(file, `\`):
		return errors.New("its name has a backslash, which TypeScript takes for a slash")
	}
	return nil
}

// isMinified reports whether a text is a bundle, which no one edits and which can take a language
// server minutes. Its long lines hold statements, where those of a module hold a string or a table.
func isMinified(text string) bool {
	const smallest, meanLine, statementsPerLine = 100 << 10, 2000, 20
	lines := strings.Count(text, "\n") + 1
	if len(text) <= smallest || len(text) <= meanLine*lines {
		return false
	}
	statements := 0
	for _, t := range lexer.Tokens(text, spelling) {
		if t.Is(text, ';') || t.Is(text, '(') {
			statements++
		}
	}
	return statements > statementsPerLine*lines
}
