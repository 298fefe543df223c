package csharp

// This file holds what resolves names where there is no server.

import (
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

type sketcher struct{ *syntax.Sketcher }

func (r reader) sketch() {
	s := sketcher{r.StartSketch()}
	s.SeesMembers = true
	s.HasOverloads = true
	s.Top.IsShared = true
	s.Special = s.special
	for name := range r.Tree.Captured("space") {
		s.encloseNamespace(name)
	}
	for using := range r.Tree.Captured("import") {
		s.addUsing(using)
	}
	for method := range r.Tree.Captured("function") {
		symbol, receiver := s.DeclaredBy(method.Field("name")), receiverOf(method)
		if symbol != nil && receiver.Exists() {
			symbol.Extends = s.Type(receiver)
			symbol.Arities = nil
		}
	}
	for _, m := range r.Mentions {
		switch n := r.Tree.At(m.Offset); {
		case n.Is("new"):
			s.Terms[m.Offset] = s.Type(typeOfNew(n.Parent()))
		case m.Place == syntax.Key:
			s.Terms[m.Offset] = s.holderOfKey(n).Dot(m.Name)
		case n.Parent().Is("attribute"):
			s.Terms[m.Offset] = s.attribute(n)
		}
	}
	s.Finish()
}

// special returns the term for a built-in type, which has a name so that it can be extended.
func (s sketcher) special(n tree.Node) *sketch.Term {
	switch {
	case n.Is("predefined_type"):
		return &sketch.Term{Op: sketch.Space, Name: n.Text()}
	case n.Is("identifier") && n.Says("dynamic"):
		return syntax.Unknown(n.Text())
	}
	return nil
}

// encloseNamespace gives a scope to a namespace, and to each that its name goes through.
func (s sketcher) encloseNamespace(name tree.Node) {
	span := name.Parent().Span()
	if name.Parent().Is("file_scoped_namespace_declaration") {
		span.End = len(s.Text.Content)
	}
	for part := range strings.SplitSeq(name.Text(), ".") {
		s.Enclose(span, &sketch.Scope{Space: syntax.Join(s.ScopeAt(span.Start).Space, part), IsShared: true})
	}
}

func (s sketcher) addUsing(using tree.Node) {
	scope := s.ScopeAt(using.Start())
	if using.Part("global").Exists() {
		scope = &s.Everywhere
	}
	switch alias, name := using.Field("name"), using.Child(0); {
	case alias.Exists():
		s.Terms[alias.Start()] = s.Type(using.Child(1))
		scope.Import(alias.Text(), s.Terms[alias.Start()])
	case using.Part("static").Exists():
		scope.Stars = append(scope.Stars, s.Spelled(sketch.Root(), name))
	default: // the name may go on from any namespace around it
		for outer := scope; outer != nil; outer = outer.Outer {
			space := syntax.Join(outer.Space, strings.TrimPrefix(name.Text(), "global::"))
			scope.Stars = append(scope.Stars, &sketch.Term{Op: sketch.Space, Name: space})
		}
	}
}

// holderOfKey returns what has the member that a key names, or nil.
func (s sketcher) holderOfKey(key tree.Node) *sketch.Term {
	switch holder := key.Parent().Parent(); {
	case holder.Is("with_expression"):
		return s.Term(holder)
	case holder.Is("attribute_argument"):
		return s.attribute(holder.Within("attribute").Field("name"))
	case !holder.Parent().Is("invocation_expression"):
		return s.Type(typeOfNew(holder.Parent()))
	}
	return nil
}

// attribute returns the term for an attribute's name, which may leave out the end of its class's.
func (s sketcher) attribute(name tree.Node) *sketch.Term {
	whole := s.Free(name.Text()+"Attribute", name.Start())
	whole.IsType = true
	return &sketch.Term{Op: sketch.First, Args: []*sketch.Term{whole, s.Type(name)}}
}
