package syntax

import (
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
// See access.go for calls and members, scope.go for scopes and locals, spell.go for what is
// only layout, and context.go for the lines that govern others.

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
	accesses  map[tree.Node]access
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
	r := &Reader{
		grammar: g, shown: shown,
		matches: map[tree.Node]tree.Match{}, accesses: map[tree.Node]access{}, counts: map[tree.Node]uint64{},
	}
	r.Tree = g.Compiled().Parse(text, shown, func(m tree.Match) {
		r.noteAccess(m)
		for _, capture := range m {
			if declarationKinds[capture.Name] != 0 && r.matches[capture.Node] == nil {
				r.matches[capture.Node] = slices.Clone(m)
			}
		}
	})
	return r
}
