package php

// This file holds what resolves names where there is no server.

import (
	"slices"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

type sketcher struct {
	*syntax.Sketcher
	file *reader
}

func (r *reader) sketch() {
	s := sketcher{r.StartSketch(), r}
	s.Top.IsShared = true
	s.IsDynamic = true
	s.Special = s.special
	for _, space := range r.spaces[1:] {
		s.Enclose(syntax.Span{
			Start: space.start,
			End:   len(r.Text.Content),
		}, &sketch.Scope{Outer: s.Top, Space: space.name, IsShared: true})
	}
	for _, m := range r.Mentions {
		switch n := r.Tree.At(m.Offset); {
		case m.Place == syntax.Module:
			s.Terms[m.Offset] = &sketch.Term{Op: sketch.Module, Name: m.Name}
		case m.Kind == index.Import:
			s.Terms[m.Offset] = qualified(importedBy(syntax.Whole(n).Parent()))
		case m.Place == syntax.Key && m.Fallback.Silence != syntax.Harmless:
			s.Terms[m.Offset] = s.Term(n.Parent().Parent().Parent()).Dot(m.Name)
		case r.named[n.Parent()].Exists():
			s.Terms[m.Offset] = s.Term(r.named[n.Parent()]).Dot(m.Name)
		}
	}
	s.Finish()
	s.addDocumented()
	s.putTraitsFirst()
	s.addRelations()
}

// qualified returns the term for a full name.
func qualified(full string) *sketch.Term {
	space, name := syntax.Split(full)
	return (&sketch.Term{Op: sketch.Space, Name: space}).Dot(name)
}

// special returns the term for the name of a class, a function or a constant.
func (s sketcher) special(n tree.Node) *sketch.Term {
	if n.Is("name") && n.Parent().Is("qualified_name") {
		return s.Term(n.Parent())
	}
	if n.Is("function_call_expression") && n.Child(0).Says("app", "resolve") { // Laravel's container
		if class := classIn(n.Field("arguments").Child(0).Child(0)); class.Exists() {
			return &sketch.Term{Op: sketch.Instance, Of: s.Term(class)}
		}
	}
	if !n.Is("name", "qualified_name") || n.Has("member") || n.Has("key") {
		return nil
	}
	t := s.named(n.Text(), n)
	_, isDefault := s.file.fullName(n.Text(), n.Start())
	if isDefault && !namesClass(n) { // a function or a constant may also be global
		return &sketch.Term{Op: sketch.First, Args: []*sketch.Term{t, qualified(n.Text())}}
	}
	return t
}

// named returns the term for a name that is written at a node.
func (s sketcher) named(written string, at tree.Node) *sketch.Term {
	if slices.Contains([]string{"self", "static", "$this"}, written) {
		if own := s.Own(sketch.OwnType, at); own != nil {
			return own
		}
		return syntax.Unknown(written)
	}
	full, _ := s.file.fullName(written, at.Start())
	return qualified(full)
}

func namesClass(n tree.Node) bool {
	return n.Role() == "scope" || n.Previous().Is("instanceof") || n.Parent().Is(
		"named_type", "object_creation_expression", "class_constant_access_expression", "base_clause", "class_interface_clause", "use_declaration", "attribute")
}

// putTraitsFirst orders each class's bases, as a trait's members hide those that it inherits.
func (s sketcher) putTraitsFirst() {
	for _, m := range slices.Backward(s.Mentions) {
		if m.Kind != index.Extend || !syntax.Whole(s.Tree.At(m.Offset)).Parent().Is("use_declaration") {
			continue
		}
		if class, trait := s.Symbols[s.Owner(m.Offset).Name], s.Terms[m.Offset]; class != nil && trait != nil {
			class.Bases = slices.Insert(slices.DeleteFunc(class.Bases, func(t *sketch.Term) bool {
				return t == trait
			}), 0, trait)
		}
	}
}
