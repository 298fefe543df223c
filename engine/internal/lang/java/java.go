// Package java holds all that ripple knows of Java.
package java

import (
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
)

// Language implements [lang.Language].
type Language struct{ lang.Plain }

var info = &lang.Info{
	Name:       "java",
	Title:      "Java",
	Extensions: []string{".java"},
	Syntax:     spelling,
	Config:     []string{"pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"},
	UsedBy:     []string{".kt", ".scala", ".groovy"},
	MayStray:   true,
	Tests: lang.TestLayout{
		Files:   []string{"*Test.java", "*Tests.java"},
		Folders: []string{"test", "tests", "androidTest", "testFixtures", "integrationTest", "intTest", "functionalTest"},
		Main:    "/src/main/",
	},
	Types:   lang.Types{NamesConstructors: true, Inert: jvm.Inert},
	Modules: lang.Modules{SharedInPackage: true},
}

var spelling = &lexer.Syntax{
	LineComment:  "//",
	BlockComment: [2]string{"/*", "*/"},
	Quotes:       []lexer.Quote{{Open: `"""`, Close: `"""`, Multiline: true}, {Open: `"`, Close: `"`}, {Open: "'", Close: "'"}},
	NameBytes:    "$",
}

func (Language) Info() *lang.Info              { return info }
func (Language) Servers() *servers.Description { return description }

func (Language) Names() lang.Names {
	return lang.Names{Respell: respellName, Property: propertyOf}
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{Rules: scopeRules, Conventions: conventions, Naming: jvm.Naming}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{Runner: testRunner, Collects: collects, Build: jvm.Build}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: jvm.Manifests, Purpose: jvm.Purpose, Reader: manifestReader, ModuleSeparator: "."}
}

// respellName reads Javadoc's "Disc#area".
func respellName(name string) string {
	class, member, ok := strings.Cut(name, "#")
	if !ok || class == "" || strings.HasSuffix(class, ".") {
		return name
	}
	return class + "." + member
}

// propertyOf follows JavaBeans: getTitle, setTitle and isTitle stand for "title".
func propertyOf(method string) string {
	for _, prefix := range []string{"get", "set", "is"} {
		if rest, ok := strings.CutPrefix(method, prefix); ok && syntax.IsCapitalized(rest) {
			if syntax.IsCapitalized(rest[1:]) { // getURL
				return rest
			}
			return strings.ToLower(rest[:1]) + rest[1:]
		}
	}
	return ""
}
