package syntax

// This file gives each local and each symbol of a sketch its type, or else its values.

import (
	"cmp"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/tree"
)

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
