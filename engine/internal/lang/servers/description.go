package servers

import (
	"cmp"
	"path"
)

// A Description says which servers a language has, and how they behave.
type Description struct {
	Language string     // its name, for messages
	Products []*Product // best first
	Custom   *Custom    // in place of products

	// IDs maps file extensions to LSP's language identifiers, where those differ
	// from the language's name.
	IDs map[string]string

	Probe   Probe
	Loading Loading
	Answers Answers
	Gaps    Gaps
	Quirks  Quirks
}

// A Probe is a file whose last name refers to a declaration in it. A server that
// cannot resolve that is not believed when it finds nothing elsewhere.
type Probe struct {
	Path, Text string

	// Inference is a start of the text. Only a server that infers the results of functions
	// resolves its last name. It must be set if a body can change what a name means elsewhere.
	Inference string
}

// Loading says how a server takes in files.
type Loading struct {
	ReadsDisk   bool // it answers about files that are not open
	Unannounced bool // it may not say that it is still loading

	// FewOpen is set if it keeps a whole project in memory for each open file's sake,
	// and opens a file the more slowly the more are open.
	FewOpen bool

	// InFlight is how many files it can work on at once, if it has a limit. They are
	// then opened one by one.
	InFlight int
}

// Answers says how to take what a server says.
type Answers struct {
	Harmless        []string // parts of the errors with which it says "nothing"
	Direct          bool     // they never stop at an import
	Implementations bool     // it can say which types satisfy an interface

	// Partial is set if it may lack some of a project, such as its libraries. What it does not
	// resolve is then inferred from syntax, where the language can do that.
	Partial bool

	// SyntaxFirst reports whether to spare it the names of a file that the scope rules leave no doubt about.
	// It is nil for none, and may be set only where TestSyntaxFirstChangesNoEdge shows the two to agree.
	SyntaxFirst func(path string) bool

	// Spelled is set if a mention can mean only a symbol of its own name. The server may
	// answer for the code around a token that it did not understand.
	Spelled bool

	// Overridden is the request that leads from a method's name to the one it implements.
	// Without it, the method is looked up in the bases.
	Overridden string
}

// Gaps holds what to tell the user when a server is silent.
type Gaps struct {
	NothingResolved string // of a file in which it resolves nothing, if that can be told
	Unimported      string // of a file whose import does not resolve, though it seems to be of the project
	RequiredMissing string // of a file with a required mention that it does not resolve
}

// ID returns LSP's identifier for the language of a file.
func (d *Description) ID(file string) string { return cmp.Or(d.IDs[path.Ext(file)], d.Language) }

// IsEmpty reports whether no server is known.
func (d *Description) IsEmpty() bool { return len(d.Products) == 0 && d.Custom == nil }

// EveryFile is a value for [Answers.SyntaxFirst].
func EveryFile(string) bool { return true }
