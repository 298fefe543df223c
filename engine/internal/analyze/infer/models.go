package infer

// This file knows what an ORM's queries and relations return, which its own code leaves to run time.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// rowsOf returns all the rows of the model that a value is, or the value if it is some rows.
func rowsOf(v value) value {
	if v.kind == rows || v.kind == named && v.entity.kind() == index.KindType {
		return value{kind: rows, entity: v.entity}
	}
	return value{}
}

func rowOf(v value) value {
	if v = rowsOf(v); v.kind == rows {
		v.kind = instance
	}
	return v
}

// model returns the one class of a name.
func (r *Reasoner) model(name string) value {
	classes := slices.DeleteFunc(slices.Clone(r.byWord[name]), func(e entity) bool {
		return e.kind() != index.KindType
	})
	if len(classes) != 1 {
		return value{}
	}
	return value{kind: named, entity: classes[0]}
}

// queried returns a member that no class of the project declares, if the ORM gives it.
func (r *Reasoner) queried(f *File, t *sketch.Term) value {
	q := r.rules.Queries
	if q == nil || t.Of == nil {
		return value{}
	}
	holder := r.read(f, t.Of)
	switch {
	case t.Of.Op == sketch.Member && sketch.Lists(q.Managers, t.Of.Name): // whatever class the manager has
		holder = rowsOf(r.read(f, t.Of.Of))
	case holder.kind == named && sketch.Lists(q.Managers, t.Name):
		return rowsOf(holder)
	case holder.kind == named && q.IsOnClass && r.isModel(holder):
		holder = rowsOf(holder)
	case holder.kind == instance:
		return r.referring(holder, t.Name)
	}
	switch {
	case holder.kind != rows:
		return value{}
	case sketch.Lists(q.Rows, t.Name):
		return value{kind: method, element: &holder}
	case sketch.Lists(q.Row, t.Name):
		return value{kind: method, element: new(rowOf(holder))}
	case q.IsOnClass: // a scope
		return r.inherited(f, value{kind: named, entity: holder.entity}, t)
	}
	return value{}
}

// isModel reports whether a class extends one of the ORM's.
func (r *Reasoner) isModel(class value) bool {
	for _, ancestor := range r.ancestryOf(class) {
		for _, base := range ancestor.sketch().Bases {
			name := "." + dotted(base)
			for known := range strings.FieldsSeq(r.rules.Queries.Bases) {
				if strings.HasSuffix(name, "."+known) {
					return true
				}
			}
		}
	}
	return false
}

func dotted(t *sketch.Term) string {
	switch {
	case t == nil:
		return ""
	case t.Op == sketch.Member:
		return syntax.Join(dotted(t.Of), t.Name)
	}
	return t.Name
}

// referring returns the rows of another model that a row gives under a name, as they refer to it.
func (r *Reasoner) referring(row value, name string) value {
	for _, f := range r.referrers[name] {
		for _, symbol := range f.Symbols[1:] {
			field := entity{f, symbol.Name}.sketch()
			if field.Back == nil || field.Back.Name != name {
				continue
			}
			if slices.Contains(r.ancestryOf(row), r.read(f, field.Type).entity) {
				return r.evaluate(f, field.Back)
			}
		}
	}
	return value{}
}

// assumeRows lets a variable that starts as some rows be narrowed in a circle, as by q = q.filter(…).
// All its values must still agree.
func (r *Reasoner) assumeRows(f *File, variable *sketch.Term) {
	if r.rules.Queries == nil || variable.Of == nil || len(variable.Of.Args) < 2 {
		return
	}
	if first := r.read(f, variable.Of.Args[0]); first.kind == rows {
		r.values[variable] = first
	}
}
