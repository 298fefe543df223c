// Package ruby holds all that ripple knows of Ruby.
package ruby

import (
	"path"
	"slices"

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
	Types:     lang.Types{Constructors: []string{"initialize"}, HeirFinders: []string{"inherited", "descendants", "subclasses"}},
}

var spelling = &lexer.Syntax{
	LineComment: "#",
	Directive:   directive,
	Quotes:      []lexer.Quote{{Open: `"`, Close: `"`, Hole: "#{"}, {Open: "'", Close: "'"}},
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Conventions: conventions, Naming: namingRules}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{
		Runner:       testRunner,
		Collects:     collects,
		PreloadedFor: preloadedFor,
		StartsTest:   startsTest,
	}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: []string{"Gemfile", "*.gemspec"}, Purpose: purposeOf}
}

func purposeOf(p *lang.Project, folder, _ string) lang.Purpose {
	isGem := slices.ContainsFunc(p.Named("*.gemspec"), func(spec string) bool { return path.Dir(spec) == folder })
	if !isGem && p.HasAny(folder, "config.ru", "config/application.rb", "config/routes.rb") {
		return lang.Application
	}
	return lang.Unstated
}

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm:      `^\s*(?:Failure|Error)(?:/Error)?:|\(\w+(?:::\w+)*(?:Error|Exception)\)$`,
		FailedTest: `^(?P<name>[A-Z][\w:]*#test_\w+)(?: \[|:)|^rspec (?P<file>\S+_spec\.rb):`,
		Library:    `gems|lib/ruby`,
		Frame:      "(?P<file>[^\\s:()\"'<>,;\\[\\]]+\\.(?:rb|rake)):(?P<line>\\d+):in [`'](?:[^'\\n]*[ #.])?(?P<function>[^'\\n]+)'",
	}
}

func (Language) Checks() lang.Checks {
	return lang.Checks{
		MethodCatchers: []string{"method_missing"}, FieldCatchers: []string{"method_missing"},
		Calls: lang.Calls{AreCounted: true, Keyword: ":", BareCalls: true, KeywordsApart: true},
		Declaring: `^\s*(?:t\.\w+|attr_\w+|[cm]attr_\w+|class_attribute|attribute|scope|has_\w+|belongs_to|delegate|def_delegators?|` +
			`alias(?:_method|_attribute)?|enum|store_accessor|define_method|let!?|trait)[ (](?:.*, *)?[:"']?NAME\b`,
	}
}

func (Language) Names() lang.Names { return lang.Names{OfColumn: methodsOfColumn} }
