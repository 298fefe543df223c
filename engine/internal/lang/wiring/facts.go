// Package wiring reads how one file moves functions and routers about, which routes it
// provides, and which it requests. Package join ties those records together.
//
// A value is followed from node to node. A node is a symbol, a parameter, a result or a local,
// and stands for all that it ever holds: fields are told apart, but not their objects.
package wiring

import (
	"cmp"
	"strconv"

	"ripple/engine/internal/base/checksum"
	"ripple/index"
	"ripple/internal/codec"
)

// A Node is a place that holds values, or a value: a function, a closure, a router or a client.
type Node uint64

// SymbolNode returns the node of a symbol. That of a file holds what it exports by default.
func SymbolNode(ref index.Ref) Node {
	return Node(checksum.String(checksum.String(1+uint64(ref.Space)<<8, ref.Path), ref.Name))
}

// ModuleNode returns the node of a file that is named by the end of its path, less the extension.
func ModuleNode(name string) Node { return Node(checksum.String(2, name)) | nameMark }

// NamedNode returns the node of the symbols that are named in a string, as "Class.method".
func NamedNode(name string) Node { return Node(checksum.String(3, name)) | nameMark }

const nameMark = 0xffff

// MayBeName is true for the nodes of [ModuleNode] and [NamedNode], and for hardly any other.
func (n Node) MayBeName() bool { return n&nameMark == nameMark }

func (n Node) part(name string) Node { return Node(checksum.String(uint64(n), name)) }

// Result returns the node of what calling a node gives.
func (n Node) Result() Node { return n.part("()") }

func (n Node) parameter(i int) Node { return n.part(strconv.Itoa(i)) }

// Facts are the wiring of one file.
type Facts struct {
	Flows     []Flow
	Calls     []Invocation
	Closures  []Closure
	Constants []Constant
	Routers   []Router
	Mounts    []Mount
	Routes    []Route
	Guards    []Guard
	Clients   []Client
	Requests  []Request
	Arguments []Argument
	Patterns  []Pattern

	Heirs     []Heir
	Handovers []Handover
	Overrides []int // the methods that call their namesake in a base
}

// A Site is a span of the file, with the symbol that its start belongs to.
type Site struct {
	From            int
	Line, Col       int
	EndLine, EndCol int
}

// Holds reports whether another site of the same file starts inside this one.
func (s Site) Holds(other Site) bool {
	return other.compare(s) >= 0 && other.compare(Site{Line: s.EndLine, Col: s.EndCol}) < 0
}

// compare orders sites by their starts.
func (s Site) compare(other Site) int { return cmp.Or(s.Line-other.Line, s.Col-other.Col) }

// A Flow puts the values of one node in another.
type Flow struct {
	To, From Node
	By       int // the symbol whose code does it
}

// An Invocation calls whatever a node holds.
type Invocation struct {
	Site
	Callee Node
}

// A Closure is a function that is no symbol.
type Closure struct {
	Site
	Node Node
}

// A Text is a string, as far as one file shows it.
type Text []Part

// A Part is literal text, or else the string that a node holds, or else unknown.
type Part struct {
	Literal string
	Node    Node
	IsName  bool // the literal names a route, and stands for its URL
}

// A Constant is the string that a symbol is set to.
type Constant struct {
	Node Node
	Text Text
}

// A Router is a set of routes.
type Router struct {
	Node    Node
	Prefix  Text
	Name    Text   // the first part of its routes' names
	Method  string // of its routes, unless they have their own
	AtStart bool   // it is set up as the program starts, so a test may do without its prefix
}

// A Mount makes one router's routes a part of another's.
type Mount struct {
	Site
	Parent, Child Node
	Prefix        Text
	Replaces      bool // the prefix stands in for the child's own
}

// A Route leads requests to a handler.
type Route struct {
	Site     // of the registration
	Router   Node
	Methods  []Text // none means any
	Path     Text
	Name     Text
	Handlers []Node   // the handler, after what wraps it
	Subtree  bool     // a path that ends in a slash takes all below it
	Sure     bool     // it is a route, whatever its router turns out to be
	Tokens   []string // pairs of a word in its whole path, and what that stands for
	Member   string   // if the handler is a class: the method that is run, if not the request's
	Actions  []string // with a member: all those of its class that handle requests by their names
}

// A Guard is middleware, which runs for a router's routes or for those of one registration.
type Guard struct {
	Site         // of its expression
	Router  Node // zero for all those of its language
	Nodes   []Node
	Path    Text
	Ordered bool // it runs only for what is registered after it
	Only    Site // the registration; with no line, any by its symbol; or zero
}

// A Client sends requests.
type Client struct {
	Node Node
	App  []Node // the router that it is bound to, if any
	Base Text
}

// A Request is a call that may send one.
type Request struct {
	Site
	Client []Node
	App    []Node
	Method Text // empty if it is not known
	URL    Text
	Table  []Text // the URLs that its test spells, if its own is not spelled
	Sure   bool   // it is a request, whatever its client turns out to be
}

// An Argument is a string that a call gives to a function which may make a request of it.
type Argument struct {
	Site      // of the call
	Parameter Node
	Text      Text
	Method    Text // that the call's options name
}

// A Pattern is a string that may name a file or a symbol.
type Pattern struct {
	Site
	Key index.Ref // in [index.Files] or [index.Computed]
}

// An Heir is a class that extends a library's, or that a library decorates.
type Heir struct {
	Class int // as an index of symbols
	Base  string
}

// A Handover gives what a node holds to a function that the project does not declare.
type Handover struct {
	Node       Node
	Taker      string
	IsImported bool // the function is known to be a library's
}

// Encode returns the stored form of the facts, which is nil if there are none.
func (f *Facts) Encode() []byte {
	if data := codec.Encode(f, codeFacts); len(data) > len(codec.Encode(new(Facts), codeFacts)) {
		return data
	}
	return nil
}

// Decode returns a file's wiring, which may be empty.
func Decode(file *index.File) *Facts {
	if len(file.Wiring) > 0 {
		if f := codec.Decode(file.Wiring, codeFacts); f != nil {
			return f
		}
	}
	return new(Facts)
}
