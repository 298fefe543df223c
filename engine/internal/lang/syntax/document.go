// Package syntax reads what one file declares, imports and mentions, with no server.
//
// It never decides what a name means in another file. A language describes itself by a
// query, whose captures a [Reader] understands, and adds in Go what a pattern cannot say.
// A language without a grammar is read by [FromOutline].
package syntax

import (
	"slices"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
	"ripple/lsp/protocol"
)

// A Source is a file to read.
type Source struct {
	Path, Language string
	Text           *source.Text
	Spelling       *lexer.Syntax
	Whole          string // all of the file, if Text is only the code inside it
	Test           bool   // it holds only tests or their support
	Sketched       bool   // its document is to have a sketch
}

// A Span is a range of bytes.
type Span = tree.Span

// A Document is the syntax of one file.
type Document struct {
	Source
	Code
	Script  *source.Text // what was parsed, in which a server's positions are; see lang.Embedder
	File    *index.File  // with its symbols, but no uses
	Details []Detail     // of each symbol

	Bindings []Binding
	Offers   []Offer
	Imported []string // the words of the module names that it imports

	// Imports says where each imported name comes from. An import that binds no name
	// is listed under its module's.
	Imports map[string]string

	// Libraries holds the [Fallback.Outside] behind each imported name that has one.
	Libraries map[string]string

	Star   bool // it takes in or passes on all the names of another module
	Global bool // other files see its declarations without importing it

	// KeepsNames is set if whatever its bare names and its modules mean has that very name where it is declared.
	KeepsNames bool

	Loading    Loading
	Statements []Span // those of the file, and then those of each type
	Faults     []Span // what the grammar could not place, or missed

	Mentions []Mention // in source order, but for those that are Requested or Declared

	Program *Expr // nil if its language has no dialect

	// These are nil unless the source asks for them.
	Sketch *sketch.File
	Terms  map[int]*sketch.Term // of each mention, by its offset

	// StandIns holds the places, past the end of the text, at which the server is shown
	// the names that it may pass over where they stand.
	StandIns map[string]lsp.Position

	// Generated holds the code that a compiler's plug-in would add, by the offset that it goes before.
	Generated map[int]string

	symbols map[string]int // by name
	owners  []owner

	governors []governor
	governing uint64 // the sum of the hashes of the lines that govern the whole file
}

// NewDocument returns a document that has only the file's own symbol. Its other symbols are
// added by [Document.Declare], and then put in order by [Document.EndOutline].
func NewDocument(s Source, code Code) *Document {
	return &Document{
		Source: s, Code: code, File: NewFile(s.Path, s.Language, s.Text),
		Details: []Detail{{}}, Imports: map[string]string{}, Libraries: map[string]string{}, symbols: map[string]int{},
	}
}

// A Detail is what the facts of other files need to know of a symbol.
type Detail struct {
	Traits Traits
	Result int // the offset of the name of its declared result type, or 0

	// Surface holds the code that can change what a name means elsewhere: a
	// signature, or a body from which a type is inferred.
	Surface []Span
	Comment string // belongs to the surface, where comments declare types

	// Body holds the code that decides a result whose type is not declared, if only
	// some servers infer that. With the others, it is no part of the surface.
	Body []Span
}

// Infers reports whether the code at an offset can decide the symbol's type.
func (d Detail) Infers(offset int) bool {
	return slices.ContainsFunc(slices.Concat(d.Surface, d.Body), func(s Span) bool {
		return s.Start <= offset && offset < s.End
	})
}

// Traits are a symbol's peculiarities.
type Traits uint16

// The traits.
const (
	Accessor      Traits = 1 << iota // a method that is run by reading or writing it
	Assigned                         // a field that only an assignment in a method declares
	Optional                         // a member that an implementation may lack
	Static                           // a member of the type and not of its values
	Inferred                         // a member whose type may depend on all of its class
	ResultIsValue                    // the name at Detail.Result is a value of the type, not the type
	Operator                         // a member that is used without being named
	Linked                           // it may be declared in one file and defined in another
	KeywordFields                    // a function whose keyword arguments are the fields of a type
	AnyKeyword                       // a function that takes keyword arguments which it does not list
	Partial                          // a type that other files may add to, by declaring it again
	Attached                         // a member of a type that is declared elsewhere
	Wrapping                         // a part of a type that only holds other types, and so may be a library's
	Hoisted                          // it can be used before loading reaches it
	Initializer                      // a function that is run in its place among the fields
)

// A Binding is a name that a file takes from another module, or passes on.
type Binding struct {
	Name, Original string
	Source         uint64 // a hash of where it comes from

	// Access is what a generated member does with the field that it is bound to. It is zero for any other.
	Access index.UseKind
}

// Default is the name under which a file binds what it exports with no name.
const Default = sketch.Default

// Everywhere is the name that a file binds if it imports on behalf of its whole project.
const Everywhere = "*everywhere"

// Backward starts the name that a file binds if it gives another model a member, which leads back to one of its own.
const Backward = "*back "

// An Offer is a symbol that a framework passes to whoever asks for its name.
type Offer struct {
	Name   string
	Symbol int
	Auto   bool // every test in reach gets it without asking
}

// Bind notes a name that the file takes from elsewhere, or passes on.
func (d *Document) Bind(name, original, from string) {
	binding := Binding{Name: name, Original: original, Source: checksum.String(0, from)}
	if !slices.Contains(d.Bindings, binding) {
		d.Bindings = append(d.Bindings, binding)
	}
}

// Import is like [Document.Bind], for an import statement.
func (d *Document) Import(name, original, from string) {
	d.Bind(name, original, from)
	d.Imports[name] += from + " " + original + ";"
}

// Offset returns the offset of a server's position.
func Offset(text *source.Text, position lsp.Position) int {
	return text.LineStart(position.Line+1) + protocol.Offset(text.Line(position.Line+1), position.Character)
}

// Position is the inverse of [Offset].
func Position(text *source.Text, offset int) lsp.Position {
	line, col := text.Position(offset)
	return lsp.Position{Line: line - 1, Character: protocol.Character(text.Content[offset-col+1:offset], col-1)}
}
