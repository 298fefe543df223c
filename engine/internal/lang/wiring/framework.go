package wiring

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// Conventions are what a language and its frameworks mean by certain calls.
type Conventions struct {
	Frameworks []Framework

	Receivers  []string // the names of a first parameter that takes no argument
	Invokers   []string // the methods of libraries that run the function which their receiver is
	PlainBases []string // the library classes, and decorators of classes, that call no method by its name
	PlainCalls []string // the library functions that keep nothing which they are given, and call no method of it
	Exports    []string // the variables that stand for their file, as "module.exports" does
	FolderFile string   // the file that is the module of its folder, less its extension, if there is one
	Extension  string   // the mark before a first parameter that takes the receiver of a call, if there is one

	// Views gives, for the library classes that handle requests, the methods of HTTP that an heir answers.
	Views map[string]string

	HasMacros bool // which may write the rows of a table

	// Lookup matches code that finds a symbol by a name in a string. OwnLookup and OtherLookup match the code
	// that finds a member by a name that it does not spell, on its own object and on any. Each may be nil.
	Lookup, OwnLookup, OtherLookup func() *regexp.Regexp

	// Walk matches code that loads all the modules of a folder. Its group names that, unless it is the
	// file's own. It may be nil.
	Walk func() *regexp.Regexp

	// FileRoutes returns the routes that a file provides by its place. It may be nil.
	FileRoutes func(file *index.File, text string) []FileRoute

	once   sync.Once
	byName map[string][]candidate
}

// A FileRoute is what a file's path makes of something that it declares or exports.
type FileRoute struct {
	Does         Action // Handle, Use or NewRouter; Keep to keep a function under the name Path, and Pass to call those
	Method, Path string // no method means any
	Root         string // the folder of its application, which may have a prefix
	Query        string // see Route
	At           int    // the offset of its name; 0 for the file's default export
	Guard        Guard  // with Use: its folder and its paths
}

// A Framework is the calls of one library.
type Framework struct {
	Name     string
	Needs    []string // words of which a file must hold one, if any are given
	Rival    string   // a word that it must not hold, if one is given
	Matching Matching // of its routers, and of the routes that its rules add
	Hooks    []string // see Route
	Rules    []Rule
}

// An Action is what a call does.
type Action uint8

// The actions. All the rules that fit a call are applied, and the join drops those that are
// wrong for its receiver.
const (
	NewRouter Action = iota // makes a router of Children, of the class that it decorates, or if Sure of the file
	Group                   // makes a router inside its receiver, and gives it to the function Handler
	Attach                  // mounts Children in its receiver
	Handle                  // adds a route to its receiver, or to the class around what it decorates
	Resource                // adds the Routes, to the members of the class Handler
	Use                     // adds Guards to its receiver, or the function that it decorates
	NewClient               // makes a client of App, with Path as its base
	Send                    // sends a request to Path
	Reverse                 // gives the URL of the route called Name
	Pass                    // gives Children, or else its receiver
	Unscope                 // gives the function Children, which then adds to the parent of any group that it is given
	Keep                    // keeps the string Path under the name Under, for the class around it or else for all files
	Alias                   // gives each value of Children its key as a name, by which Guards may be given
	Respell                 // has its first argument stand for its second, in the paths of all the language's routes
	Define                  // puts the file's variable of this name in the file's own router; or has it name the Guards of all routes
)

// Computed is the name of a rule for the calls of a member that an expression picks, as in app[method](…).
const Computed = "[]"

// A Rule describes the calls of some names.
//
// An argument is given by its number, by "last" or "receiver", or by its keyword or its key in
// a literal. Choices stand between bars. "1.." means all from the second, and "1..-1" leaves out the last.
// With a dot before it, a name means the arguments of that call in the same chain. Several, between spaces, all count.
type Rule struct {
	Names string // between spaces; one may have its qualifier, as "http.Get"
	Does  Action

	Path, Handler, Methods, Name, Guards, Children, App string
	Unless                                              string // an argument with which the rule does not fit
	Into                                                string // an argument that takes the place of the receiver

	// Nested is a tree of a new router's children: literals with a path, a module and children.
	Nested string

	// Spares lists the routes that do without a new router's prefix: paths, or literals with a path and a method.
	Spares string

	// Method is that of a route or a request if neither its name nor Methods says.
	Method string

	Decorates     bool // it is a decorator, an annotation or an attribute
	Fresh         bool // it adds to a new router, and gives that with its receiver
	Sure          bool // no call of this name is anything else
	GivesReceiver bool // a Group gives its receiver, and not the new router
	Ordered       bool // see Guard
	Replaces      bool // see Mount
	Subtree       bool // see Route
	IsClient      bool // what it calls is itself a client, if that turns out to be one
	Unwraps       bool // a router among its arguments may be inside calls of middleware

	Role Role // of a new router

	Fills   string          // the keywords, between spaces, whose values replace them in a route's path and in its prefixes
	Under   string          // the name of the one router that the new one is mounted in, or is; "a/b" is inside "a"
	Routes  []ResourceRoute // of a Resource
	Tokens  []Token         // in the paths of a Resource's class
	Lacking string          // see Route; between spaces
	Choosy  string          // the calls of its chain that make it so, between spaces; see [Choosy]
	Follows string          // the argument with which a request follows redirects

	// Amend rewrites a call that says things in its own way, before it is read. It may be nil.
	Amend func(call, decorated *syntax.Expr) *syntax.Expr
}

// A ResourceRoute is one of those that a resource has by convention.
type ResourceRoute struct {
	Method, Path, Member, Name string
	From                       string // those of its rule's Lacking classes that do have it
}

// A Token is a word of a path that the settings of a class stand for.
type Token struct {
	Word string
	Text func(class Node) Text
}

// SettingOf returns the string that a class has or inherits under a name, or else a default.
func SettingOf(class Node, name string, fallback Text) Text {
	return Text{{Form: Setting, Node: class, Name: name, Args: []Argument{{Text: fallback}}}}
}

type candidate struct {
	*Rule
	qualifier string
	of        Framework
}

func (c *Conventions) rulesNamed(name string) []candidate {
	c.once.Do(func() {
		c.byName = map[string][]candidate{}
		for _, f := range c.Frameworks {
			for i := range f.Rules {
				for whole := range strings.FieldsSeq(f.Rules[i].Names) {
					qualifier, name := syntax.Split(whole)
					c.byName[name] = append(c.byName[name], candidate{&f.Rules[i], qualifier, f})
				}
			}
		}
	})
	return c.byName[name]
}

// Knows reports whether any rule is for calls of a name.
func (c *Conventions) Knows(name string) bool { return len(c.rulesNamed(name)) > 0 }

// arguments returns those of a call that a rule's description names.
func arguments(call *syntax.Expr, description string) []*syntax.Expr {
	if description == "" {
		return nil
	}
	if first, rest, ok := strings.Cut(description, " "); ok {
		return slices.Concat(arguments(call, first), arguments(call, rest))
	}
	positional := slices.DeleteFunc(slices.Clone(call.Args), func(e *syntax.Expr) bool { return e.Is(syntax.Pair) })
	for choice := range strings.SplitSeq(description, "|") {
		first, last, isRange := strings.Cut(choice, "..")
		start, err := strconv.Atoi(first)
		var found []*syntax.Expr
		switch {
		case choice == "", choice[0] == '.':
		case choice == "receiver" && call.Of.Is(syntax.Select):
			found = []*syntax.Expr{call.Of.Of}
		case choice == "last":
			found = positional[max(len(positional)-1, 0):]
		case err != nil:
			found = keyed(call.Args, choice)
		case isRange:
			end, _ := strconv.Atoi(last)
			found = positional[min(start, len(positional)):max(len(positional)+end, min(start, len(positional)))]
		case start < len(positional):
			found = positional[start : start+1]
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func argument(call *syntax.Expr, description string) *syntax.Expr {
	if found := arguments(call, description); len(found) > 0 {
		return found[0]
	}
	return nil
}

// keyed returns the value of a keyword argument, or of a key in a literal among the arguments.
func keyed(args []*syntax.Expr, key string) []*syntax.Expr {
	for _, arg := range args {
		if arg.Is(syntax.Pair) && arg.Text == key {
			return arg.Args
		}
		if arg.Is(syntax.List) {
			for _, pair := range arg.Args {
				if pair.Is(syntax.Pair) && pair.Text == key {
					return pair.Args
				}
				if pair.Is(syntax.Function) && pair.Text == key {
					return []*syntax.Expr{pair}
				}
			}
		}
	}
	return nil
}

// Option returns the value of a key in a literal, of a call's keyword, or of a key in a literal that a call is given.
// It may be nil.
func Option(call *syntax.Expr, key string) *syntax.Expr {
	args := call.Parts()
	if call.Is(syntax.List) {
		args = []*syntax.Expr{call}
	}
	if found := keyed(args, key); len(found) > 0 {
		return found[0]
	}
	return nil
}

// With returns a copy of a call that has other arguments.
func With(call *syntax.Expr, args ...*syntax.Expr) *syntax.Expr {
	amended := *call
	amended.Args = args
	return &amended
}

// Elements returns the items of the lists among some expressions, and the others as they are.
func Elements(list ...*syntax.Expr) (items []*syntax.Expr) {
	for _, e := range list {
		if e.Is(syntax.List) && !e.Arg(0).Is(syntax.Pair) {
			items = append(items, Elements(e.Args...)...)
		} else if e != nil {
			items = append(items, e)
		}
	}
	return items
}

// Verbs are the methods of HTTP.
var Verbs = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// verbIn returns the method that a name spells, as "getForEntity" and "MethodPost" do, or "".
func verbIn(name string) string {
	upper := strings.ToUpper(name)
	for _, verb := range Verbs {
		if strings.HasPrefix(upper, verb) || strings.HasSuffix(upper, verb) {
			return verb
		}
	}
	return ""
}
