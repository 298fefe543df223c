package wiring

// This file follows the functions in a table whose rows a macro writes, as COMMAND("add", add) does. Which field
// gets the function is hidden in the macro, so a call of any field of the row's type is taken to run it.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// macroRows returns the node of the functions in such rows of a type.
func macroRows(typ index.Ref) Node { return SymbolNode(typ).part("[]") }

// noteMacroRows records the rows that have one function each.
func (x *extractor) noteMacroRows(table *syntax.Expr) {
	owner := x.OwnerAt(table.Of.Start)
	if !x.HasMacros || !table.Arg(0).Is(syntax.List) || x.File.Symbols[owner].Kind != index.KindValue {
		return
	}
	typ, ok := x.typeBefore(x.File.Symbols[owner].Decls[0])
	if !ok {
		return
	}
	x.eachRow(table.Arg(0), func(row *syntax.Expr) {
		var functions []Node
		for _, argument := range row.Args {
			if slices.ContainsFunc(x.meanings(argument), func(m Meaning) bool { return m.Kind.Callable() }) {
				functions = append(functions, x.symbolsOf(argument)...)
			}
		}
		if len(functions) == 1 {
			x.flow([]Node{macroRows(typ)}, functions, row.Start)
		}
	})
}

func (x *extractor) eachRow(list *syntax.Expr, visit func(*syntax.Expr)) {
	for _, e := range list.Args {
		if e.Is(syntax.Call) {
			visit(e)
		} else if e.Is(syntax.Other) { // the grammar has met a directive
			x.eachRow(e, visit)
		}
	}
}

// typeBefore returns the project's type that a declaration has before its name.
func (x *extractor) typeBefore(decl index.Decl) (index.Ref, bool) {
	for offset := range words.All(x.Text.Content[decl.Start:decl.Name]) {
		for _, m := range x.Meanings(decl.Start + offset) {
			if m.Kind.IsType() {
				return m.Ref, true
			}
		}
	}
	return index.Ref{}, false
}

// callMacroRows records the call of a field as one of the functions in its type's rows.
func (x *extractor) callMacroRows(call *syntax.Expr) {
	if !x.HasMacros || !call.Of.Is(syntax.Select) {
		return
	}
	for _, m := range x.meanings(call.Of) {
		if typ, _, isMember := strings.Cut(m.Ref.Name, "."); isMember && m.Kind == index.KindField {
			x.Calls = append(x.Calls, Invocation{x.siteOfCall(call), macroRows(index.Ref{Path: m.Ref.Path, Name: typ})})
		}
	}
}
