package syntax

import (
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// A Mention is a place that may use a symbol.
type Mention struct {
	Offset int
	Name   string
	Place  Place
	Kind   index.UseKind // of the use, if the symbol is an ordinary one
	From   int           // the symbol that it belongs to

	Scoped bool // the file declares or imports the name
	Named  bool // whatever it means in the project has that very name there
	Local  bool // it is certain to mean a local
	Bound  bool // it declares a variable that is no symbol
	Plain  bool // it is certain to mean no local, and no member
	OnName bool // it is a member of the mention before it, which is a bare name
	Self   bool // the call passes its receiver by hand: Base.f(self)

	// Receiver is the index of the mention whose call gives the value that this one is
	// a member of, where the server cannot know that value: a fixture's, say.
	// It is zero for none, as the first mention is never such a call.
	Receiver int

	// Same is the index of an earlier mention that is certain to mean the same, or zero.
	Same int

	// Of holds the top-level names, nearest first, of the objects whose member this is, if
	// the server cannot tell. An empty one stands for the file, and one from [ModuleKey] for
	// a module. Original is the member's name there, if that is another.
	Of       []string
	Original string

	// TakesDefault is set on a module whose default export is used without being named.
	TakesDefault bool

	// Callee is the index of the mention that is called, if this one names an argument.
	Callee int

	// Foreign names the method that this one overrides, if that is not in the project.
	Foreign string

	// Holder is the offset of the name before a method reference's "::", or zero. If the
	// server does not find the method, it is looked up in the type of that name.
	Holder int

	// Constructs is set on a type whose constructor runs even if no code calls it: a
	// base, or that of a field which holds its value.
	Constructs bool

	// Qualifier is the name before it, as in "Regex::new", unless that is relative.
	// Of a key, it is the name of the type that has it, where the language fixes that.
	Qualifier string

	// Inert is set where a name uses no symbol unless the server says so, as in an attribute.
	// InMacro is set in code that the server may not have expanded.
	Inert, InMacro bool

	// Passive is set where the name only describes or checks a value; see [index.Use].
	Passive bool

	// Required is set if the file cannot be understood unless the mention is resolved.
	Required bool

	// Dependency is the module outside the project that a Module mention means,
	// if it means none inside.
	Dependency string

	// Operators names the methods that the language calls on the mention's
	// value, or with OnResult on the result of calling it.
	Operators []string
	OnResult  bool
}

// TakesMember reports whether the mention is a key in a pattern, which reads that member of a value.
func (m *Mention) TakesMember() bool {
	return m.Place == Key && m.Kind == index.Read && !m.Scoped && m.Qualifier == ""
}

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

// ModuleKey returns what stands for a module among [Mention.Of], given how its mention spells it.
func ModuleKey(name string) string { return "/" + name }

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
	if first := r[joined]; first == 0 {
		r[joined] = d.Last()
	} else if m := &d.Mentions[d.Last()]; m.Kind != index.Extend { // those are also resolved apart from the rest
		m.Same = first
	}
}

// IsCapitalized reports whether a name starts with a capital.
func IsCapitalized(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }
