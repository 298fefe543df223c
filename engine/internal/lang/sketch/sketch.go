// Package sketch holds what a file says of the meaning of its names: its imports, and the
// types that it writes down. Package infer resolves names from that where no server can.
//
// A sketch refers to other files only by name, so it rests on nothing but its own file.
package sketch

import "ripple/index"

// A Term is an expression or a type, as far as it bears on what a name means. Nil is one of
// which nothing is known. Terms may form circles, by way of variables.
type Term struct {
	Op   Op
	Name string
	Of   *Term
	Args []*Term

	Alias string // what a member is called first, in a class of another language

	Scope *Scope // in which it stands
	In    string // the symbol around it, if the members of the types around that are in scope

	Arguments Count // that it is called with

	IsType  bool // it stands where only a type can
	IsField bool // it cannot mean a method
	IsBase  bool // it names a base, so it is not looked for among inherited members
	IsOpen  bool // its holder may be of a narrower type than is written
	IsApart bool // it is in a class that is no symbol, whose members may hide others
}

// A Count is a number of arguments, if that is known.
type Count struct {
	N       int
	IsKnown bool
}

// FieldQualifier stands between a type and a field whose name is also a method's, as in "Box.this.size".
const FieldQualifier = "this"

// An Op is a kind of [Term].
type Op uint8

// The kinds.
const (
	Free      Op = iota // a name that is no local; a member of Of, if that has one
	Member              // of Of
	Call                // the result of calling Of
	Instance            // a value of the type Of
	Element             // of the collection Of
	Unwrapped           // what Of holds or promises, or else what its method Name gives, or else Of
	Array               // the type of a collection of Of
	Generic             // the type Of with the arguments Args
	Either              // any of Args, which tell something only if they agree
	Each                // likewise, for what they name and not what they hold
	First               // the first of Args that names something in the project
	Variable            // a local that holds Of
	Self                // a value of the type around In
	OwnType             // that type
	Super               // the same value, less its type's own members
	Module              // the one that an import calls Name
	Whole               // the one value that such a module stands for, if any, or else the module
	Space               // the namespace Name
	Plain               // a value or a type that is built in
	Null                // no value
	Rows                // some rows of the model Of
	Row                 // one row of the model Of, or of its rows
	Listed              // the rows that Of is, in a list
	Model               // the one class of the project that is called Name
)

// Dot returns the term for a chain of members.
func (t *Term) Dot(names ...string) *Term {
	for _, name := range names {
		t = &Term{Op: Member, Of: t, Name: name}
	}
	return t
}

// Root returns the term for a name that is spelled out from the outermost namespace.
func Root(names ...string) *Term { return (&Term{Op: Space}).Dot(names...) }

// A Scope is a file, or a namespace or a module inside it.
type Scope struct {
	Outer   *Scope
	Prefix  string // the qualifier of the symbols that it declares
	IsBlock bool   // it declares none

	// Space is the dotted name of its namespace. If it is shared, all that the project declares
	// there is in scope.
	Space    string
	IsShared bool

	Imports map[string]*Term
	Stars   []*Term // the modules, namespaces and types whose members are all in scope
}

// Import binds a name. If it has been, the two must agree.
func (s *Scope) Import(name string, t *Term) {
	if old, ok := s.Imports[name]; ok {
		t = &Term{Op: Each, Args: []*Term{old, t}}
	} else if s.Imports == nil {
		s.Imports = map[string]*Term{}
	}
	s.Imports[name] = t
}

// A File is the sketch of one.
type File struct {
	Top     *Scope
	Inner   map[string]*Scope  // those that have a prefix, by that
	Symbols map[string]*Symbol // by name

	Holder string // the class of which other languages take its top-level symbols for members

	Exports    Scope // what only other files see
	Everywhere Scope // what it imports on behalf of its whole project
}

// The special names among a file's exports.
const (
	Default = "default"
	Itself  = "=" // what the module stands for as a whole
)

// A Symbol is what is written down of one.
type Symbol struct {
	Scope  *Scope
	Type   *Term // its value, or what it is another name for
	Result *Term
	Bases  []*Term // in the order in which members are looked up

	Extends *Term   // the type whose member it is, though it is declared apart from it
	Arities []Arity // of its overloads, if they are known
	Side    Side

	// Linkage is index.Require or index.Provide if its name alone ties it to others.
	Linkage index.UseKind

	// HasRivals is set if only a checker can tell whether its name means it: it may be switched off,
	// say, or be one of several implementations.
	HasRivals bool

	IsRelation bool  // it gives rows of a model
	Back       *Term // what each of those gives of the relation's own model, under the name Name; or nil

	Macro *Macro // nil unless its text takes the place of its name
}

// A Macro is the names in the text of one, which mean what they do where it is used.
type Macro struct {
	Called []string
	Named  []string // without being called
	Alias  string   // the one name that is all of its text, and so is called if the macro is
}

// An Arity is the numbers of arguments that a function takes.
type Arity struct{ Least, Most int }

// A Side says what a member is found on.
type Side uint8

// The sides.
const (
	OnBoth Side = iota
	OnType
	OnValue
)

// Rules are how one language looks names up in one project. Any part may be empty.
type Rules struct {
	// Module returns the file that an import names. If there is none, it reports whether
	// the module is certain to be no part of the project.
	Module func(from, name string) (file string, isOutside bool)

	// Inside returns the file of a module's submodule, if that needs no import.
	Inside func(module, name string) string

	// Sees reports whether a file may use the declarations of another.
	Sees func(from, to string) bool

	// Shares reports whether a file gets what another imports on behalf of its project.
	Shares func(file, other string) bool

	// Prelude returns the namespaces that a project imports for a file.
	Prelude func(file string) []string

	// The generic types that stand for their argument, that hold values of it, and whose
	// value is that type itself.
	Wrappers, Collections, TypesOf []string

	Queries *Queries // nil if no ORM is known

	// NamesModules is set if a bare name that nothing binds may be that of a module.
	NamesModules bool
}

// Or returns the term for either of two, of which the first may be nil.
func Or(a, b *Term) *Term {
	if a == nil {
		return b
	}
	return &Term{Op: Either, Args: []*Term{a, b}}
}
