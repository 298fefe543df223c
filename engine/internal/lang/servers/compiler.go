package servers

import (
	"context"
	"slices"

	"github.com/sourcegraph/go-lsp"

	"ripple/lsp/client"
)

// A CompilerInterface is a compiler's own way to be asked, which takes all of a file's names at once.
// It is spoken as JSON-RPC, in the frames of LSP.
type CompilerInterface struct {
	Args  []string          // in place of the product's
	Files map[string]string // to write into the scratch folder before it starts, by name
	Only  bool              // the product does not speak LSP

	// Connect greets a program that has been started.
	Connect func(ctx context.Context, call Call) (Compiler, error)
}

// A Compiler answers for the source in one folder. Its paths are absolute. Definitions, Types and
// Errors may be called together, and the others only alone.
type Compiler interface {
	// Load says which files the next questions are about.
	Load(files []string)

	// Changed says that some files have new text on the disk.
	Changed(files []string)

	// Definitions returns where the name at each position is declared.
	Definitions(ctx context.Context, file string, at []lsp.Position) ([][]Location, error)

	// Types returns where the type of the value at each position is declared. It is
	// [errors.ErrUnsupported] if the language never needs that.
	Types(ctx context.Context, file string, at []lsp.Position) ([][]Location, error)

	// Errors returns what is wrong with a file.
	Errors(ctx context.Context, file string) ([]Diagnostic, error)
}

// A Location is a range of a file, or else names something that has no source.
type Location struct {
	File  string
	Range lsp.Range

	IsFinal bool // it is a library's method, which nothing can override
}

// A Diagnostic is an error that a compiler finds.
type Diagnostic struct {
	Range         lsp.Range
	Code, Message string
}

// HasCompiler reports whether the server can be asked through a [CompilerInterface].
func (s *Server) HasCompiler() bool { return s.product != nil && s.product.Compiler != nil }

// SpeaksLSP reports whether it can be asked over LSP.
func (s *Server) SpeaksLSP() bool { return !s.HasCompiler() || !s.product.Compiler.Only }

// CompilerOptions is like Options, for a server that has a compiler's interface, and returns that too.
func (s *Server) CompilerOptions(root, scratch string) (client.Options, *CompilerInterface) {
	other := *s
	program := s.Command[:len(s.Command)-len(s.product.Args)]
	other.Command = slices.Concat(program, s.product.Compiler.Args)
	return other.Options(root, scratch), s.product.Compiler
}
