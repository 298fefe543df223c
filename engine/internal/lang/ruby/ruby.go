// Package ruby holds all that ripple knows of Ruby.
package ruby

import (
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/defined"
	"ripple/engine/internal/lang/lexer"
)

// Language implements [lang.Language].
type Language struct{ *defined.Slot }

// New returns the language, with the server that one of the user's definitions gives it.
func New(own []lang.Language) Language { return Language{defined.NewSlot(info, own)} }

var info = &lang.Info{
	Name:       "ruby",
	Title:      "Ruby",
	Extensions: []string{".rb", ".rake", ".ru"},
	Syntax:     spelling,
	Tests: lang.TestLayout{
		Files:   []string{"*_spec.rb", "*_test.rb", "test_*.rb"},
		Folders: []string{"spec", "test", "tests"},
		Main:    "/app/",
	},
	Libraries: lang.Libraries{Vendored: []string{"vendor"}},
	Modules:   lang.Modules{SharedInPackage: true},
	Types:     lang.Types{Constructors: []string{"initialize"}},
}

var spelling = &lexer.Syntax{
	LineComment: "#",
	Directive:   directive,
	Quotes:      []lexer.Quote{{Open: `"`, Close: `"`, Hole: "#{"}, {Open: "'", Close: "'"}},
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Conventions: conventions}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{
		Runner:       testRunner,
		Collects:     collects,
		PreloadedFor: preloadedFor,
		StartsTest:   startsTest,
	}
}

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm:      `^\s*(?:Failure|Error)(?:/Error)?:|\(\w+(?:::\w+)*(?:Error|Exception)\)$`,
		FailedTest: `^(?P<name>[A-Z][\w:]*#test_\w+)(?: \[|:)|^rspec (?P<file>\S+_spec\.rb):`,
		Library:    `gems|lib/ruby`,
		Frame:      "(?P<file>[^\\s:()\"'<>,;\\[\\]]+\\.(?:rb|rake)):(?P<line>\\d+):in [`'](?:[^'\\n]*[ #.])?(?P<function>[^'\\n]+)'",
	}
}
