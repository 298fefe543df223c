package python

// This file gives a sketch the types of Django's relations.

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A relation is a field that leads to another model.
type relation struct {
	sketch.Relation
	symbol string
	target tree.Node
	back   string // the name under which that leads back
}

// relations returns those that the file's classes declare.
func (r *reader) relations() (all []relation) {
	for _, symbol := range r.File.Symbols {
		if symbol.Kind != index.KindField {
			continue
		}
		call := r.Tree.At(symbol.Decls[0].Name).Parent().Field("right")
		kind, ok := querySets.RelationOf(calleeOf(call).Text())
		if !ok || !call.Is("call") {
			continue
		}
		class, _ := syntax.Split(symbol.Name)
		back := strings.ToLower(index.Ref{Name: class}.Member())
		if kind.FromMany {
			back += querySets.Reverse
		}
		if named := keywordOf(call, "related_name"); named.Is("string") {
			back, _ = r.Unquote(named.Span())
		}
		all = append(all, relation{kind, symbol.Name, cmp.Or(keywordOf(call, "to"), call.Field("arguments").Child(0)), back})
	}
	return all
}

func keywordOf(call tree.Node, name string) tree.Node {
	for argument := range call.Field("arguments").Children() {
		if argument.Is("keyword_argument") && argument.Field("name").Says(name) {
			return argument.Field("value")
		}
	}
	return tree.Node{}
}

// bindRelations notes the members that the file gives other models.
func (r *reader) bindRelations() {
	for _, relation := range r.relations() {
		r.Bind(syntax.Backward+relation.back, relation.symbol, relation.target.Text())
	}
}

// sketchRelations gives each relation its type.
func (r *reader) sketchRelations(s *syntax.Sketcher) {
	for _, relation := range r.relations() {
		class, _ := syntax.Split(relation.symbol)
		own := &sketch.Term{Op: sketch.OwnType, Scope: s.Top, In: class}
		target := s.Term(relation.target)
		if relation.target.Is("string") {
			name, _ := r.Unquote(relation.target.Span())
			_, name = syntax.Split(name)
			target = &sketch.Term{Op: sketch.Model, Name: name}
			if name == "self" {
				target = own
			}
		}
		field := s.Symbols[relation.symbol]
		field.Type = relation.Of(target)
		field.Back = sketch.Relation{ToMany: relation.FromMany}.Of(own)
		field.Back.Name = relation.back
	}
}

// foundBy returns the term for a call that finds one row of its first argument, or lists those rows. It may be nil.
func foundBy(s *syntax.Sketcher, n tree.Node) *sketch.Term {
	if !n.Is("call") {
		return nil
	}
	first := n.Field("arguments").Child(0)
	switch {
	case sketch.Lists(querySets.Finders, calleeOf(n).Text()):
		return &sketch.Term{Op: sketch.Row, Of: s.Term(first)}
	case calleeOf(n).Says("get_list_or_404"):
		return &sketch.Term{Op: sketch.Rows, Of: s.Term(first)}
	case n.Field("function").Says("list", "sorted", "reversed") && first.Is("call", "identifier", "subscript"):
		return &sketch.Term{Op: sketch.Listed, Of: s.Term(first)}
	}
	return nil
}
