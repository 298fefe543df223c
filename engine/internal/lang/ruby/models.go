package ruby

// This file gives a sketch the types of Active Record's associations and scopes.

import (
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

func (s sketcher) addAssociations() {
	for _, symbol := range s.Document.File.Symbols[1:] {
		call := s.Tree.At(symbol.Decls[0].Name).Parent().Parent()
		class, name := syntax.Split(symbol.Name)
		own := s.Symbols[symbol.Name]
		relation, isRelation := activeRecord.RelationOf(call.Field("method").Text())
		switch {
		case !call.Is("call"):
		case call.Field("method").Says("scope"):
			own.Result = &sketch.Term{Op: sketch.Rows, Of: &sketch.Term{Op: sketch.OwnType, Scope: s.Top, In: class}}
		case isRelation && !optionOf(call, "polymorphic").Exists() && !optionOf(call, "source").Exists():
			own.IsRelation = true
			own.Type = relation.Of(s.associated(call, name, relation))
		}
	}
}

// associated returns the term for the model that an association names, or is named for.
func (s sketcher) associated(call tree.Node, name string, relation sketch.Relation) *sketch.Term {
	if class := optionOf(call, "class_name"); class.Exists() {
		spelled, _ := s.Unquote(class.Span())
		return &sketch.Term{Op: sketch.Model, Name: spelled[strings.LastIndexByte(spelled, ':')+1:]}
	}
	if relation.ToMany {
		name = words.Singular(name)
	}
	return &sketch.Term{Op: sketch.Model, Name: words.Pascal(name)}
}

// optionOf returns the value of a call's keyword.
func optionOf(call tree.Node, key string) tree.Node {
	for pair := range call.Field("arguments").Children() {
		if pair.Is("pair") && strings.TrimPrefix(pair.Field("key").Text(), ":") == key {
			return pair.Field("value")
		}
	}
	return tree.Node{}
}
