package naming

// This file reads the migrations that are written as programs.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
)

// Migrations says how a program changes a database's schema.
type Migrations struct {
	Reversible        string // the calls whose second argument undoes their first
	Revision, Follows string // the variables that name a migration, and those that it follows

	// Tables holds the calls that take a table, and Columns those that take a table and then a column. A new name comes
	// last. A call may have its qualifier, as in "Schema.create".
	Tables, Columns map[string]sql.Op

	// Edits holds the calls that take a column, on what the function in a call of Tables is given. Any other call there
	// makes the column that it is given, unless it is among Others.
	Edits  map[string]sql.Op
	Others string

	// Batches names the calls that take a table, and give an object on which the calls of Columns take none.
	Batches string

	// Several names the calls whose further strings are columns too.
	Several string

	// Implied gives the columns that a call makes by convention. A star stands for the name that it is given.
	Implied map[string]string
}

var undoing = lazy.Regexp(`^(?:[dD]own(?:grade)?|[uU]ndo|[rR]ollback|[rR]evert|reverse|backwards)(?:$|[_A-Z\d])`)

// readUndoing notes the code that undoes a migration. Every tool has that in something with a telling name.
func (r *Reader) readUndoing(e *syntax.Expr) {
	name := ""
	switch {
	case e.Is(syntax.Function, syntax.Pair):
		name = e.Text
	case e.Is(syntax.Assign):
		name = e.Of.Callee()
	case e.Is(syntax.Call) && e.Callee() == "down":
		name = e.Callee()
	case e.Is(syntax.Call) && isAmong(e.Callee(), r.Migrations.Reversible) && len(e.Args) > 1:
		r.undone = append(r.undone, e.Args[1].Span)
	}
	if name != "" && undoing().MatchString(name) {
		r.undone = append(r.undone, e.Span)
	}
}

func (r *Reader) isUndone(offset int) bool {
	return slices.ContainsFunc(r.undone, func(span syntax.Span) bool {
		return span.Start <= offset && offset < span.End
	})
}

// readRevision records what a migration's variables say of its turn.
func (r *Reader) readRevision(assignment *syntax.Expr) {
	switch name := assignment.Of.Callee(); {
	case name == "" || r.Migrations.Revision == "" || !r.Holds(r.Migrations.Follows):
	case name == r.Migrations.Revision:
		r.Revision = TextOf(assignment.Arg(0))
	case name == r.Migrations.Follows:
		r.Follows = assignment.Arg(0).Words()
	}
}

// orderAlterations puts those of calls and those of strings in the order of the text.
func (r *Reader) orderAlterations() {
	slices.SortStableFunc(r.Alterations, func(a, b Alteration) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
}

func (r *Reader) readMigration(call *syntax.Expr) {
	if r.Migrations.Batches != "" && call.Of.Is(syntax.Select) {
		if batch := r.ValueOf(call.Of.Of); batch.Is(syntax.Call) && isAmong(batch.Callee(), r.Migrations.Batches) {
			call = unbatched(call, batch)
		}
	}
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
	r.alterFurther(op, call, call.Args[2:], table)
}

// unbatched returns a call on a batch as it would be written without one.
func unbatched(call, batch *syntax.Expr) *syntax.Expr {
	if !batch.Of.Is(syntax.Select) || len(batch.Args) == 0 {
		return call
	}
	whole, method := *call, *call.Of
	method.Of = batch.Of.Of
	whole.Of = &method
	whole.Args = slices.Concat(batch.Args[:1], call.Args)
	return &whole
}

func opOf(call *syntax.Expr, ops map[string]sql.Op) (sql.Op, bool) {
	if op, ok := ops[call.Callee()]; ok {
		return op, true
	}
	if !call.Of.Is(syntax.Select) || len(ops) == 0 {
		return 0, false
	}
	qualifier := call.Of.Of
	for qualifier.Is(syntax.Call) && qualifier.Of.Is(syntax.Select) { // an earlier link of its chain
		qualifier = qualifier.Of.Of
	}
	op, ok := ops[qualifier.Callee()+"."+call.Callee()]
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
		r.alterFurther(op, e, e.Args[1:], table)
	default:
		r.alterColumns(op, e, e.Of, table, "")
	}
}

// alterFurther records an op on the columns that follow a call's first, if it takes several.
func (r *Reader) alterFurther(op sql.Op, call *syntax.Expr, rest []*syntax.Expr, table string) {
	for _, column := range rest {
		if column.Is(syntax.Literal) && isAmong(call.Callee(), r.Migrations.Several) {
			r.alterColumns(op, call, column, table, "")
		}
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
	if r.isUndone(at.Start) {
		return
	}
	if op != sql.Rename {
		to = ""
	}
	r.Alterations = append(r.Alterations, Alteration{
		Place: r.PlaceAt(r.offsetOf(at)), Op: op, Table: table, Column: column, To: strings.ToLower(to),
	})
}
