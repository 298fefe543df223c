// Package csharp holds all that ripple knows of C#.
package csharp

import (
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/defined"
	"ripple/engine/internal/lang/lexer"
)

// Language implements [lang.Language].
type Language struct{ *defined.Slot }

// New returns the language, with the server that one of the user's definitions gives it.
func New(own []lang.Language) Language { return Language{defined.NewSlot(info, own)} }

var info = &lang.Info{
	Name:       "csharp",
	Aliases:    []string{"c#"},
	Title:      "C#",
	Extensions: []string{".cs"},
	Syntax:     spelling,
	Config:     []string{"*.csproj", "Directory.Build.props"},
	Tests: lang.TestLayout{
		Files:   []string{"*Test.cs", "*Tests.cs"},
		Folders: []string{"test", "tests", "Test", "*Tests", "*.Test", "*.Specs"},
	},
	Libraries: lang.Libraries{Vendored: []string{"obj"}},
	Types: lang.Types{
		NamesConstructors: true,
		HeirFinders:       []string{"IsAssignableFrom", "IsAssignableTo", "IsSubclassOf"},
	},
	Modules: lang.Modules{SharedInPackage: true},
}

var spelling = &lexer.Syntax{
	LineComment:  "//",
	BlockComment: [2]string{"/*", "*/"},
	Directive:    directive,
	Quotes: []lexer.Quote{
		{Open: `"""`, Close: `"""`, Multiline: true, Raw: true},
		{Open: `@"`, Close: `"`, Multiline: true, Raw: true},
		{Open: `"`, Close: `"`},
		{Open: "'", Close: "'"},
	},
}

func (Language) Names() lang.Names {
	return lang.Names{Respell: respellName}
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Conventions: conventions, Naming: namingRules}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{Runner: testRunner, Collects: collects, Build: buildOf}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: []string{"*.csproj"}, Purpose: purposeOf}
}

// respellName reads the runtime's "Cart..ctor".
func respellName(name string) string {
	if class, ok := strings.CutSuffix(name, "..ctor"); ok {
		return class + "." + class[strings.LastIndexByte(class, '.')+1:]
	}
	return name
}

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm:      `^Unhandled exception\b|^\s*Failed \S|\berror CS\d+:`,
		FailedTest: `^\s*Failed (?P<name>[\w.]+)(?:\(.*\))? \[`,
		Frame:      `\bat (?:[^\s(]*\.)?(?P<function>[^\s.(]+\.\.?[^\s.(]+)\(.*\) in (?P<file>.+\.cs):line (?P<line>\d+)`,
	}
}

func (Language) Checks() lang.Checks {
	return lang.Checks{
		IsCompiled: lang.Always, Abstract: lang.HasNoBody,
		Calls: lang.Calls{AreCounted: true, Keyword: ":", NameIsLast: true},
	}
}
