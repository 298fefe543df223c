package syntax

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// This file makes a file's sketch, by a language's second query. The first pattern that
// captures a node in one of these ways says what it is. It goes before what the first query
// says of calls and members:
//
//	@select           the member @name of @of, where that is no expression of the program
//	@call             likewise, a call of it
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

	// HasOverloads is set if the number of a call's arguments may decide what it runs.
	HasOverloads bool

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

// formOf returns the form of a call or a member, and reports whether it has one. One with a computed name has none.
func formOf(a access) (form, bool) {
	isSpelled := a.name.Has("identifier") && (a.name.Has("member") || a.name.Has("head"))
	if a.name.Exists() && !isSpelled {
		return form{}, false
	}
	parts := tree.Match{{Name: "of", Node: a.of}, {Name: "name", Node: a.name}}
	switch a.kind {
	case selects:
		return form{"select", parts}, true
	case invokes:
		return form{"call", parts}, true
	}
	return form{"instance", tree.Match{{Name: "type", Node: a.of}}}, true
}

type region struct {
	Span
	*sketch.Scope
}

var formCaptures = strings.Fields(`select call instance same element unwrap array generic either
	self self.type super root plain null unknown quoted`)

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
	for n, a := range r.accesses {
		if f, ok := formOf(a); ok {
			s.noteForm(n, f)
		}
	}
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
		case slices.Contains(formCaptures, capture.Name):
			s.noteForm(n, form{capture.Name, slices.Clone(m)})
		}
	}
}

// noteForm says what a node is, and so what its name is, unless that has been said.
func (s *Sketcher) noteForm(n tree.Node, f form) {
	if s.forms[n].Match != nil {
		return
	}
	s.forms[n] = f
	if name := f.Node("name"); name.Exists() && s.forms[name].capture != "name" {
		s.forms[name] = form{"name", f.Match}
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
	if s.HasOverloads {
		s.countArguments()
	}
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

// countArguments tells each name that is called how many arguments it is given.
func (s *Sketcher) countArguments() {
	for _, a := range s.accesses {
		if a.kind != invokes || !a.args.Exists() {
			continue
		}
		if t := s.Term(a.callee()); t != nil && (t.Op == sketch.Free || t.Op == sketch.Member) {
			t.Arguments = sketch.Count{N: len(slices.Collect(a.args.Children())), IsKnown: true}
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
	case m.Place == Bare && !m.Scope.Local && !strings.HasSuffix(s.Text.Content[:m.Offset], "."):
		return s.Free(m.Name, m.Offset)
	}
	return nil
}
