package syntax

import (
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// A Mention is a place that may use a symbol.
type Mention struct {
	Offset  int
	Name    string
	Place   Place
	Kind    index.UseKind // of the use, if the symbol is an ordinary one
	From    int           // the symbol that it belongs to
	Passive bool          // it only describes or checks a value; see [index.Use]

	Scope    Scope
	Receiver Receiver
	Links    Links
	Implied  Implied
	Fallback Fallback
}

// TakesMember reports whether the mention is a key in a pattern, which reads that member of a value.
func (m *Mention) TakesMember() bool {
	return m.Place == Key && m.Kind == index.Read && !m.Scope.InFile && m.Receiver.Name == ""
}

// A Scope is what the file's own scopes say of a name.
type Scope struct {
	Local    bool // it is certain to mean a local
	Declares bool // it declares a variable that is no symbol
	InFile   bool // the file declares or imports the name
	TopLevel bool // it is certain to mean no local, and no member
}

// Forget drops all that is said of the top level, where a name need not mean the same throughout a file.
func (s *Scope) Forget() {
	s.InFile = false
	s.TopLevel = false
}

// A Receiver is what the file says of the value, type or module that a name is looked up in.
type Receiver struct {
	IsName   bool // it is the mention before this one, which is a bare name
	IsPassed bool // the call also passes the object by hand, as Base.f(self) does

	// Name is the name before the mention, as in "Regex::new", unless that is relative.
	// Of a key, it is the name of the type that has it, where the language fixes that.
	Name string

	// Offset is that of the name in whose type to look, if a checker does not find the member. It is zero for none.
	Offset int

	// Holders are the top-level names, nearest first, of the objects in which to look if a checker
	// cannot tell. An empty one stands for the file, and one from [ModuleKey] for a module.
	// Member is the name to look for there, if it is not the mention's.
	Holders []string
	Member  string
}

// Links lead to the other mentions on whose answers a mention's own rests.
type Links struct {
	Same     Link // an earlier one that is certain to mean the same
	Producer Link // the call whose result it is a member of, where no checker can know that: a fixture's, say
	Callee   Link // what is called, if it names an argument
}

// A Link is the index of one of a document's mentions. Its zero value is none.
type Link struct {
	index  int32
	exists bool
}

// LinkTo returns the link to the mention with an index.
func LinkTo(mention int) Link { return Link{int32(mention), true} }

// Get returns the mention's index, and whether there is one.
func (l Link) Get() (int, bool) { return int(l.index), l.exists }

// Exists reports whether the link leads to a mention.
func (l Link) Exists() bool { return l.exists }

// Implied is what the language uses at a mention, though no code names it.
type Implied struct {
	Methods  []string // that it calls on the value, as for an operator
	OnResult bool     // it calls them on the result of calling the value

	Constructor bool // of a base, or of the type of a field that holds its value
	Default     bool // the default export of a module
}

// A Fallback says what to make of a mention that means nothing in the project.
type Fallback struct {
	// Outside is the name of what it then means: a library's module, or the method that
	// an [Inherited] mention overrides.
	Outside string

	Silence Silence
}

// A Silence is what it shows if a checker finds nothing for a mention.
type Silence uint8

// The kinds of silence.
const (
	Doubtful   Silence = iota // it may yet use a symbol of its name
	Harmless                  // a key or an assignment uses no symbol, as in an attribute
	Unexpanded                // nothing: it is an import in a macro, which the checker may have passed over
	Fatal                     // the file cannot be understood
)

// A Place says how a mention is looked up.
type Place uint8

// The places.
const (
	Bare      Place = iota // in the scopes around it
	Member                 // on the value before a dot
	Key                    // on the type that a literal or a call is expected to have
	Module                 // as a file
	Quoted                 // not at all: it is in a string
	Own                    // as the class of the method that it is in
	Declared               // as the symbol whose declared name it is
	Requested              // among offers
	Typed                  // as a type, where the definition would be that of an anonymous class
	Inherited              // in the bases of the class of the method that it is in
)

// Add adds a mention of a name at an offset, and returns it for the caller to amend before
// it adds another.
func (d *Document) Add(name string, offset int, place Place, kind index.UseKind) *Mention {
	m := Mention{Offset: offset, Name: name, Place: place, Kind: kind, From: d.OwnerAt(offset)}
	d.Mentions = append(d.Mentions, m)
	return &d.Mentions[len(d.Mentions)-1]
}

// ModuleKey returns what stands for a module among [Receiver.Holders], given how its mention spells it.
func ModuleKey(name string) string { return "/" + name }

// LinkToLast returns the link to the mention that was added last.
func (d *Document) LinkToLast() Link { return LinkTo(d.Last()) }

// Last returns the index of the mention that was added last.
func (d *Document) Last() int { return len(d.Mentions) - 1 }

// AddQuoted adds the name that makes up a string, or ends a dotted one.
func (d *Document) AddQuoted(literal Span) {
	content, offset := d.Unquote(literal)
	last := strings.LastIndexAny(content, ".:") + 1
	if lexer.IsName(content[last:]) && !strings.ContainsAny(content, " /\n") {
		d.Add(content[last:], offset+last, Quoted, index.Read)
	}
}

// Unquote returns what is between a string's quotes, and its offset.
func (d *Document) Unquote(literal Span) (string, int) {
	const maxPrefix = 2
	text := d.Text.Content[literal.Start:literal.End]
	open := strings.IndexAny(text, "\"'`")
	if open < 0 || open > maxPrefix || text[0] == '}' || len(text) < open+2 || text[len(text)-1] != text[open] {
		return "", 0
	}
	return text[open+1 : len(text)-1], literal.Start + open + 1
}

// Repeats remembers the mentions whose answers later ones can share.
type Repeats map[string]int

// Note makes the last mention share the answer of the first with the same key.
func (r Repeats) Note(d *Document, key ...string) {
	joined := strings.Join(key, " ")
	if first, seen := r[joined]; !seen {
		r[joined] = d.Last()
	} else if m := &d.Mentions[d.Last()]; m.Kind != index.Extend { // those are also resolved apart from the rest
		m.Links.Same = LinkTo(first)
	}
}

// IsCapitalized reports whether a name starts with a capital.
func IsCapitalized(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }
