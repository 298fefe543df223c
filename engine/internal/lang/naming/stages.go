package naming

// This file reads who saves or deletes a model's rows, and who listens for that.

import (
	"cmp"
	"path"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// Writing names the methods by which an ORM changes rows.
type Writing struct {
	Saves, Deletes string // those of a row, or of some rows
	Adds           string // those of a session that save the row which they are given. Deletes may be a session's too
}

var sessionName = lazy.Regexp(`(?i)sess|db$|^s$`)

// readWriting records a call that may save or delete rows.
func (r *Reader) readWriting(call *syntax.Expr) {
	rules := &r.ORM.Writing
	event := Event{Stage: Saving}
	switch name := call.Callee(); {
	case !call.Of.Is(syntax.Select):
		return
	case isAmong(name, rules.Deletes):
		event.Stage = Deleting
	case !isAmong(name, rules.Saves) && !isAmong(name, rules.Adds):
		return
	}
	rows := call.Of.Of
	if rules.Adds != "" && sessionName().MatchString(rows.Callee()) && len(call.Args) > 0 {
		rows = cmp.Or(wiring.Elements(call.Arg(0))...)
	} else if isAmong(call.Callee(), rules.Adds) || call.Arg(0).Is(syntax.Literal, syntax.Concat) {
		return
	}
	event.Place = r.PlaceAt(call.Of.At)
	if event.Symbol = r.modelOf(rows); event.Symbol == 0 {
		event.Text = rows.Callee()
	}
	r.Events = append(r.Events, event)
}

// modelOf returns the class whose rows an expression gives, or zero.
func (r *Reader) modelOf(rows *syntax.Expr) wiring.Node {
	const maxSteps = 24
	queries := r.ORM.Queries
	for range maxSteps {
		name := rows.Callee()
		switch m, isSymbol := r.SymbolOf(rows); {
		case isSymbol && m.Kind.IsType():
			return wiring.SymbolNode(m.Ref)
		case rows.Is(syntax.Call) && isAmong(name, queries.Finders):
			rows = rows.Arg(0)
		case rows.Is(syntax.Call):
			rows = rows.Of
		case rows.Is(syntax.Select) && (isAmong(name, queries.Managers) || isAmong(name, queries.Rows) ||
			isAmong(name, queries.Row)):
			rows = rows.Of
		case r.ValueOf(rows) != nil:
			rows = r.ValueOf(rows)
		default:
			return r.typeOfParameter(rows)
		}
	}
	return 0
}

// StageEvent returns the event of a stage for the model that an expression is or names, and whether there is one.
func (r *Reader) StageEvent(stage Stage, model *syntax.Expr) (Event, bool) {
	if stage == 0 || model == nil {
		return Event{}, false
	}
	name := cmp.Or(path.Ext("." + TextOf(model))[1:], model.Callee())
	return Event{Name: Name{r.PlaceAt(model.Start), name}, Stage: stage, IsHeard: true}, name != ""
}
