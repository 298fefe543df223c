package index

import (
	"cmp"
	"strings"
)

// A Ref names a symbol. One of the project has the path of its file and its name there, where
// an empty name means the file. Any other has a space and no path.
type Ref struct {
	Path, Name string
	Space      Space
}

// IsOutside reports whether the project does not declare the symbol.
func (r Ref) IsOutside() bool { return r.Space != Project }

// Member returns the last part of a symbol's name: "method" of "Class.method".
func (r Ref) Member() string { return r.Name[strings.LastIndexByte(r.Name, '.')+1:] }

// String returns the symbol ID, such as "./src/auth.py:Class.method".
func (r Ref) String() string {
	switch {
	case r.IsOutside():
		return r.Space.Prefix() + r.Name
	case r.Name == "":
		return "./" + r.Path
	}
	return "./" + r.Path + ":" + r.Name
}

// Compare orders refs by path, then by space and by name.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(
		strings.Compare(r.Path, other.Path), cmp.Compare(r.Space, other.Space), strings.Compare(r.Name, other.Name),
	)
}

// A Space is a kind of name. Outside the project, a graph has a symbol for each name that is in use.
type Space uint8

// Project holds what the project's files declare.
const Project Space = 0

// The spaces of what libraries declare, or nothing does.
const (
	// Foreign holds methods of interfaces declared elsewhere: "io.Closer.Close".
	Foreign Space = iota + 1
	// Unnamed holds methods of the project's interfaces that have no declaration
	// to stand for them: those of an anonymous interface, or taken from a foreign one.
	Unnamed
	// Modules holds dependencies as "language:import path": "python:yaml".
	Modules

	endOfLibraries
)

// The spaces of doubts. A doubt is a mention that nothing resolved, though a symbol has its name.
const (
	// Untyped holds names used on a value whose type is not known.
	Untyped Space = iota + endOfLibraries
	// Unresolved holds names that stand alone, in code that the type checker passed over.
	Unresolved
	// Unimported holds names that an import should have brought, but it did not resolve.
	Unimported
	// Keywords holds names of fields or arguments that are given to something unknown.
	Keywords
	// Library holds names of methods that are called on a value of a library's type, which
	// a class of the project may extend.
	Library
	// Namespaces holds the paths of files whose modules are used as values.
	Namespaces
	// Quoted holds names that make up a string literal, or end a dotted one.
	Quoted
	// Folded holds, in small letters, the names that were not resolved in a language which ignores their case.
	Folded

	endOfDoubts
)

// The spaces of keys. Each use of a key has the kind [Provide], [Require] or [MayRequire].
const (
	// Routes holds endpoints, as "GET /items/{id}". A handler provides one, and a request requires it.
	Routes Space = iota + endOfDoubts
	// RouteNames holds the names by which code and templates ask for an endpoint's URL.
	RouteNames
	// Columns holds a database's tables, as "loan", and their columns, as "loan.due_at".
	Columns
	// Fields holds the types of a GraphQL schema, as "Loan", and their fields, as "Loan.dueAt".
	Fields
	// Variables holds those of the environment.
	Variables
	// Events holds those that have names. A listener provides one, and a sender requires it.
	Events
	// Components holds, in kebab case, the names under which markup renders symbols that it does not import.
	Components
	// Aliases holds pairs of a method's name, or a symbol's path and name, and another name by which it may be used.
	// A space stands between them.
	Aliases
	// Hubs holds the places that very many functions are stored in. Each of those
	// provides it, and whoever calls the place may require any of them.
	Hubs
	// Files holds patterns for the paths of files. Code requires those that are built into it, and may require
	// those that its strings spell. A file provides each pattern that fits its path.
	Files
	// Computed holds the names that strings spell for a program to look up, with a star for a part that is put in.
	// A symbol provides each that fits its name.
	Computed
	// Bases holds the names of libraries' classes, and of their decorators of classes. The heirs provide them.
	Bases
	// Takers holds the names of libraries' functions. A function provides one that it is handed to, and so does a
	// class that is handed over, or a value of which is.
	Takers
	// Unmatched holds a key for each other space. It stands for those that could not be spelled or matched there.
	Unmatched
	// Linkage holds the keys by which a compiler ties declarations to the definitions that
	// provide them. A graph has a [Define] edge for each such pair, and no symbol for the key.
	Linkage
)

// AnyMember is the name in [Computed] that fits all the members of its user's type.
const AnyMember = "*"

// AnyMethodAtHand is the name in [Computed] that fits the methods of all the types that its user has at hand.
const AnyMethodAtHand = "**"

// Ref returns a name in a space outside the project.
func (s Space) Ref(name string) Ref { return Ref{Space: s, Name: name} }

// Unmatched returns the key that stands for the requirements in a space which the join could not match.
func (s Space) Unmatched() Ref { return Unmatched.Ref(s.String()) }

// Prefix returns what an ID has before a name in the space, if the name alone would not tell its space.
func (s Space) Prefix() string {
	switch s {
	case Columns, Fields, Variables, Events, Components:
		return s.String() + ":"
	default:
		return ""
	}
}

// IsDoubt reports whether the space holds doubts.
func (s Space) IsDoubt() bool { return endOfLibraries <= s && s < endOfDoubts }

// IsKey reports whether the space holds keys.
func (s Space) IsKey() bool { return s >= endOfDoubts }

func (s Space) String() string {
	return [...]string{
		Project: "project", Foreign: "foreign", Unnamed: "unnamed", Modules: "modules",
		Untyped: "untyped", Unresolved: "unresolved", Unimported: "unimported", Keywords: "keywords",
		Library: "library", Namespaces: "namespaces", Quoted: "quoted", Folded: "folded",
		Routes: "routes", RouteNames: "route names", Hubs: "hubs", Files: "files", Computed: "computed", Bases: "bases", Takers: "takers",
		Columns: "sql", Fields: "graphql", Variables: "env", Events: "event", Components: "component", Aliases: "aliases",
		Unmatched: "unmatched", Linkage: "linkage",
	}[s]
}
