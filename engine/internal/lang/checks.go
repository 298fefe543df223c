package lang

// This file holds what a language says of the ways in which code breaks.

import (
	"regexp"
	"slices"
	"strings"
)

// Checks is the part of a language that tells what must fail from what only might.
type Checks struct {
	// FaultOf says what a checker's error is about. Without it, every error is a [TypeFault].
	FaultOf func(code, message string) Fault

	// IsCompiled reports whether a file's build fails for any error of types.
	IsCompiled func(file string) bool

	Calls Calls

	// Declaring is a regular expression for a line that provides a name in a way which makes no
	// symbol, such as a column or a macro's method. NAME stands for the name.
	Declaring string

	// These name the methods that a type runs in the place of a method, and of a field, that it lacks.
	MethodCatchers, FieldCatchers []string

	// RunsInPages is set for the language of a page's scripts, in which any value may be mere data.
	RunsInPages bool

	// Assigning matches a name that a statement gives a value with no symbol: a constant's, or in pages that
	// of an object's function. It may be nil.
	Assigning func() *regexp.Regexp

	// Options returns the names that a component's options may give it, where those make no symbols.
	// It returns nil for any other file.
	Options func(file, text string) map[string]bool

	// Unspoken is a prefix of a method's name that its callers leave out, as scopeLate is called as late.
	Unspoken string

	// Abstract reports whether a method is one that heirs must define, by its text up to its body and from there on.
	Abstract func(heading, body string, inInterface bool) bool

	// Exports returns the names that a module's text offers to others, where a lenient checker lets
	// them import any. It is false if there may be more, as when it passes on all those of another.
	Exports func(text string) (names map[string]bool, isWhole bool)
}

// inherited holds the names of members that the bases of many libraries have.
var inherited = strings.Fields(`
	active add all app append args attributes boot build call clean clear client clone close config connect
	connection context copy count create data delete destroy dispatch email emit equals error errors execute exists
	fields fill filter find first flush format fresh get groups handle has hash id index init initial insert
	instance is_active is_anonymous is_authenticated is_staff is_superuser date_joined first_name last_login
	last_name items keys label last load log logger media message meta method model name objects off on open
	options ordering params parent password path pk pop post push put query queryset read refresh register remove
	render replace request reset response restore run save send serialize session set setup size sort start state
	status stop table template text title touch type update url user username valid validate value values view
	write`)

// IsOftenInherited reports whether a library's base may well have a member of a name.
func IsOftenInherited(name string) bool {
	return name != "" && slices.Contains(inherited, strings.ToLower(name[:1])+name[1:])
}

// Always is [Checks.IsCompiled] for a language that is.
func Always(string) bool { return true }

// HasNoBody is [Checks.Abstract] for a language in which that says so.
func HasNoBody(heading, body string, inInterface bool) bool {
	isEmpty := !HoldsAny(body, "{", "=") && !HoldsAny(heading, "=>")
	return isEmpty && (inInterface || HoldsAny(heading, "abstract "))
}

// A Fault is a kind of error.
type Fault uint8

// The faults.
const (
	TypeFault     Fault = iota
	SyntaxFault         // the file cannot be read
	NameFault           // a name that stands alone, or is imported, means nothing
	MemberFault         // a value or a module lacks a member
	HeirFault           // likewise, but it may inherit that from a library which is missing
	ModuleFault         // an import finds no module
	ArgumentFault       // a call has too few or too many arguments, or an unknown keyword
	VagueFault          // a value has no known type, which a missing library may cause
	LibraryFault        // it comes as often from a library's absence as from the code
)

// Calls says how a call's arguments must fit a function's parameters.
type Calls struct {
	AreCounted    bool   // a call with too few fails
	FillsMissing  bool   // it runs, and fails only when a missing one is used
	IgnoresExtra  bool   // one with too many does not fail
	Keyword       string // stands between an argument's name and its value
	NameIsLast    bool   // a parameter's name follows its type
	NameIsFirst   bool   // it comes before it, with no sign between
	InActions     bool   // templates call methods, with arguments that spaces set apart
	HasBlocks     bool   // a block after a call is its last argument
	BareCalls     bool   // a name alone is a call
	KeywordsApart bool   // a parameter is given by its name only if it is declared with the Keyword, and then only so
}
