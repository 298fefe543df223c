package sketch

import (
	"strings"
)

// Queries says what an ORM's methods return. Lists of names have spaces between them.
type Queries struct {
	// Bases names the library's classes that make their heirs models, by the ends of their full names.
	// With none, any class may be one.
	Bases string

	IsOnClass bool   // a model's class stands for all its rows
	Managers  string // or else these members of it do

	Rows    string // the methods of rows that give rows of the same model
	Row     string // those that give one of them
	Finders string // the library's functions that give one row of the model or the rows that they are given

	Relations map[string]Relation // by the call that declares one
	Reverse   string              // follows a model's name, in that of the rows which refer to a row
}

// A Relation is a kind of field that leads to another model.
type Relation struct {
	ToMany   bool
	FromMany bool
	Column   string // follows the field's name, in that of its column; "" if it has none
}

// RelationOf returns the relation that a call declares. The queries may be nil.
func (q *Queries) RelationOf(call string) (Relation, bool) {
	if q == nil {
		return Relation{}, false
	}
	relation, ok := q.Relations[call]
	return relation, ok
}

// Lists reports whether a name is in one of the lists.
func Lists(list, name string) bool {
	if name == "" || !strings.Contains(list, name) {
		return false
	}
	for listed := range strings.FieldsSeq(list) {
		if listed == name {
			return true
		}
	}
	return false
}

// Of returns the term for what a relation to a model gives.
func (r Relation) Of(model *Term) *Term {
	if r.ToMany {
		return &Term{Op: Rows, Of: model}
	}
	return &Term{Op: Row, Of: model}
}
