// Package lang is the contract between ripple and the languages that it knows.
//
// A language is a folder below this one, and package builtin lists them. Each implements
// [Language], which has a few parts. In a part, a function is nil where the language has no such thing.
package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// A Language is what every language has. Its values must be comparable.
type Language interface {
	Info() *Info

	// Servers describes the language servers that can resolve its names.
	Servers() *servers.Description

	// Setup arranges a server's copy of a tree. The server is nil if none was found.
	Setup(tree analysis.Tree, project program.Project, server *servers.Server) Setup

	Files() Files
	Names() Names
	Resolving() Resolving
	Checks() Checks
	Tests() Tests
	Manifests() Manifests
	Output() Output
}

// Plain has every part empty. A language embeds it, and declares those that it has.
type Plain struct{}

// Files implements [Language].
func (Plain) Files() Files { return Files{} }

// Names implements [Language].
func (Plain) Names() Names { return Names{} }

// Resolving implements [Language].
func (Plain) Resolving() Resolving { return Resolving{} }

// Checks implements [Language].
func (Plain) Checks() Checks { return Checks{} }

// Tests implements [Language].
func (Plain) Tests() Tests { return Tests{} }

// Manifests implements [Language].
func (Plain) Manifests() Manifests { return Manifests{} }

// Output implements [Language].
func (Plain) Output() Output { return Output{} }

// Info holds the plain facts of a language. It must not be changed.
type Info struct {
	Name       string   // as users type it: "ripple install python"
	Aliases    []string // that they may type in its place
	Title      string   // as prose spells it
	Extensions []string
	Syntax     *lexer.Syntax

	// Embedded holds the extensions of the files that have its code among other text, each with
	// what is added to such a file's name for the server. See [Files.Extract].
	Embedded map[string]string

	// Config holds patterns for the names of files that are not source but
	// change what source means. They are hashed and watched like source.
	Config []string

	// UsedBy holds the extensions of the files of other languages that can use its symbols.
	UsedBy []string

	// MayStray is set if projects in other languages often hold a few such files.
	// See [Set.Strays].
	MayStray bool

	// Host names the language with which this one shares its symbols, and is analysed in a project
	// that has both. Its own files are then resolved from syntax, and so are the uses of them that
	// the host's server cannot see. With a server of the user's, it is analysed apart.
	Host string

	Modules   Modules
	Tests     TestLayout
	Libraries Libraries
	Types     Types
}

// Modules says how files make up modules.
type Modules struct {
	Loading Loading

	IndexFiles      []string // the names, less the extension, of the files that stand for their folder
	SharedInPackage bool     // the files of a package use each other without an import
	ImportsFolders  bool     // an import names a whole folder, and not a file
	LoadsWithFolder bool     // a file's top-level code runs before any other file of its folder is used
}

// A Loading says how a file comes to be a part of a running program.
type Loading uint8

// The kinds of loading, the widest first.
const (
	ByName    Loading = iota // a class is found when anything names it, so any test may load any file
	ByImport                 // it is imported, or loaded by its path
	ByLinking                // it is built into the programs that import it, and into no other
	AsData                   // it is a schema, which a generator or a database reads
)

// A TestLayout says where tests are.
type TestLayout struct {
	Files   []string // patterns for the names of files that only tests use
	Folders []string // patterns for the names of folders that hold nothing else
	Main    string   // a run of folders under which nothing is a test, whatever its name
}

// Libraries says where other people's code is inside a project.
type Libraries struct {
	Installed []string // the names of folders that are left out whole, whether or not git ignores them
	Markers   []string // the names of files that make their folder such a one
	Vendored  []string // the names of folders in which this language's files are not analysed

	// IsBuiltIn reports whether a module comes with the runtime, though a checker may not know it. It may be nil.
	IsBuiltIn func(module string) bool
}

// Types holds the rules of a type system that no server tells.
type Types struct {
	Structural        bool // a class satisfies an interface by having its members
	ModulesAreValues  bool // a value of unknown type may be a module, and a module be passed around
	NamesConstructors bool // a constructor is the member that has its type's name
	IgnoresCase       bool // in the names of functions, methods and classes
	HasExtensions     bool // a top-level function may be called as a member

	// Constructors names the methods that calling a type runs. Without any, that is a conversion.
	Constructors []string

	// CallMethod names the method that calling an instance runs. If it is set, the type of
	// each variable that is called is asked for.
	CallMethod string

	// HeirFinders are the words of the code that finds a class's heirs, or that is run for each.
	HeirFinders []string

	// Inert names the decorators and attributes that only say how a function is compiled or called.
	Inert []string

	// Bases holds what is known of some library classes, by name.
	Bases map[string]Base

	// MayServe reports whether a method of some name could implement a library's interface,
	// though no source says so. It may be nil.
	MayServe func(method string) bool

	// These tell whether a method fits that of an interface, where types are structural.
	Plain        map[string]string // the built-in types, each with the family of those that it fits
	Receivers    []string          // the names of a first parameter that takes no argument
	IgnoresExtra bool              // a function may be given more arguments than it has parameters
}

// Two families of [Types.Plain].
const (
	Nothing = "nothing" // as an interface's result, it allows any
	List    = "list"    // also written T[]
)

// IsSchema reports whether the language's files only declare things for other languages to use.
func (i *Info) IsSchema() bool { return i.Modules.Loading == AsData }

// Owns reports whether a file has one of the language's extensions.
func (i *Info) Owns(file string) bool { return slices.Contains(i.Extensions, path.Ext(file)) }

// Embeds reports whether a file has the language's code among other text.
func (i *Info) Embeds(file string) bool { return i.Embedded[path.Ext(file)] != "" }

// ShownAs returns the path under which the server is shown a file.
func (i *Info) ShownAs(file string) string { return file + i.Embedded[path.Ext(file)] }

// IsConfig reports whether a file configures the language.
func (i *Info) IsConfig(file string) bool { return matchesName(i.Config, file) }

// IsUsedBy reports whether the files of another language, by their extension, can use this
// one's symbols directly.
func (i *Info) IsUsedBy(extension string) bool {
	return slices.Contains(i.UsedBy, extension)
}

// IsTest reports whether a file of this language holds only tests or their support.
func (i *Info) IsTest(file string) bool {
	if i.Tests.Main != "" {
		if before, _, ok := strings.Cut("/"+file, i.Tests.Main); ok {
			file = before + "/"
		}
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if matchesName(i.Tests.Folders, folder) {
			return true
		}
	}
	return matchesName(i.Tests.Files, file)
}

func matchesName(patterns []string, file string) bool {
	name := path.Base(file)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		ok, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return ok
	})
}

// A Base is what a library's class does with its heirs.
type Base struct {
	Hooks   func() *regexp.Regexp // matches all the methods that it calls by name
	IsNamed bool                  // no heir is made unless some code names it
}
