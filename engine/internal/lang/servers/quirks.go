package servers

import (
	"context"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/protocol"
)

// Quirks are the ways in which a language's servers must be spoken to otherwise than the protocol says.
// Any may be nil.
type Quirks struct {
	// Adapt returns the text that a server is shown in place of a file's own. What the file
	// holds must keep its lines and columns.
	Adapt func(path string, text *source.Text) string

	// Views returns the texts to show in turn, as the open file, while a server that reads the
	// disk is asked about a document's mentions.
	Views func(*syntax.Document) []View

	// IsIncluded reports whether a file's text becomes part of others. A server does not follow
	// edits to such a file, and they can change the outlines of the others.
	IsIncluded func(path string) bool

	// Locate stands in for textDocument/definition.
	Locate func(ctx context.Context, call Call, at Position) (protocol.Locations, error)

	// Linkage returns the compiler's key for the declaration at a place, with index.Require or index.Provide.
	Linkage func(ctx context.Context, call Call, at Position, symbol *index.Symbol) (string, index.UseKind, error)

	// HoldsClass tells from a variable's hover text whether it holds a class and not an instance.
	HoldsClass func(hover string) bool
}

// A Call sends a request to the server.
type Call func(ctx context.Context, method string, params, result any) error

// A Position is a place in a file, as the protocol spells it.
type Position = lsp.TextDocumentPositionParams

// A View is a text that stands for a file, for the mentions from the end of the view
// before it to an offset.
type View struct {
	Text string
	End  int
}
