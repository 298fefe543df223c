package syntax

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// This file makes a file's sketch, by a language's second query. The first pattern that
// captures a node in one of these ways says what it is:
//
//	@select           the member @name of @of
//	@call             a call of @of, or of its member @name, or of a bare @name, with @args
//	@instance         a value of the type @type
//	@same             the same as @of
//	@element          an element of @of
//	@unwrap           what @of holds or promises, or else itself
//	@array, @generic  a collection of the type @of; the type @of with @args
//	@either           @of or @or
//	@self, @self.type, @super
//	@root             the namespace that holds all others
//	@plain, @null, @unknown
//	@quoted           a type that is written as a string
//
// A @bind is a name that is given a @type, a @value, @each element of one, or a @result, or
// that is the @receiver or its @receiver.type. A function's @parameters tell its overloads
// apart. Inside an @apart, self is something else, unless that declares a symbol. A @hidden
// name, such as a type parameter, may mean what is no symbol anywhere in the file. A value that is
// spelled as a @narrowed one may have the members of a narrower type than its own.

// A Sketcher makes a document's sketch. Its language adds the imports.
type Sketcher struct {
	*Reader
	*sketch.File

	// SeesMembers is set if a bare name may be a member of a type around it.
	SeesMembers bool

	// IsDynamic is set if any value may have more members than its type.
	IsDynamic bool

	// Special returns the term for a node that no pattern can describe, or nil. It may be nil.
	Special func(n tree.Node) *sketch.Term

	forms    map[tree.Node]form
	binds    map[tree.Node]tree.Match
	apart    map[tree.Node]bool
	hidden   map[string]bool
	narrowed map[string]bool
	terms    map[tree.Node]*sketch.Term
	mentions map[int]*Mention // by offset
	regions  []region
	values   map[*variable]*sketch.Term
}

// A form is the match that says what a node is.
type form struct {
	capture string
	tree.Match
}

type region struct {
	Span
	*sketch.Scope
}

var formCaptures = strings.Fields("select call instance same element unwrap array generic either self self.type super root plain null unknown quoted")

// StartSketch returns the file's sketcher, once it has its mentions.
func (r *Reader) StartSketch() *Sketcher {
	s := &Sketcher{
		Reader: r,
		File: &sketch.File{
			Top:     new(sketch.Scope),
			Inner:   map[string]*sketch.Scope{},
			Symbols: map[string]*sketch.Symbol{},
		},
		forms:    map[tree.Node]form{},
		binds:    map[tree.Node]tree.Match{},
		apart:    map[tree.Node]bool{},
		hidden:   map[string]bool{},
		narrowed: map[string]bool{},
		terms:    map[tree.Node]*sketch.Term{},
		mentions: make(map[int]*Mention, len(r.Mentions)),
		values:   map[*variable]*sketch.Term{},
	}
	r.Sketch = s.File
	r.Terms = make(map[int]*sketch.Term, len(r.Mentions))
	for i := range slices.Backward(r.Mentions) {
		s.mentions[r.Mentions[i].Offset] = &r.Mentions[i]
	}
	for _, symbol := range r.File.Symbols[1:] {
		s.Symbols[symbol.Name] = new(sketch.Symbol)
	}
	r.grammar.compiledTypes().Match(r.Tree, s.note)
	return s
}

func (s *Sketcher) note(m tree.Match) {
	for _, capture := range m {
		switch n := capture.Node; {
		case capture.Name == "apart":
			s.apart[n] = true
		case capture.Name == "hidden":
			s.hidden[n.Text()] = true
		case capture.Name == "narrowed":
			s.narrowed[n.Text()] = true
		case capture.Name == "parameters":
			if symbol := s.DeclaredBy(m.Node("name")); symbol != nil {
				symbol.Arities = append(symbol.Arities, arityOf(n))
			}
		case capture.Name == "bind" && s.binds[n] == nil:
			s.binds[n] = slices.Clone(m)
		case s.forms[n].Match == nil && slices.Contains(formCaptures, capture.Name):
			s.forms[n] = form{capture.Name, slices.Clone(m)}
			if name := m.Node("name"); name.Exists() && (name == n || s.forms[name].Match == nil) {
				s.forms[name] = form{"name", s.forms[n].Match}
			}
		}
	}
}

func arityOf(parameters tree.Node) (a sketch.Arity) {
	text := parameters.Text()
	for range parameters.Children() {
		a.Most++
	}
	if !strings.Contains(text, "=") {
		a.Least = a.Most
	}
	if strings.Contains(text, "...") || strings.Contains(text, "params ") || strings.Contains(text, "vararg ") {
		return sketch.Arity{Most: math.MaxInt}
	}
	return a
}

// DeclaredBy returns the sketch of the symbol that a name declares, or nil.
func (s *Sketcher) DeclaredBy(name tree.Node) *sketch.Symbol {
	if i, ok := s.declarers()[name.Start()]; ok && name.Exists() {
		return s.Symbols[s.Document.File.Symbols[i].Name]
	}
	return nil
}

// declarers returns the index of the symbol that each declared name is of, by its offset.
func (r *Reader) declarers() map[int]int {
	if r.declaring == nil {
		r.declaring = map[int]int{}
		for i, symbol := range r.File.Symbols[1:] {
			for _, decl := range symbol.Decls {
				r.declaring[decl.Name] = i + 1
			}
		}
	}
	return r.declaring
}

// Enclose gives a span a scope of its own. Outer ones must come first.
func (s *Sketcher) Enclose(span Span, scope *sketch.Scope) {
	scope.Outer = cmp.Or(scope.Outer, s.ScopeAt(span.Start))
	s.regions = append(s.regions, region{span, scope})
	if scope.Prefix != "" {
		s.Inner[scope.Prefix] = scope
	}
}

// ScopeAt returns the innermost scope around an offset.
func (s *Sketcher) ScopeAt(offset int) *sketch.Scope {
	for _, r := range slices.Backward(s.regions) {
		if r.Holds(offset) {
			return r.Scope
		}
	}
	return s.Top
}

// Finish gives terms to the symbols, and to the mentions that the language has given none.
func (s *Sketcher) Finish() {
	s.bindVariables()
	s.bindSymbols()
	for i := range s.Mentions {
		m := &s.Mentions[i]
		if _, has := s.Terms[m.Offset]; !has && m.Place != Quoted {
			s.Terms[m.Offset] = s.termOfMention(m)
		}
		class, t := s.Symbols[s.Document.File.Symbols[m.From].Name], s.Terms[m.Offset]
		if m.Kind == index.Extend && class != nil && t != nil {
			class.Bases = append(class.Bases, t)
			t.IsBase = true
			t.IsType = true
		}
	}
}

func (s *Sketcher) termOfMention(m *Mention) *sketch.Term {
	n := s.Tree.At(m.Offset)
	for outer := n.Parent(); outer.Start() == m.Offset && !n.IsNamed() && outer.End() == n.End(); outer = n.Parent() {
		n = outer
	}
	switch _, hasForm := s.forms[n]; {
	case n.Start() == m.Offset && (hasForm || n.Has("identifier")):
		return s.Term(n)
	case m.Place == Bare && !m.Local && !strings.HasSuffix(s.Text.Content[:m.Offset], "."):
		return s.Free(m.Name, m.Offset)
	}
	return nil
}

// bindVariables gives each local its declared type, or else all that it is ever set to.
func (s *Sketcher) bindVariables() {
	typed := map[*variable]bool{}
	for _, n := range s.names {
		v := s.locals[n]
		whole := Whole(n)
		isDeclared := whole.Has("local") || whole.Has("local.function") || whole.Has("local.ordered") ||
			n.Has("local") || n.Has("local.first")
		isSet := isDeclared || s.binds[n] != nil || whole.Has("write")
		if v == nil || !isSet || n.Has("member") || typed[v] {
			continue
		}
		either := s.valueOf(v).Of
		typed[v] = s.binds[n].Node("type").Exists()
		if typed[v] {
			either.Args = nil
		}
		either.Args = append(either.Args, s.bound(s.binds[n]))
	}
}

func (s *Sketcher) valueOf(v *variable) *sketch.Term {
	if s.values[v] == nil {
		s.values[v] = &sketch.Term{Op: sketch.Variable, Of: &sketch.Term{Op: sketch.Either}}
	}
	return s.values[v]
}

// bound returns what a name is bound to.
func (s *Sketcher) bound(m tree.Match) *sketch.Term {
	for _, capture := range m {
		switch n := capture.Node; capture.Name {
		case "type", "result":
			return &sketch.Term{Op: sketch.Instance, Of: s.Type(n)}
		case "value", "result.value":
			return s.Term(n)
		case "each":
			return &sketch.Term{Op: sketch.Element, Of: s.Term(n)}
		case "receiver":
			return s.Own(sketch.Self, n)
		case "receiver.type":
			return s.Own(sketch.OwnType, n)
		}
	}
	return nil
}

// bindSymbols gives each symbol the types that its declarations write down, or else the
// values that they give it.
func (s *Sketcher) bindSymbols() {
	for _, symbol := range s.Document.File.Symbols[1:] {
		s.Symbols[symbol.Name].Scope = s.ScopeAt(symbol.Decls[0].Name)
	}
	typed := map[**sketch.Term]bool{}
	for _, n := range s.names {
		m := s.binds[n]
		if m == nil {
			continue
		}
		symbol := cmp.Or(s.DeclaredBy(n), s.assignedField(n))
		if symbol == nil {
			continue
		}
		slot := &symbol.Type
		isTyped := m.Node("type").Exists()
		if m.Node("result").Exists() || m.Node("result.value").Exists() {
			slot = &symbol.Result
		}
		switch {
		case *slot == nil || isTyped && !typed[slot]:
			typed[slot] = isTyped
			*slot = &sketch.Term{Op: sketch.Either, Args: []*sketch.Term{s.bound(m)}}
		case isTyped == typed[slot]:
			(*slot).Args = append((*slot).Args, s.bound(m))
		}
	}
}

// assignedField returns the field that a name is, if it is a member of self whose type
// comes from such assignments.
func (s *Sketcher) assignedField(n tree.Node) *sketch.Symbol {
	class, _ := Split(s.Owner(n.Start()).Name)
	i, ok := s.Symbol(Join(class, n.Text()))
	if ok && s.Details[i].Traits&Inferred != 0 && s.forms[n].Node("of").Says("self", "this") {
		return s.Symbols[Join(class, n.Text())]
	}
	return nil
}

// Free returns the term for a name that is no local.
func (s *Sketcher) Free(name string, offset int) *sketch.Term {
	if s.hidden[name] {
		return Unknown(name)
	}
	t := &sketch.Term{Op: sketch.Free, Name: name, Scope: s.ScopeAt(offset)}
	if s.SeesMembers {
		t.In = s.Owner(offset).Name
		t.IsApart = s.IsApart(s.Tree.At(offset))
	}
	return t
}

// Unknown returns a term for a name of which nothing is known. Unlike nil, it can be given by
// [Sketcher.Special].
func Unknown(name string) *sketch.Term { return &sketch.Term{Op: sketch.Member, Name: name} }

// Spelled returns the term for the names in a node, as members of a start, and gives it to
// their mentions.
func (s *Sketcher) Spelled(start *sketch.Term, dotted tree.Node) *sketch.Term {
	for n := range dotted.All() {
		if n.IsLeaf() && n.IsNamed() && !n.Has("comment") {
			start = start.Dot(n.Text())
			s.Terms[n.Start()] = start
		}
	}
	return start
}

// Own returns a term of self or of its type, or nil if that is not the symbol's around a node.
func (s *Sketcher) Own(op sketch.Op, n tree.Node) *sketch.Term {
	if s.IsApart(n) {
		return nil
	}
	return &sketch.Term{Op: op, Scope: s.ScopeAt(n.Start()), In: s.Owner(n.Start()).Name}
}

// IsApart reports whether self, at a node, is not that of the symbol around it.
func (s *Sketcher) IsApart(n tree.Node) bool {
	for len(s.apart) > 0 && n.Exists() && !s.apart[n] {
		n = n.Parent()
	}
	if !s.apart[n] {
		return false
	}
	owner := s.Owner(n.End() - 1)
	return !owner.Kind.Callable() || s.InBody(n.Start())
}

// Type is like [Sketcher.Term], for a node that can only be a type.
func (s *Sketcher) Type(n tree.Node) *sketch.Term {
	whole := s.Term(n)
	for t := whole; t != nil && t.Op != sketch.Variable; t = t.Of {
		t.IsType = true
	}
	return whole
}

// Term returns the term for an expression or a type.
func (s *Sketcher) Term(n tree.Node) *sketch.Term {
	t, known := s.terms[n]
	if !known && n.Exists() {
		s.terms[n] = nil // so that a circle ends
		t = s.newTerm(n)
		s.terms[n] = t
	}
	return t
}

var ownOps = map[string]sketch.Op{"self": sketch.Self, "self.type": sketch.OwnType, "super": sketch.Super}

func (s *Sketcher) newTerm(n tree.Node) *sketch.Term {
	if s.Special != nil {
		if t := s.Special(n); t != nil {
			return t
		}
	}
	f := s.forms[n]
	of := f.Node("of")
	switch f.capture {
	case "":
		return s.bare(n)
	case "name":
		return s.named(n, f.Match)
	case "select":
		return s.Term(f.Node("name"))
	case "call":
		callee := s.Term(cmp.Or(f.Node("name"), of))
		if args := f.Node("args"); callee != nil && args.Exists() && callee.Op != sketch.Variable {
			callee.Arguments = len(slices.Collect(args.Children())) + 1
		}
		return &sketch.Term{Op: sketch.Call, Of: callee}
	case "instance":
		return &sketch.Term{Op: sketch.Instance, Of: s.Type(f.Node("type"))}
	case "same":
		return s.Term(of)
	case "element":
		return &sketch.Term{Op: sketch.Element, Of: s.Term(of)}
	case "unwrap":
		return &sketch.Term{Op: sketch.Unwrapped, Of: s.Term(of)}
	case "array":
		return &sketch.Term{Op: sketch.Array, Of: s.Type(of)}
	case "generic":
		return s.generic(of, f.Node("args"))
	case "either":
		return &sketch.Term{Op: sketch.Either, Args: []*sketch.Term{s.Term(of), s.Term(f.Node("or"))}}
	case "self", "self.type", "super":
		return s.Own(ownOps[f.capture], n)
	case "root":
		return sketch.Root()
	case "plain":
		return &sketch.Term{Op: sketch.Plain}
	case "null":
		return &sketch.Term{Op: sketch.Null}
	case "quoted":
		return s.quotedType(n)
	}
	return nil
}

func (s *Sketcher) bare(n tree.Node) *sketch.Term {
	m := s.mentions[n.Start()]
	v := s.locals[n]
	switch {
	case !n.Has("identifier") || n.Has("member") || m != nil && m.Place == Key && !m.Scoped:
		return nil
	case v != nil && (m == nil || m.Local || m.Scoped):
		return s.valueOf(v)
	case m != nil && m.Local:
		return nil
	}
	t := s.Free(n.Text(), n.Start())
	t.IsType = n.Has("typename")
	return t
}

// named returns the term for the name in a selection or a call.
func (s *Sketcher) named(name tree.Node, m tree.Match) (t *sketch.Term) {
	if of := m.Node("of"); of.Exists() {
		t = s.Term(of).Dot(name.Text())
		t.Scope = s.ScopeAt(name.Start())
		t.IsOpen = s.IsDynamic || s.narrowed[of.Text()]
	} else {
		t = s.bare(name)
	}
	if args := m.Node("args"); t != nil && args.Exists() && t.Op != sketch.Variable {
		t.Arguments = len(slices.Collect(args.Children())) + 1
	}
	return t
}

func (s *Sketcher) generic(of, args tree.Node) *sketch.Term {
	t := &sketch.Term{Op: sketch.Generic, Of: s.Term(of)}
	for arg := range args.Children() {
		if arg != of && !arg.Is("lifetime") {
			t.Args = append(t.Args, s.Term(arg))
		}
	}
	return t
}

func (s *Sketcher) quotedType(n tree.Node) *sketch.Term {
	text, offset := s.Unquote(n.Span())
	names := strings.Split(strings.TrimSuffix(text, " | None"), ".")
	if slices.ContainsFunc(names, func(name string) bool { return !lexer.IsName(name) }) {
		return nil
	}
	return s.Free(names[0], offset).Dot(names[1:]...)
}
