// Package naming reads the names that tie a file to others where no import does: those of tables and columns, of a
// schema's types and fields, of variables of the environment, of events and of components.
//
// Its records rest on one file alone. Package join matches those of all files.
package naming

import (
	"bytes"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
	"ripple/internal/codec"
)

// Facts are the records of one file.
type Facts struct {
	Alterations []Alteration
	Queries     []Query
	Members     []Member
	Steps       []Step
	Calls       []RemoteCall
	Events      []Event
	Keys        []Key

	// Lookups are the names of what may be constants, by whose strings variables of the environment are read.
	// Constants are the strings that could be such, each in the symbol that holds it.
	Lookups   []Place
	Constants []Name

	// Revision is the name of a migration that says itself which others it follows.
	Revision string
	Follows  []string

	// Stubs is set if the file was generated from Protocol Buffers. Origin is then the path that it gives for those.
	Stubs  bool
	Origin string
}

// A Place is a point of the file, with the symbol that it belongs to.
type Place struct{ From, Line, Col int }

// A Name is a word at its place.
type Name struct {
	Place
	Text string
}

// An Alteration makes or changes a table or, if it names one, a column.
type Alteration struct {
	Place
	Op                sql.Op
	Table, Column, To string
	Schema            string // of the table, if that is named and is no default one
}

// A Query is the SQL of one symbol, which may be put together from several strings.
type Query struct{ Fragments []Fragment }

// A Fragment is the names in one of those.
type Fragment struct {
	Tables  []Qualified // each with its alias
	Columns []Qualified // each with the table or the alias before it
}

// A Qualified is a name with another that goes with it.
type Qualified struct {
	Name
	Qualifier string
}

// A Schema is a family of types whose names are in one scope.
type Schema uint8

// The schemas.
const (
	Models    Schema = iota // the classes of an ORM
	Generated               // the models from which a client is generated, as Prisma's are
	Graph                   // GraphQL
	Messages                // Protocol Buffers: messages and enums
	Services                // and their services
)

// A Member declares a type of a schema or, if it has a name, a field of that. Its place's symbol stands for it.
// One with a target and no name only gives that type another name.
type Member struct {
	Place
	Schema Schema
	Type   string // in Protocol Buffers, with its package
	Name   string
	Target string // the type of its values, if that may be another of the schema; of a procedure, its request

	Stored  string // the name of its table or its column
	Reverse string // the name by which its target leads back to it
}

// A Step is a name in a path through a schema's fields, or the type with which paths start.
type Step struct {
	Name
	Schema Schema
	After  int         // 1 + the index of the step before it, or 0 if it is a type
	Symbol wiring.Node // that gives the type, if no name does
}

// Parameter returns the node of a function's parameter. A step that has both that and a name says which type it takes.
func Parameter(function wiring.Node, i int) wiring.Node {
	return wiring.Node(checksum.Mix(uint64(function), uint64(i)+1))
}

// A RemoteCall is a call, of a method that nothing resolved, on what may be the client of a service.
type RemoteCall struct {
	Name
	Client string      // the code that names or makes that
	Holder wiring.Node // the symbol that holds it, if one does

	// IsServed makes it the other end: the code names a service, and the holder or else the place's symbol handles it.
	IsServed bool
}

// An Event is one that is sent, or listened for. It has a name, or else a symbol.
type Event struct {
	Name
	Symbol  wiring.Node // its class, its signal, or the job itself
	Emitter wiring.Node // zero if that is no symbol

	// With a stage it is one in the life of a model's rows. A name is then the model's, or that of what is stored.
	Stage Stage

	IsHeard bool
	Handler wiring.Node // a function or a class; zero for a closure
	Closure wiring.Site
}

// A Stage is what is done to a row.
type Stage uint8

// The stages.
const (
	Saving Stage = iota + 1
	Deleting
)

func (s Stage) String() string { return [...]string{"", "save", "delete"}[s] }

// A Key is one that is matched by its spelling alone.
type Key struct {
	Place
	Ref  index.Ref
	Kind index.UseKind

	Provider wiring.Node // if it is not the place's symbol that provides it, or if the file says what it requires
}

// Store puts the facts into a file's.
func (f *Facts) Store(file *index.File) {
	file.Naming = nil
	if data := codec.Encode(f, codeFacts); !bytes.Equal(data, codec.Encode(new(Facts), codeFacts)) {
		file.Naming = data
	}
}

// Load returns a file's records, which may be none.
func Load(file *index.File) *Facts {
	if len(file.Naming) > 0 {
		if f := codec.Decode(file.Naming, codeFacts); f != nil {
			return f
		}
	}
	return new(Facts)
}
