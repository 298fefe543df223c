package syntax

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A language's query uses these captures, and any others for its own Go code.
//
//	@comment, @string   literals; a @hole is code inside a string
//	@text               a leaf that holds many words
//	@misread            a sign that the grammar went wrong, though it found no error
//	@import             a statement of imports
//
//	@function, @type, @interface, @value, @namespace
//	                    a declaration, in one pattern with its @name and its @body
//	@counted            a member of an enum whose value is one more than that of the one before
//
//	@identifier         a name; a @member follows a dot, and a @key names a field or an argument
//	@call, @call.exact, @decorate, @construct, @extends, @write
//	                    an expression that is used so
//	@head               a child that is used as its parent is: the f of a.f, or each name of a pattern
//
// See scope.go for scopes and locals, spell.go for what is only layout, and context.go for
// the lines that govern others.

// A Grammar is a tree-sitter grammar, with what ripple asks of its trees.
type Grammar struct {
	Load  func() unsafe.Pointer // the Language function of its Go module
	Query string
	Types string // the query for a [Sketcher]

	Same    map[string]string // kinds of node that are only another spelling of a kind
	Loading Loading

	// Mend rewrites valid code that the grammar trips on, byte for byte. It may be nil.
	Mend func(text string) string

	// Respell returns the plain spelling of a piece of a string, given all of the literal. It may be nil.
	Respell func(piece, literal string) string

	once, typesOnce sync.Once
	query, types    *tree.Query
}

// Compiled returns the grammar's query.
func (g *Grammar) Compiled() *tree.Query {
	g.once.Do(func() { g.query = tree.NewQuery(g.Load(), g.Query) })
	return g.query
}

func (g *Grammar) compiledTypes() *tree.Query {
	g.typesOnce.Do(func() { g.types = tree.NewQuery(g.Load(), g.Types) })
	return g.types
}

// A Reader makes a document of a tree. Its language first declares what
// [Reader.Declarations] yields, and then adds a mention for what [Reader.Names] does.
type Reader struct {
	*Document
	Tree *tree.Tree

	shown  string        // the text as the grammar saw it
	hidden []Span        // the statements that were kept from it
	unread []lexer.Token // the names that it did not see

	parsed    []lexer.Token            // those that the grammar saw
	matches   map[tree.Node]tree.Match // of the declarations
	counts    map[tree.Node]uint64
	declared  map[int]bool
	declaring map[int]int
	names     []tree.Node
	locals    map[tree.Node]*variable
	grammar   *Grammar
	visible   map[string]bool
	dialect   *Dialect
}

var declarationKinds = map[string]index.Kind{
	"function": index.KindFunction, "type": index.KindType, "interface": index.KindInterface,
	"value": index.KindValue, "namespace": index.KindValue,
}

// Parse starts the reading of a file.
func (g *Grammar) Parse(s Source) *Reader {
	text := s.Text.Content
	r := g.parse(text, text)
	if g.Mend != nil && len(faults(r.Tree)) > 0 {
		if mended := g.Mend(text); mended != text {
			r = g.parse(text, mended)
		}
	}
	if r.losesDeclarations() {
		r = r.recovered(s)
	}
	r.start(s, r.code(s))
	r.parsed = r.Tokens
	for _, t := range r.Tokens {
		if t.Kind == lexer.Name && r.shown[t.Start] == ' ' {
			r.unread = append(r.unread, t)
		}
	}
	return r
}

// ParseOnly is like [Grammar.Parse], for a language with a preprocessor. Of all the file's
// tokens, the grammar sees only some.
func (g *Grammar) ParseOnly(s Source, all, some []lexer.Token) *Reader {
	text := s.Text.Content
	shown := []byte(s.Text.Content)
	var hidden []Word
	next := 0
	for _, t := range all {
		if next < len(some) && some[next] == t {
			next++
			continue
		}
		copy(shown[t.Start:t.End], strings.Repeat(" ", t.End-t.Start))
		if t.Kind != lexer.Comment && !t.Is(text, '\\') {
			hidden = append(hidden, NewWord(t.Text(text), t.Start, 0))
		}
	}
	r := g.parse(text, string(shown))
	code := Code{Tokens: all, Words: g.spell(r.Tree, string(shown)).Words}
	code.Insert(hidden)
	r.start(s, code)
	r.parsed = some
	return r
}

// start gives the reader its document.
func (r *Reader) start(s Source, code Code) {
	r.Document = NewDocument(s, code)
	r.Loading = r.grammar.Loading
	blocks := []tree.Node{r.Tree.Root()}
	for n := range r.Tree.Captured("type") {
		blocks = append(blocks, n.Field("body"))
	}
	for _, block := range blocks {
		for statement := range block.Children() {
			r.Statements = append(r.Statements, statement.Span())
		}
	}
	r.findGovernors()
}

func (g *Grammar) parse(text, shown string) *Reader {
	r := &Reader{grammar: g, shown: shown, matches: map[tree.Node]tree.Match{}, counts: map[tree.Node]uint64{}}
	r.Tree = g.Compiled().Parse(text, shown, func(m tree.Match) {
		for _, capture := range m {
			if declarationKinds[capture.Name] != 0 && r.matches[capture.Node] == nil {
				r.matches[capture.Node] = slices.Clone(m)
			}
		}
	})
	return r
}

// A Found is a declaration that the query found.
type Found struct {
	Declaration
	Node, NameNode, Body tree.Node
	Outer                *Found // the one around it; a blank one at the top

	// Scope is the qualifier of the declarations inside it. If left empty, it is its full name.
	Scope string
}

// Declarations yields the declarations outside functions, in source order. Each is named
// and made a member after the one around it, as the caller has left that.
func (r *Reader) Declarations() iter.Seq[*Found] {
	return func(yield func(*Found) bool) {
		outer := &Found{Node: r.Tree.Root()}
		more := true
		r.Tree.Root().Walk(func(n tree.Node) bool {
			if match := r.matches[n]; match != nil && more {
				for !outer.Node.Holds(n) {
					outer = outer.Outer
				}
				outer = r.newFound(n, match, outer)
				more = yield(outer)
			}
			return more && !n.IsLeaf() && !n.Has("scope.function")
		})
	}
}

func (r *Reader) newFound(n tree.Node, match tree.Match, outer *Found) *Found {
	f := &Found{Node: n, Outer: outer}
	f.Span = r.SpanOf(n)
	f.Qualifier = cmp.Or(outer.Scope, outer.FullName())
	f.Qualifier = strings.TrimSuffix(f.Qualifier, ".") // the one around it has no name
	for _, capture := range match {
		if capture.Node == n {
			f.Kind = cmp.Or(f.Kind, declarationKinds[capture.Name])
		}
	}
	if outer.Kind.IsType() {
		f.MakeMember()
	}
	if n.Has("counted") {
		f.Count = r.count(n)
	}
	f.SetName(match.Node("name"))
	r.SetBody(f, match.Node("body"))
	return f
}

// count returns a hash of the last value that is written out before a member, and of how far back that is.
func (r *Reader) count(member tree.Node) uint64 {
	before := member.Previous()
	for before.Exists() && r.matches[before] == nil {
		before = before.Previous()
	}
	last, isCounted := r.counts[before]
	if !isCounted {
		last = r.Hash(0, before.Span())
	}
	r.counts[member] = last + 1
	return last + 1
}

// SetName names a declaration after a node.
func (f *Found) SetName(n tree.Node) {
	f.Name = n.Text()
	f.NameAt = n.Start()
	f.NameNode = n
}

// SetBody ends a declaration's heading with the brace that opens its body, or else with the
// token before that. Without a body, it is all heading.
func (r *Reader) SetBody(f *Found, body tree.Node) {
	f.Body = body
	switch {
	case !body.Exists():
		f.BodyAt = f.End
	case strings.HasPrefix(body.Text(), "{"):
		f.BodyAt = body.Start() + 1
	default:
		f.BodyAt = r.trimmed(Span{Start: f.Start, End: body.Start()}, false).End
	}
}

// SpanOf returns a node's span, less the comments that end it. A docstring stays.
func (r *Reader) SpanOf(n tree.Node) Span { return r.trimmed(n.Span(), true) }

func (r *Reader) trimmed(span Span, docstrings bool) Span {
	for _, t := range slices.Backward(r.TokensIn(span)) {
		if t.Kind != lexer.Comment || docstrings && r.Tree.At(t.Start).Within("string").Exists() {
			return Span{Start: span.Start, End: min(t.End, span.End)}
		}
	}
	return span
}

// Names ends the outline, and yields the identifiers, the strings and whatever is captured
// as @mention, in source order. It mentions by itself the names that the grammar did not see.
func (r *Reader) Names() iter.Seq[tree.Node] {
	r.EndOutline()
	r.declared = r.DeclaredNames()
	r.visible = map[string]bool{}
	for name := range r.symbols {
		r.visible[name] = true
	}
	for _, binding := range r.Bindings {
		r.visible[binding.Name] = true
	}
	r.names = r.findNames()
	return func(yield func(tree.Node) bool) {
		for _, n := range r.names {
			r.mentionUnread(n.Start())
			if !yield(n) {
				return
			}
		}
		r.mentionUnread(len(r.shown))
	}
}

func (r *Reader) mentionUnread(before int) {
	for ; len(r.unread) > 0 && r.unread[0].Start < before; r.unread = r.unread[1:] {
		r.AddLexed(r.unread[0])
	}
}

// Declares reports whether a node is the name in a symbol's declaration.
func (r *Reader) Declares(n tree.Node) bool { return r.DeclaresAt(n.Start()) }

// DeclaresAt is like [Reader.Declares], for an offset.
func (r *Reader) DeclaresAt(offset int) bool { return r.declared[offset] }

// Sees reports whether the file declares or imports a name.
func (r *Reader) Sees(name string) bool { return r.visible[name] }

// IsLocal reports whether an identifier means a local.
func (r *Reader) IsLocal(n tree.Node) bool { return r.locals[n] != nil }

// Local returns the name that declares the local which an identifier means, if it means one.
func (r *Reader) Local(n tree.Node) tree.Node {
	if v := r.locals[n]; v != nil {
		return v.name
	}
	return tree.Node{}
}

// Mention adds the mention that an identifier makes, as the captures describe it.
func (r *Reader) Mention(n tree.Node) *Mention {
	place := Bare
	if before := n.Previous(); n.Has("member") || n.Parent().Is(tree.Error) && before.Says(".", "?.", "->") {
		place = Member
	} else if n.Has("key") {
		place = Key
	}
	m := r.Add(n.Text(), n.Start(), place, UseOf(n))
	m.Passive = Whole(n).Has("passive")
	switch place {
	case Bare:
		m.Local = r.IsLocal(n)
		m.Bound = Whole(n).Has("local") || Whole(n).Has("local.function")
		m.Scoped = !m.Local && r.Sees(m.Name)
		m.Plain = !m.Local && !n.Parent().Is(tree.Error)
	case Member:
		receiver := n.Parent().Child(0)
		m.OnName = r.Last() > 0 && receiver.IsLeaf() && r.Mentions[r.Last()-1].Offset == receiver.Start()
	}
	return m
}

var uses = []struct {
	capture string
	kind    index.UseKind
}{
	{"call.exact", index.ExactCall}, {"call", index.Call}, {"decorate", index.Call | index.Decorate},
	{"construct", index.Construct}, {"extends", index.Extend}, {"write", index.Write},
}

// UseOf returns how an expression is used.
func UseOf(n tree.Node) index.UseKind {
	if n.Parent().Is(tree.Error) && strings.HasPrefix(n.Next().Text(), "(") {
		return index.Call
	}
	for ; ; n = n.Parent() {
		for _, use := range uses {
			if n.Has(use.capture) {
				return use.kind
			}
		}
		if !n.Has("head") {
			return index.Read
		}
	}
}

// Whole returns the largest expression that a node is the head of, which may be itself.
func Whole(n tree.Node) tree.Node {
	for n.Has("head") {
		n = n.Parent()
	}
	return n
}

// Heads returns the identifiers that an expression or a pattern has as its heads.
func Heads(whole tree.Node) (names []tree.Node) {
	whole.Walk(func(n tree.Node) bool {
		isHead := n == whole || n.Has("head")
		if isHead && n.Has("identifier") {
			names = append(names, n)
		}
		return isHead
	})
	return names
}

// Head returns the first of [Heads]: the c of a.b.c.
func Head(whole tree.Node) tree.Node {
	if names := Heads(whole); len(names) > 0 {
		return names[0]
	}
	return tree.Node{}
}
