// Package golang holds all that ripple knows of Go.
package golang

import (
	"go/token"

	"errors"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/golang/gofacts"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
)

// Language implements [lang.Language].
type Language struct{ lang.Plain }

var info = &lang.Info{
	Name:       "go",
	Title:      "Go",
	Extensions: []string{".go"},
	UsedBy:     []string{".templ"},
	Syntax:     gofacts.Spelling,
	Config:     []string{"go.mod", "go.sum", "go.work"},
	Tests:      lang.TestLayout{Files: []string{"*_test.go"}},
	Libraries:  lang.Libraries{Vendored: []string{"vendor"}},
	Types:      lang.Types{MayServe: token.IsExported},
	Modules:    lang.Modules{Loading: lang.ByLinking, SharedInPackage: true, ImportsFolders: true, LoadsWithFolder: true},
}

func (Language) Info() *lang.Info              { return info }
func (Language) Servers() *servers.Description { return description }

var _ interface {
	lang.InProcess
	lang.Parser
} = Language{}

func (Language) Tests() lang.Tests {
	return lang.Tests{Runner: testRunner, Launches: launches, Build: buildOf}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{Names: []string{"go.mod"}, Purpose: purposeOf, Reader: manifestReader, ModuleSeparator: "/"}
}

func (Language) Parse(s syntax.Source) *syntax.Document { return gofacts.Read(s) }

func (l Language) NewAnalyzer(project program.Project, tags []string) analysis.Analyzer {
	return gofacts.New(gofacts.Options{Tags: tags, FindGo: func() string {
		path, _ := l.Toolchain(project) // without it, the facts have gaps
		return path
	}})
}

func (Language) Toolchain(project program.Project) (string, error) {
	if path, ok := project.LookPath("go"); ok {
		return path, nil
	}
	return "", errors.New("no go command was found outside the repository, so imported types are unknown: install Go, and put it on PATH")
}
