package sql

// This file reads the statements that make and change tables.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

// An Op is what an [Alteration] does. Each is done to a column if one is named, and else to the table.
type Op uint8

// The ops.
const (
	Create Op = iota // makes it anew
	Modify           // changes its type or its constraints
	Rename
	Drop
	Derive // makes a view, or a table that takes its columns from others
)

// An Alteration is one change to a database's schema.
type Alteration struct {
	Op            Op
	Table, Column Name
	To            Name // the new name
	Start, End    int  // of the statement, or of the part that is for the column
}

// undoing matches the comment with which a migration starts to undo itself.
var undoing = lazy.Regexp(`(?im)^-- *(?:\+goose +down|\+migrate +down|migrate:down|//@undo)\b`)

// MayAlter reports whether a text is worth reading for alterations.
func MayAlter(text string) bool {
	return slices.ContainsFunc([]string{" TABLE ", " table ", " VIEW ", " view "}, func(word string) bool {
		return strings.Contains(text, word)
	})
}

// Alterations returns those of a script, in order.
func Alterations(text string) (all []Alteration) {
	if at := undoing().FindStringIndex(text); at != nil {
		text = text[:at[0]]
	}
	tokens := scan(text)
	for i, first := range tokens {
		if !first.is("create", "alter", "drop", "rename") {
			continue
		}
		statement := tokens.from(i+1).after("or", "replace", "virtual", "unlogged", "foreign", "external", "materialized")
		if !statement.at(0).is("table", "view") {
			continue
		}
		isView := statement.at(0).is("view")
		statement = statement.from(1).after("if", "not", "exists", "only").untilNextStatement()
		if len(statement.at(0).names) == 0 {
			continue
		}
		r := reader{start: first.start, end: statement[len(statement)-1].end}
		if isView && first.is("create") {
			r.addTable(Derive, statement[0].name(), Name{})
		} else {
			r.read(first.text, statement)
		}
		all = append(all, r.found...)
	}
	return all
}

// untilNextStatement cuts a run at a semicolon, which some dialects do without.
func (r run) untilNextStatement() run {
	for i, t := range r {
		if t.is(";") || t.is("create", "alter", "drop") && r.at(i+1).is("table", "view") {
			return r[:i]
		}
	}
	return r
}

// A reader gathers the alterations of one statement.
type reader struct {
	start, end int
	found      []Alteration
}

func (r *reader) addTable(op Op, table, to Name) {
	r.found = append(r.found, Alteration{Op: op, Table: table, To: to, Start: r.start, End: r.end})
}

func (r *reader) addColumn(op Op, table Name, clause run, to Name) {
	if column := clause.at(0); len(column.names) > 0 {
		r.found = append(r.found, Alteration{op, table, column.name(), to, column.start, clause[len(clause)-1].end})
	}
}

// read takes a statement from its table's name on.
func (r *reader) read(verb string, statement run) {
	table := statement[0].name()
	switch verb {
	case "create":
		r.readCreation(table, statement[1:])
	case "alter":
		clauses := statement[1:]
		if clauses.at(0).is("on") { // a cluster
			clauses = clauses.from(3)
		}
		r.readClauses(table, clauses.split())
	case "drop":
		for _, part := range statement.split() {
			r.addTable(Drop, part[0].name(), Name{})
		}
	case "rename":
		for _, part := range statement.split() {
			if part.at(1).is("to") {
				r.addTable(Rename, part[0].name(), part.at(2).name())
			}
		}
	}
}

func (r *reader) readCreation(table Name, rest run) {
	open := slices.IndexFunc(rest, func(t token) bool { return t.is("(", "as", "like", "partition") })
	if !rest.at(open).is("(") {
		r.addTable(Derive, table, Name{})
		return
	}
	if slices.ContainsFunc(rest, func(t token) bool { return t.is("inherits") }) || rest.at(open+1).is("like") {
		r.addTable(Derive, table, Name{})
	} else {
		r.addTable(Create, table, Name{})
	}
	r.readDefinitions(table, rest[open+1:])
}

func (r *reader) readDefinitions(table Name, list run) {
	for _, definition := range list.split() {
		if !isConstraint(definition) {
			r.addColumn(Create, table, definition, Name{})
		}
	}
}

// isConstraint reports whether a definition is of anything but a column.
func isConstraint(definition run) bool {
	if !definition.at(0).is("key", "index") {
		return definition.at(0).is(
			"constraint", "primary", "foreign", "unique", "check", "exclude", "like", "fulltext", "spatial", "projection")
	}
	// A column may be called "key", and then has a type, which takes no more than a size.
	isName := func(t token) bool { return len(t.names) > 0 }
	return definition.at(1).is("(") || definition.at(2).is("(") && isName(definition.at(3)) ||
		slices.ContainsFunc(definition, func(t token) bool { return t.is("granularity") })
}

// readClauses reads those of one statement. SQL Server lists further columns to drop by their bare names.
func (r *reader) readClauses(table Name, clauses []run) {
	isDropping := false
	for _, clause := range clauses {
		if isDropping && clause.at(1).is("", "go") && !clause[0].is("force") {
			r.addColumn(Drop, table, clause[:1], Name{})
			continue
		}
		isDropping = clause[0].is("drop") && clause.at(1).is("column")
		r.readClause(table, clause)
	}
}

func (r *reader) readClause(table Name, clause run) {
	verb := clause[0].text
	rest := clause[1:].after("column", "if", "not", "exists")
	switch {
	case !clause.at(1).is("column") && rest.at(0).is(others...):
	case verb == "add" && rest.at(0).is("("):
		r.readDefinitions(table, rest[1:])
	case verb == "add":
		r.addColumn(Create, table, rest, Name{})
	case verb == "drop":
		r.addColumn(Drop, table, rest, Name{})
	case verb == "alter" || verb == "modify":
		r.addColumn(Modify, table, rest, Name{})
	case verb == "change":
		r.addColumn(Rename, table, rest, rest.at(1).name())
	case verb == "rename" && rest.at(1).is("to"):
		r.addColumn(Rename, table, rest, rest.at(2).name())
	case verb == "rename":
		r.addTable(Rename, table, rest.after("to", "as").at(0).name())
	}
}

// others lists what else a clause may add to a table, or take from it.
var others = strings.Fields(`check constraint default foreign fulltext index key order partition primary projection
	query setting spatial ttl unique`)
