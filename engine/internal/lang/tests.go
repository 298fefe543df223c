package lang

// This file holds what a language says of its tests: which they are, and how they are run.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/index"
)

// Tests is the part of a language that says which tests there are, what they load, and how they are run.
type Tests struct {
	// Runner returns what runs a file's tests, or nil if that is not known.
	Runner func(p *Project, file string) *Runner

	// Collects reports whether a function is run as a test of its file, or of a class that declares or
	// inherits it. Without it, the tests are just the symbols that are marked [index.TestCase].
	Collects func(p *Project, holder, function index.ID) bool

	// Examples returns the code of those in a comment of a file, if the project runs them as tests.
	Examples func(p *Project, file, comment string) string

	// Documents returns the files that are not source, and whose examples a runner takes as tests.
	Documents func(p *Project) []string

	// ReadsComments reports whether the project's code could tell two texts of a symbol's comments apart.
	ReadsComments func(p *Project, id index.ID, old, now string) bool

	// Launches reports whether a file of tests, or of their support, may start a program or a framework,
	// and so load files that it does not import.
	Launches func(p *Project, file index.FileInfo) bool

	// DemandOf says what makes a framework run the code of a file that it finds by its path, if that is known.
	DemandOf func(file string) (Demand, bool)

	// Build returns how a source file is compiled with its tests, without running any. It is false if that is not
	// known.
	Build func(p *Project, file string) (Build, bool)

	// PreloadedFor returns the folders, with all below them, for whose tests a runner loads a file
	// that they do not import.
	PreloadedFor func(p *Project, file string) []string

	// Mocked reports whether a runner puts a file in the place of others, with those of the project.
	Mocked func(p *Project, file string) ([]string, bool)

	// StartsTest reports whether a line starts a test that is no symbol, but a call with a function in it.
	StartsTest func(line string) bool

	Recording Recording
}

// A Runner is one of the ways in which a project runs tests. Files whose runners have the
// same folder and name share commands.
type Runner struct {
	Folder, Name string

	// Commands returns the lines that a POSIX shell in the folder needs to run some tests.
	// They may run more, but never fewer, and should fail if they run none. With all, they
	// may as well run all that the runner has. It is nil for tests of another system.
	Commands func(tests []Test, all bool) []string

	// Problem says why there can be no commands, if the project's configuration is at fault.
	Problem string
}

// A Build is a command that compiles some files. Those with the same folder and command are given as one.
type Build struct {
	Folder, Command string
	Argument        string // that names the unit, if the command does not compile all
	Unit            string // what is compiled together, and so by any command that runs a test of it
}

// A Test is a test as its runner names it: one that is inherited has the file and the name
// of the class that runs it.
type Test struct {
	index.Ref
	Decl   index.ID // its code, or the symbol whose examples it is; see IsDocument
	Holder index.ID // the class that runs it, or else its file

	Example  bool // see [Tests.Examples]
	Language Language

	// Whole is its file, or a folder above that, if all the tests there may as well be run.
	Whole string
}

// IsDocument reports whether the test is one of [Tests.Documents], and so has no symbols.
func (t Test) IsDocument() bool { return t.Example && !t.Language.Info().Owns(t.Path) }

// Distinct returns what a function gives for each test, in order, and each thing once.
func Distinct(tests []Test, of func(Test) string) (list []string) {
	seen := map[string]bool{}
	for _, test := range tests {
		if s := of(test); !seen[s] {
			seen[s] = true
			list = append(list, s)
		}
	}
	return list
}

// Grouped returns the commands for each group of the tests that have the same key.
func Grouped(tests []Test, key func(Test) string, commands func(key string, tests []Test) []string) (lines []string) {
	var keys []string
	groups := map[string][]Test{}
	for _, test := range tests {
		k := key(test)
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], test)
	}
	for _, k := range keys {
		lines = append(lines, commands(k, groups[k])...)
	}
	return lines
}

// Within reports whether a path is a folder, or is below it.
func Within(folder, file string) bool {
	return folder == "." || strings.HasPrefix(file, folder) && (len(file) == len(folder) || file[len(folder)] == '/')
}

// Relative spells a path from a folder.
func Relative(folder, file string) string {
	up := 0
	for ; !Within(folder, file); folder = path.Dir(folder) {
		up++
	}
	if folder != "." {
		file = strings.TrimPrefix(file[len(folder):], "/")
	}
	return path.Join(strings.Repeat("../", up), ".", file)
}

// PathFrom is like [Relative], but the path cannot be taken for an option.
func PathFrom(folder, file string) string {
	file = Relative(folder, file)
	if file == "." {
		return file
	}
	return "./" + file
}

// HoldsAny reports whether a text holds any of some parts.
func HoldsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// HasAnyPrefix reports whether a text starts with any of some others.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasAnySuffix reports whether a text ends in any of some others.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// A Demand is what makes a framework run some code.
type Demand struct {
	// Renames matches the code of a symbol that is asked for by another name than its own. It may be nil.
	Renames func() *regexp.Regexp

	Words      []string // code that spells one of these
	IsLazy     bool     // its file is not even loaded until then
	IsRequest  bool     // a request for a route that the framework has itself
	IsTemplate bool     // a template that names the code; what none is seen to name may be run by anything
}
