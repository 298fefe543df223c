package lang

// This file holds what a language says of the ways in which code breaks.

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

	// Catchers names the methods that a type runs in the place of a member that it lacks.
	Catchers []string

	// Unspoken is a prefix of a method's name that its callers leave out, as scopeLate is called as late.
	Unspoken string

	// Abstract reports whether a method is one that heirs must define, by its text up to its body and from there on.
	Abstract func(heading, body string, inInterface bool) bool

	// Exports returns the names that a module's text offers to others, where a lenient checker lets
	// them import any. It is false if there may be more, as when it passes on all those of another.
	Exports func(text string) (names map[string]bool, isWhole bool)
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
	ModuleFault         // an import finds no module
	ArgumentFault       // a call has too few or too many arguments, or an unknown keyword
	LibraryFault        // it comes as often from a library's absence as from the code
)

// Calls says how a call's arguments must fit a function's parameters.
type Calls struct {
	AreCounted    bool   // a call with too few fails
	FillsMissing  bool   // it runs, and fails only when a missing one is used
	IgnoresExtra  bool   // one with too many does not fail
	Keyword       string // stands between an argument's name and its value
	NameIsLast    bool   // a parameter's name follows its type
	HasBlocks     bool   // a block after a call is its last argument
	BareCalls     bool   // a name alone is a call
	KeywordsApart bool   // a parameter is given by its name only if it is declared with the Keyword, and then only so
}
