// Package index holds what a project declares and uses, links it into a graph,
// searches its text, and stores all of that on disk.
//
// It knows no language, no git and no LSP. It sees only what an analyzer put in
// a [File]: a use that no type checker resolved is never made into an edge.
package index

// A File is the facts of one source file. It is immutable once it is linked.
//
// Facts name other files' symbols by [Ref] and never by position, so they stay
// true while those files' lines move, and in a checkout at another path.
type File struct {
	Path     string // relative to the project, with forward slashes
	Language string
	Hash     uint64 // of the text that the facts were drawn from

	// Symbols[0] is the file itself, which owns the code outside any
	// declaration. The others follow in source order, each name once.
	Symbols []Symbol
	Uses    []Use // in source order
	Shapes  []Shape

	Comments []Span // in source order, with the docstrings
	Strings  []Span // in source order: the literals, less the code in their holes
	Doc      Span   // what describes the file as a whole, if anything does

	// Loose is a filter of the words that are neither in a comment, nor declared or
	// resolved to a symbol where they stand. Its form is the analyzers' own.
	Loose string

	Gaps []Gap

	// Pending marks facts that are stale or lack their uses, because the work
	// on them failed or has not ended. They are analysed again.
	Pending bool

	// Wiring is the analyzers' own record of the routes, requests and stored functions,
	// from which uses are inferred once all files are known.
	Wiring []byte

	// Naming is a like record of the tables, fields, events and other keys that the file declares or names.
	Naming []byte

	// Memo is the analyzer's own note of what the facts depend on.
	Memo []byte
}

// A Span is the bytes of a file's text from Start up to, but not including, End.
type Span struct{ Start, End int }

// A Symbol is everything that one file declares under one name.
type Symbol struct {
	Name  string // such as "Class.method"; empty for the file itself
	Kind  Kind
	Flags Flags
	Decls []Decl // several for overloads, or a property and its setter

	// Slots limits the members of its name that it overrides, or that override it, to
	// those with a slot that fits. Each is the types of one overload's parameters, with
	// commas between them, or NoSlot. A member without any fits all.
	Slots []string

	Signature     string // the first declaration, up to its body, on one line
	SignatureHash uint64 // of the declarations' tokens, up to their bodies
	CodeHash      uint64 // of all its tokens, less those of its members
	Size          int    // about how many tokens a model reads for those of its largest declaration
	Terms         []Term // the words of its text, less those of its members
}

// The special parts of a slot.
const (
	NoSlot  = "-" // fits nothing: the member can be hidden, but not overridden
	AnyType = "?" // stands for the type of one parameter
)

// A Decl is the place of one declaration. Offsets count bytes of the file's
// text, and lines start at 1.
type Decl struct {
	Start int // of the doc comment, or else of the first token or decorator
	Name  int // of the declared name
	Body  int // just past the signature; equal to End if there is no body
	End   int // just past the last token

	StartLine, NameLine, EndLine int
}

// A Kind says what a symbol is.
type Kind uint8

// The kinds of symbol.
const (
	KindFile Kind = iota
	KindFunction
	KindMethod
	KindConstructor // a method that overrides nothing
	KindType
	KindInterface // an interface, protocol or trait
	KindField
	KindValue   // a top-level variable or constant
	KindOutside // a name in one of the spaces outside the project; see [Ref]
)

func (k Kind) String() string {
	return [...]string{"file", "function", "method", "constructor", "type", "interface", "field", "value", "outside"}[k]
}

// Callable reports whether symbols of this kind have a body that is called.
func (k Kind) Callable() bool {
	return k == KindFunction || k == KindMethod || k == KindConstructor
}

// IsType reports whether symbols of this kind can have members.
func (k Kind) IsType() bool { return k == KindType || k == KindInterface }

// Flags are what a language says of a symbol beyond its kind.
type Flags uint16

const (
	// TestCode is a test or its support: a helper, a fixture, a test file.
	TestCode Flags = 1 << iota
	// TestCase is test code that a runner can be asked to run. Where tests
	// have no names of their own, it is set on the file.
	TestCase
	// Public can be used by code outside the project.
	Public
	// Implicit is called by the language or a runtime: main, __eq__.
	Implicit
	// Generated was written by a program.
	Generated
	// Wraps calls the function that it is given, as a decorator's wrapper does.
	Wraps
	// OnlyWraps is a decorator that returns a wrapper of its function, and gives neither to anything else.
	OnlyWraps
	// Registered is handed to a framework by a decorator or an annotation.
	Registered
	// SetUp is run with every test of its class or, outside one, of the files that load its own.
	SetUp
	// Exemplified is a file with examples in its comments, which a runner may take as tests.
	Exemplified
	// Deferred is a variable whose calls are all in function literals, which declaring it does not run.
	Deferred
)

// A Use is one place where code names a symbol. A place has several uses if it
// means several symbols: a class and its constructor, or a union's methods.
type Use struct {
	From      int // the user, as an index of File.Symbols
	To        Ref
	Kind      UseKind
	Origin    Origin
	Line, Col int // from 1; the column counts bytes of UTF-8

	// Passive is set if the use runs nothing and makes no value, as in a check of a value's type.
	Passive bool
}

// An Origin is the evidence for a use. The zero value is a type checker's word.
type Origin uint8

// The rules by which a use is inferred.
const (
	BySyntax     Origin = 1 + iota // scopes, imports and declared types leave no doubt
	ByConvention                   // a generated member stands for the symbol
	ByRoute                        // a request reaches a handler, or a route runs its middleware
	ByStorage                      // a function is stored in a place that is called
	ByLibrary                      // a library calls the method of an object that it is given
	ByPattern                      // a string spells a pattern that fits a file or a name
	BySchema                       // a query or generated code names what a schema declares
	ByEvent                        // a sender reaches a listener
	ByKey                          // a variable of the environment or a component is spelled by its key
)

func (o Origin) String() string {
	return [...]string{"", "syntax", "convention", "route", "stored", "library", "pattern", "schema", "event", "key"}[o]
}

// A UseKind says how a symbol is used. It is a set of bits, so that one value
// can also sum up all the uses between two symbols.
type UseKind uint32

const (
	// Call runs the symbol, or whatever overrides it.
	Call UseKind = 1 << iota
	// ExactCall runs the symbol itself, never an override: super().f().
	ExactCall
	// Read is any other mention: a callback, a type, a field's value.
	Read
	// Write assigns to a field or variable.
	Write
	// Construct makes a value of a type.
	Construct
	// Copy duplicates a value of a type, field by field.
	Copy
	// Import brings a name or a file into scope, or exports it again.
	Import
	// Extend makes the user, a type, inherit from the symbol. Members of the
	// same name then override one another, the earliest base's first.
	Extend
	// Override makes the user, a method, an implementation of the symbol,
	// where that does not follow from Extend or from shapes.
	Override
	// Unwritten is added to a use whose place does not spell the symbol's
	// name: a constructor, an operator's method, an autouse fixture.
	Unwritten
	// Decorate is added to a call that hands the symbol the user itself.
	Decorate
	// Convert passes a value as an interface. It is a use of that interface, and
	// of each method that the value must have to fit it.
	Convert
	// Define leads, in a graph, from a definition to each symbol of another file that only declares it.
	Define
	// Indirect runs the symbol by way of code that is no symbol: a closure, or a library.
	Indirect
	// Enclosed runs a closure inside the symbol. A change to the symbol reaches the
	// user, but a change to what the rest of the symbol uses does not.
	Enclosed
	// Routed says that the user's other uses of the symbol all wait for a request: it only registers it.
	Routed
	// Provide makes the user what a key stands for: a route's handler, a C function's definition.
	Provide
	// Require makes the user depend on whatever provides a key.
	Require
	// MayRequire is like Require, where it is not certain that the user means this key. With
	// Indirect, it means another, and only may pass through this one.
	MayRequire
)

// A Shape is a set of methods, for languages in which a type satisfies an
// interface just by having them.
type Shape struct {
	Type      Ref
	Interface bool // the methods are required, not provided
	Methods   []Method
}

// A Method is one member of a [Shape]. Two match if their names are equal, and
// their signatures are equal or either is zero, and their forms fit.
type Method struct {
	Name      string
	Signature uint64
	Decl      Ref   // zero if it is declared outside the project
	Form      *Form // nil fits any
}

// A Form is what is certain of a method's signature, where an implementation need not
// repeat that of its interface.
type Form struct {
	Least, Most int // the numbers of arguments that it can be given

	// Types holds that of the result, and then those of the parameters. Each is the sorted
	// hashes of its required members' names. Two fit if one has all of the other's.
	Types [][]uint32
}
