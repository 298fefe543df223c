package lang

// This file holds what only some languages need in order to resolve their names.

import (
	"context"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
	"ripple/lsp/protocol"
)

// An InProcess language has an analyzer of its own, and uses a server only if the user chooses one.
type InProcess interface {
	// NewAnalyzer returns it, given the build tags that count as set.
	NewAnalyzer(project program.Project, tags []string) analysis.Analyzer

	// Toolchain returns the program that says where its libraries are. The error ends in the remedy.
	Toolchain(project program.Project) (string, error)
}

// A Call sends a request to the server.
type Call func(ctx context.Context, method string, params, result any) error

// A Locator has its own way to ask for textDocument/definition.
type Locator interface {
	Locate(ctx context.Context, call Call, at lsp.TextDocumentPositionParams) (protocol.Locations, error)
}

// A Linker ties declarations to their definitions by a key.
type Linker interface {
	// Linkage returns the compiler's key for the declaration at a place, with index.Require or index.Provide.
	Linkage(ctx context.Context, call Call, at lsp.TextDocumentPositionParams, symbol *index.Symbol) (string, index.UseKind, error)
}

// A Viewer shows a file to a server that reads the disk in several texts.
type Viewer interface {
	// Views returns the texts to show in turn, as the open file, while the server is
	// asked about a document's mentions.
	Views(*syntax.Document) []View
}

// A View is a text that stands for a file, for the mentions from the end of the view
// before it to an offset.
type View struct {
	Text string
	End  int
}

// An Includer has files whose text becomes part of others. The server does not follow
// edits to such a file, and they can change the outlines of the others.
type Includer interface {
	IsIncluded(path string) bool
}

// An Injector passes values to functions by name, as pytest does its fixtures.
type Injector interface {
	// Providers returns the files whose offers a file sees, nearest first.
	Providers(path string) []string
}

// A Constructing language runs methods when a type is called. In any other, that is a conversion.
type Constructing interface {
	Constructors() []string
}

// An InstanceCaller lets an instance be called. The type of a variable that is called is then asked for.
type InstanceCaller interface {
	// CallMethod names the method that the call runs.
	CallMethod() string

	// HoldsClass tells from a variable's hover text whether it holds a class and not an instance.
	HoldsClass(hover string) bool
}

// A Wired language can be followed through routes and stored functions. Its documents have a program.
type Wired interface {
	Conventions() *wiring.Conventions
}

// A Sketched language can do without a server. Its [Parser] makes a sketch if it is asked to.
type Sketched interface {
	// Rules returns how a project's names are looked up. They may rest on the tree's paths
	// and configuration, but not on its source.
	Rules(tree analysis.Tree, project program.Project) *sketch.Rules
}

// A Guest language shares its symbols with another, and is analysed with it in a project that
// has both. Its own files are then resolved from syntax, and so are the uses of them that the
// other's server cannot see.
type Guest interface {
	// Host returns the name of the other, or "" to be analysed apart.
	Host() string
}
