package wiring

// This file reads a loop over a literal table of paths once for each row, so that a row's path stays with its handler.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
)

// maxRows bounds the rows of a table.
const maxRows = 200

// noteTable remembers a list of paths that a name is given.
func (x *extractor) noteTable(target, value *syntax.Expr) {
	if _, node := x.placeOf(target); node != 0 && isTable(value) {
		x.tables[node] = value
	} else {
		delete(x.tables, node)
	}
}

func isTable(e *syntax.Expr) bool {
	if !e.Is(syntax.List) || len(e.Choices) > 0 || len(e.Args) == 0 || len(e.Args) > maxRows {
		return false
	}
	return !slices.ContainsFunc(e.Args, func(row *syntax.Expr) bool { return !holdsPath(row) })
}

func holdsPath(e *syntax.Expr) bool {
	if e.Is(syntax.Literal, syntax.Pair) && strings.HasPrefix(e.Text, "/") {
		return true
	}
	return e.Is(syntax.List, syntax.Pair, syntax.Concat) && slices.ContainsFunc(e.Args, holdsPath)
}

// unroll reads a loop's body for each row of its table, and reports whether it has such a table.
func (x *extractor) unroll(table *syntax.Expr, names, body []*syntax.Expr) bool {
	if table.Is(syntax.Call) && (table.Callee() == "items" || table.Callee() == "entries") {
		table = argument(table, "0|receiver")
	}
	if table.Is(syntax.Name, syntax.Select) {
		_, node := x.placeOf(table)
		table = x.tables[node]
	}
	if !isTable(table) || len(names) == 0 || x.isUnrolling {
		return false
	}
	x.isUnrolling = true
	for _, row := range table.Args {
		values := FieldsOf(row, names)
		for _, statement := range body {
			x.evaluate(Substitute(statement, values))
		}
	}
	x.isUnrolling = false
	return true
}

// FieldsOf returns what a row gives each of a loop's variables: itself, or its parts by name or by place.
func FieldsOf(row *syntax.Expr, names []*syntax.Expr) map[string]*syntax.Expr {
	values := map[string]*syntax.Expr{}
	if row.Is(syntax.Pair) {
		row = &syntax.Expr{Form: syntax.List, Args: []*syntax.Expr{String(row.Text), row.Arg(0)}}
	}
	for i, name := range names {
		switch field := keyed([]*syntax.Expr{row}, name.Text); {
		case len(names) == 1:
			values[name.Text] = row
		case len(field) > 0:
			values[name.Text] = field[0]
		case row.Is(syntax.List) && !row.Arg(i).Is(syntax.Pair):
			values[name.Text] = row.Arg(i)
		}
	}
	return values
}

// Substitute returns a copy of some code with values in place of names.
func Substitute(e *syntax.Expr, values map[string]*syntax.Expr) *syntax.Expr {
	switch {
	case e == nil:
		return nil
	case e.Is(syntax.Name) && values[e.Text] != nil:
		return values[e.Text]
	}
	copied := *e
	if !e.Is(syntax.Assign) {
		copied.Of = Substitute(e.Of, values)
	}
	if field := keyed([]*syntax.Expr{copied.Of}, e.Text); e.Is(syntax.Select) && len(field) > 0 {
		return field[0]
	}
	copied.Args, copied.Choices = nil, nil
	for _, arg := range e.Args {
		copied.Args = append(copied.Args, Substitute(arg, values))
		if slices.Contains(e.Choices, arg) {
			copied.Choices = append(copied.Choices, copied.Args[len(copied.Args)-1])
		}
	}
	return &copied
}

// rowNames returns the variables that a function which visits rows has for each: its first
// parameter, or the names in that if it is a pattern.
func (x *extractor) rowNames(visitor *syntax.Expr) (names []*syntax.Expr) {
	if len(visitor.Params) == 0 {
		return nil
	}
	first := visitor.Params[0]
	source := x.Text.Content[first.Start:first.End]
	if end := strings.IndexAny(source, "}]"); end > 0 && strings.ContainsAny(source[:1], "{[") {
		for name := range strings.SplitSeq(source[1:end], ",") {
			names = append(names, &syntax.Expr{Form: syntax.Name, Text: strings.TrimSpace(name)})
		}
		return names
	}
	return visitor.Params[:1]
}
