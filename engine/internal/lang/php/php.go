// Package php holds all that ripple knows of PHP.
package php

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/defined"
	"ripple/engine/internal/lang/lexer"
)

// Language implements [lang.Language].
type Language struct{ *defined.Slot }

// New returns the language, with the server that one of the user's definitions gives it.
func New(own []lang.Language) Language { return Language{defined.NewSlot(info, own)} }

var info = &lang.Info{
	Name:       "php",
	Title:      "PHP",
	Extensions: []string{".php"},
	Syntax:     spelling,
	Config:     []string{"composer.json"},
	Tests:      lang.TestLayout{Files: []string{"*Test.php"}, Folders: []string{"test", "tests", "Test", "Tests"}},
	Libraries:  lang.Libraries{Vendored: []string{"vendor"}},
	Modules:    lang.Modules{SharedInPackage: true},
	Types:      lang.Types{Constructors: []string{"__construct"}, IgnoresCase: true},
}

var spelling = &lexer.Syntax{
	LineComment:  "//",
	BlockComment: [2]string{"/*", "*/"},
	Quotes:       []lexer.Quote{{Open: `"`, Close: `"`, Multiline: true}, {Open: "'", Close: "'", Multiline: true}},
	Directive:    directive,
	NameBytes:    "$",
}

func (Language) Names() lang.Names {
	return lang.Names{Respell: respellName, Derived: derivedNames, OfColumn: methodsOfColumn}
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Conventions: conventions, Naming: namingRules}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{Runner: testRunner, Collects: collects, Recording: recording}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: []string{"composer.json"}, Purpose: purposeOf}
}

func purposeOf(p *lang.Project, folder, _ string) lang.Purpose {
	if p.HasAny(folder, "artisan", "bin/console", "public/index.php", "routes/web.php", "routes/api.php") {
		return lang.Application
	}
	return lang.Unstated
}

// respellName reads `App\Cart->total` and "Cart::$items". A namespace is no part of an ID.
func respellName(name string) string {
	return strings.NewReplacer("->", ".", "::$", ".").Replace(name[strings.LastIndexByte(name, '\\')+1:])
}

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm:      `\b(?:Fatal|Parse) error:|^Failed asserting `,
		FailedTest: `^\d+\) (?:\w+\\)*(?P<name>\w+::\w+)`,
		Library:    `vendor`,
		Frame:      `\bin (?P<file>\S+\.php) on line (?P<line>\d+)`,
		Receiver:   `(?:\w+\\)*(?P<type>\b[A-Z]\w*)->`,
	}
}

func (Language) Checks() lang.Checks {
	return lang.Checks{
		MethodCatchers: []string{"__call", "__callStatic"}, FieldCatchers: []string{"__get"},
		Assigning: definedConstant,
		Unspoken:  "scope",
		Abstract:  lang.HasNoBody,
		Calls:     lang.Calls{AreCounted: true, IgnoresExtra: true, Keyword: ":", NameIsLast: true},
		Declaring: `\$table->\w+\(['"]NAME['"]|@(?:method|property)\b.*\bNAME\b|macro\(['"]NAME['"]`,
	}
}

var definedConstant = lazy.Regexp(`\bdefine\(\s*["'](\w+)["']`)
