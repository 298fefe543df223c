package lang

// This file holds what only some languages need in order to resolve their names.

import (
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/wiring"
)

// An InProcess language has an analyzer of its own, and uses a server only if the user chooses one.
type InProcess interface {
	// NewAnalyzer returns it, given the build tags that count as set.
	NewAnalyzer(project program.Project, tags []string) analysis.Analyzer

	// Toolchain returns the program that says where its libraries are, or "" if it needs none.
	// The error ends in the remedy.
	Toolchain(project program.Project) (string, error)
}

// Resolving is the part of a language that says what its names mean, beyond what a checker does.
type Resolving struct {
	// Rules returns how a project's names are looked up without a checker. They may rest on the tree's
	// paths and configuration, but not on its source. The [Parser] then makes a sketch if it is asked to.
	Rules func(tree analysis.Tree, project program.Project) *sketch.Rules

	// Conventions lead through routes and stored functions. The documents then have a program.
	Conventions *wiring.Conventions

	// Naming leads through events, queries and components. It may be nil.
	Naming *naming.Rules

	// Providers returns the files whose offers a file sees, nearest first. It is for a framework
	// that passes values to functions by name, as pytest does its fixtures.
	Providers func(path string) []string

	// Variants returns the other paths that may be behind an import which leads to a file, given the words
	// of the importer's imports: a file for each platform, or declarations beside their code.
	Variants func(file string, imported []string) []string

	// Dependencies returns the folders that hold the libraries which a checker reads, or would.
	// The names in those must change when the libraries do.
	Dependencies func(project program.Project, configs []string) []string
}
