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

// SharedNode returns a node that all files know by a name, such as a framework's one table of middleware.
func SharedNode(name string) Node { return Node(checksum.String(4, name)) }

// Everywhere returns the node of the router whose middleware and tokens are for all the routes of a language.
func Everywhere(language string) Node { return SharedNode("/" + language) }

const nameMark = 0xffff

// MayBeName is true for the nodes of [ModuleNode] and [NamedNode], and for hardly any other.
func (n Node) MayBeName() bool { return n&nameMark == nameMark }

func (n Node) part(name string) Node { return Node(checksum.String(uint64(n), name)) }

// Result returns the node of what calling a node gives.
func (n Node) Result() Node { return n.part("()") }

// FirstParameter returns the node of what a function is given first.
func (n Node) FirstParameter() Node { return n.parameter(0) }

// Member returns the node of the strings that a class keeps under a name.
func (n Node) Member(name string) Node { return n.part("." + name) }

// Prefix returns the node of the prefix that a class of routers makes of its constructor's arguments.
func (n Node) Prefix() Node { return n.Member("<prefix>") }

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
	Supplies  []Supply
	Patterns  []Pattern
	Unscoped  []Node // they hold groups that have no prefix after all, and whose middleware is their parents'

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

// A Part is a piece of a text. With no form, it is its literal, or else the string that its node holds, or else
// unknown.
type Part struct {
	Form    Form
	Literal string
	Node    Node
	Name    string
	Index   int
	Args    []Argument
}

// A Form says how a [Part] is worked out.
type Form uint8

// The forms.
const (
	RouteName Form = iota + 1 // the URL of the route that Literal names
	Choice                    // any one of Args
	Member                    // what the class Node, or an heir, keeps under Name
	Result                    // of calling Node with Args. With a Name, of calling that member of the class Node
	Parameter                 // that of the function Node with this Name, and from 1 this Index; Args hold its default
	Setting                   // what the class Node has under Name, or with no name what Node holds; if nothing, Args
)

// An Argument is a string that is given by its place among those without a name, or by its name.
type Argument struct {
	Name string
	Text Text
}

// A Constant is one of the strings that a node is set to, or that a function returns.
type Constant struct {
	Node     Node
	Function Node // if it is a result: the function whose parameters the call gives
	Text     Text
}

// Matching says how a framework finds the route for a request. With none, the most specific one wins.
type Matching uint8

// The ways of matching.
const (
	InOrder   Matching = 1 << iota // the first that fits wins
	Onward                         // and a handler that takes [Next] may pass the request on
	AnyCase                        // capitals do not count
	Suffixed                       // a URL may end in a format, such as ".json"
	Choosy                         // it takes only some of the requests for its path, as by their host
	Unslashed                      // no path ends in a slash
	Braced                         // only a colon that starts a segment may start a parameter
	Glued                          // no slash is put between a prefix and what follows it
)

// Next is the name of the parameter by which a handler passes a request on.
const Next = "next"

// A Role says what a router is for.
type Role uint8

// The roles. A router with none is a group inside another, or a class that may only be a base.
const (
	Application Role = iota + 1 // it serves requests, or may be mounted
	Section                     // it serves none until it is mounted
	Controller                  // a class that serves its own routes, and those that it inherits
)

// A Router is a set of routes. Several records may describe one.
type Router struct {
	Node     Node
	Prefix   Text
	Name     Text   // the first part of its routes' names
	Module   string // the first part of the names of its routes' classes
	Method   string // of its routes, unless they have their own
	Role     Role
	Matching Matching
	Tokens   []Argument // the words in its routes' whole paths that stand for other text
	AtStart  bool       // it is set up as the program starts, so a test may do without its prefix

	// Spared holds the routes that do without its prefix, each as a method, which may be blank, a space and a path.
	Spared []string

	// If it is made of a class of the project's: that, and what its constructor is given.
	Class Node
	Args  []Argument
}

// A Mount makes one router's routes a part of another's.
type Mount struct {
	Site
	Turn          int // see Route
	Parent, Child Node
	Prefix        Text
	Replaces      bool   // the prefix stands in for the child's own
	IsDefault     bool   // it holds only if the child has no other
	Folder        string // in place of a child: each file below is a plug-in, with its own folder as its prefix
}

// A Route leads requests to a handler.
type Route struct {
	Site         // of the registration
	Turn     int // among the routes and mounts of its file, in the order in which they are added
	Router   Node
	Methods  []Text // none means any
	Path     Text
	Kept     Node   // if not zero: with a prefix it has no path, and without one those that this holds, if any
	Unless   Node   // there is no such route if this holds a string
	Query    string // that a request for it must hold
	Name     Text
	Handlers []Node // the handler, after what wraps it
	Subtree  bool   // a path that ends in a slash takes all below it
	Sure     bool   // it is a route, whatever its router turns out to be
	Matching Matching
	Tokens   []Argument // see Router
	Hooks    []string   // the methods that are run of the classes which its handler's parameters have

	// If the handler is a class:
	Class   string   // its name, or after a slash the end of its path, if no code names it
	Member  string   // the method that is run, if not the request's
	Actions []string // the methods that handle requests by their names, if all its others may run for any
	Lacking []string // the library classes from which it inherits no handler
}

// A Guard is middleware, which runs for a router's routes or for those of one registration.
type Guard struct {
	Site         // of its expression
	Router  Node // zero for all those of its language
	Nodes   []Node
	Member  string // in place of nodes: a method of the handler's class
	Path    Text
	Folder  string // it runs only for the routes of the files below this
	Ordered bool   // it runs only for what is registered after it
	Only    Site   // the registration; with no line, any by its symbol; or zero

	For, Except []string // the handlers' names, the paths or the {parameters} that it runs for, and that it does not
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
	Client  []Node
	App     []Node
	Method  Text // empty if it is not known
	URL     Text
	Usual   string // its method if it is given no options
	Table   []Text // the URLs that its test spells, if its own is not spelled
	Sure    bool   // it is a request, whatever its client turns out to be
	Follows bool   // it goes on to wherever it is redirected
}

// A Supply is a call that gives strings to a function which may make a URL of them.
type Supply struct {
	Site
	Callee   Node
	Args     []Argument
	Handlers []Node // the functions among the arguments, in case it registers a route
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
	Verbs string // the methods of HTTP that the base handles, between spaces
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
