// Package kotlin holds all that ripple knows of Kotlin.
package kotlin

import (
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/defined"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/wiring"
)

// Language implements [lang.Language].
type Language struct{ *defined.Slot }

// New returns the language, with the server that one of the user's definitions gives it.
func New(own []lang.Language) Language { return Language{defined.NewSlot(info, own)} }

var info = &lang.Info{
	Name:       "kotlin",
	Title:      "Kotlin",
	Extensions: []string{".kt"},
	Syntax:     spelling,
	UsedBy:     []string{".java", ".scala", ".groovy"},
	Tests: lang.TestLayout{
		Files:   []string{"*Test.kt", "*Tests.kt"},
		Folders: []string{"test", "tests", "*Test", "testFixtures"},
		Main:    "/src/main/",
	},
	Types:   lang.Types{NamesConstructors: true, HasExtensions: true, Inert: jvm.Inert},
	Modules: lang.Modules{SharedInPackage: true},
	Host:    "java",
}

var spelling = &lexer.Syntax{
	LineComment:    "//",
	BlockComment:   [2]string{"/*", "*/"},
	NestedComments: true,
	Quotes: []lexer.Quote{
		{Open: `"""`, Close: `"""`, Multiline: true, Raw: true},
		{Open: `"`, Close: `"`, Hole: "${"},
		{Open: "'", Close: "'"},
		{Open: "`", Close: "`", Raw: true},
	},
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Conventions: conventions, Naming: jvm.Naming}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{Runner: testRunner, Collects: collects, Build: jvm.Build}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: jvm.Manifests, Purpose: jvm.Purpose}
}

// Output adds to the JVM's forms those of the compiler, and of tests whose names have spaces.
func (Language) Output() lang.Output {
	return lang.Output{Alarm: `^e: `, FailedTest: `^(?P<name>\w+ > [\w ,'-]+)(?:\(.*\))? FAILED`}
}

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spring},
	Lookup:      lazy.Regexp(`get(?:Declared)?Method\(|forName\(`),
	OtherLookup: lazy.Regexp(`get(?:Declared)?Method(?:s\(|\(\w)|\.memberFunctions`),
	Receivers:   []string{"this"},
	PlainBases:  jvm.PlainBases,
	Invokers:    []string{"invoke"},
}

func (Language) Checks() lang.Checks {
	return lang.Checks{
		IsCompiled: lang.Always, Abstract: lang.HasNoBody,
		Calls: lang.Calls{AreCounted: true, Keyword: "=", HasBlocks: true},
	}
}
