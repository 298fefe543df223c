package php

// This file gives a sketch the types of Eloquent's relations.

import (
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// addRelations finds the methods that return one. Called, such a method gives a query; read, what that finds.
func (s sketcher) addRelations() {
	for _, symbol := range s.Document.File.Symbols[1:] {
		if symbol.Kind != index.KindMethod {
			continue
		}
		statement := s.Tree.At(symbol.Decls[0].Name).Parent().Field("body").Child(0)
		if !statement.Is("return_statement") {
			continue
		}
		call := firstCall(statement.Child(0))
		relation, isRelation := eloquent.RelationOf(call.Field("name").Text())
		if class := classIn(call.Field("arguments").Child(0).Child(0)); isRelation && class.Exists() {
			own := s.Symbols[symbol.Name]
			own.IsRelation = true
			own.Type = relation.Of(s.Term(class))
			own.Result = &sketch.Term{Op: sketch.Rows, Of: s.Term(class)}
		}
	}
}

// firstCall returns the call with which a chain of them starts.
func firstCall(call tree.Node) tree.Node {
	for call.Field("object").Is("member_call_expression") {
		call = call.Field("object")
	}
	return call
}
