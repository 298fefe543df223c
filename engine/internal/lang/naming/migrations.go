package naming

// This file reads the migrations that are written as programs.

import (
	"strings"

	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
)

// Migrations says how a program changes a database's schema.
type Migrations struct {
	Undoing string // the functions that undo a migration

	// Tables holds the calls that take a table, and Columns those that take a table and then a column. A new name comes
	// last. A call may have its qualifier, as in "Schema.create".
	Tables, Columns map[string]sql.Op

	// Edits holds the calls that take a column, on what the function in a call of Tables is given. Any other call there
	// makes the column that it is given, unless it is among Others.
	Edits  map[string]sql.Op
	Others string

	// Implied gives the columns that a call makes by convention. A star stands for the name that it is given.
	Implied map[string]string
}

func (r *Reader) readMigration(call *syntax.Expr) {
	table := strings.ToLower(TextOf(call.Arg(0)))
	if table == "" || len(r.Meanings(call.Of.At)) > 0 {
		return
	}
	if op, ok := opOf(call, r.Migrations.Tables); ok {
		r.alter(op, call.Arg(0), table, "", TextOf(call.Arg(1)))
		for _, part := range call.Args[1:] {
			r.readEdits(table, part)
		}
	}
	op, ok := opOf(call, r.Migrations.Columns)
	column := call.Arg(1)
	if column.Is(syntax.Call) { // a description of it
		column = column.Arg(0)
	}
	if !ok || !column.Is(syntax.Literal) {
		return
	}
	to := TextOf(call.Arg(2))
	if renamed := Keyword(call, "new_column_name"); renamed != nil {
		op, to = sql.Rename, TextOf(renamed)
	}
	r.alterColumns(op, call, column, table, to)
}

func opOf(call *syntax.Expr, ops map[string]sql.Op) (sql.Op, bool) {
	if op, ok := ops[call.Callee()]; ok {
		return op, true
	}
	if !call.Of.Is(syntax.Select) || len(ops) == 0 {
		return 0, false
	}
	op, ok := ops[call.Of.Of.Callee()+"."+call.Callee()]
	return op, ok
}

// readEdits records what a part of a table's definition does to its columns.
func (r *Reader) readEdits(table string, e *syntax.Expr) {
	if !e.Is(syntax.Call) {
		for _, part := range e.Parts() {
			r.readEdits(table, part)
		}
		return
	}
	op := sql.Create
	for e.Of.Is(syntax.Select) && e.Of.Of.Is(syntax.Call) { // the rest of a chain only qualifies its first call
		e = e.Of.Of
	}
	if edit, ok := r.Migrations.Edits[e.Callee()]; ok {
		op = edit
	}
	switch column := e.Arg(0); {
	case isAmong(e.Callee(), r.Migrations.Others):
	case column.Is(syntax.List) && op == sql.Drop:
		for _, each := range column.Args {
			r.alterColumns(op, e, each, table, "")
		}
	case column.Is(syntax.Literal):
		r.alterColumns(op, e, column, table, TextOf(e.Arg(1)))
	default:
		r.alterColumns(op, e, e.Of, table, "")
	}
}

// alterColumns records an op on the column that an argument names, or on those that a call implies.
func (r *Reader) alterColumns(op sql.Op, call, column *syntax.Expr, table, to string) {
	names := TextOf(column)
	if implied, ok := r.Migrations.Implied[call.Callee()]; ok && (names == "" || strings.Contains(implied, "*")) {
		names = strings.ReplaceAll(implied, "*", names)
	}
	for name := range strings.FieldsSeq(strings.ToLower(names)) {
		r.alter(op, column, table, name, to)
	}
}

func (r *Reader) alter(op sql.Op, at *syntax.Expr, table, column, to string) {
	if op != sql.Rename {
		to = ""
	}
	r.Alterations = append(r.Alterations, Alteration{r.PlaceAt(r.offsetOf(at)), op, table, column, strings.ToLower(to)})
}
