package syntax

// This file makes the terms of a sketch from expressions and types.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/tree"
)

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
		return &sketch.Term{Op: sketch.Call, Of: s.Term(cmp.Or(f.Node("name"), of))}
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
	case !n.Has("identifier") || n.Has("member") || m != nil && m.Place == Key && !m.Scope.InFile:
		return nil
	case v != nil && (m == nil || m.Scope.Local || m.Scope.InFile):
		return s.valueOf(v)
	case m != nil && m.Scope.Local:
		return nil
	}
	t := s.Free(n.Text(), n.Start())
	t.IsType = n.Has("typename")
	return t
}

// named returns the term for the name in a selection or a call.
func (s *Sketcher) named(name tree.Node, m tree.Match) *sketch.Term {
	of := m.Node("of")
	if !of.Exists() {
		return s.bare(name)
	}
	t := s.Term(of).Dot(name.Text())
	t.Scope = s.ScopeAt(name.Start())
	t.IsOpen = s.IsDynamic || s.narrowed[of.Text()]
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
