package python

// This file reads the functions that libraries are given for a model's rows, for a name or for a field.

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// stages holds the signals of Django's models, and the events of SQLAlchemy's.
var stages = map[string]naming.Stage{
	"pre_save": naming.Saving, "post_save": naming.Saving, "pre_delete": naming.Deleting,
	"post_delete": naming.Deleting, "before_insert": naming.Saving, "after_insert": naming.Saving,
	"before_update": naming.Saving, "after_update": naming.Saving, "before_delete": naming.Deleting,
	"after_delete": naming.Deleting,
}

// readStageListener records a call that has a function hear of a model's rows. That is its last argument, or what it
// decorates.
func readStageListener(r *naming.Reader, call, handler *syntax.Expr) {
	signals, model := call.Arg(0), naming.Keyword(call, "sender")
	switch {
	case !call.Is(syntax.Call) || handler == nil:
		return
	case call.Callee() == "connect":
		signals, model, handler = call.Of.Of, cmp.Or(model, call.Arg(1)), call.Arg(0)
	case call.Callee() == "listen":
		signals, model, handler = call.Arg(1), call.Arg(0), call.Arg(2)
	case call.Callee() == "listens_for":
		signals, model = call.Arg(1), call.Arg(0)
	case call.Callee() != "receiver":
		return
	}
	for _, signal := range wiring.Elements(signals) {
		if event, ok := r.StageEvent(stages[signal.Text], model); ok {
			r.AddListener(event, handler)
		}
	}
}

// readRegisteredName records the name that a decorator gives a task, a filter or a tag.
func readRegisteredName(r *naming.Reader, decorator, function *syntax.Expr) {
	name := naming.Keyword(decorator, "name")
	switch decorator.Callee() {
	case "task", "shared_task":
		module := strings.ReplaceAll(strings.TrimSuffix(r.File.Path, ".py"), "/", ".")
		own := naming.Name{Place: r.PlaceAt(function.At), Text: cmp.Or(naming.TextOf(name), module+"."+function.Text)}
		r.AddListener(naming.Event{Name: own}, function)
	case "filter", "tag":
		r.AddAlias(function.At, naming.TextOf(cmp.Or(name, decorator.Arg(0))))
	case "simple_tag", "inclusion_tag":
		r.AddAlias(function.At, naming.TextOf(name))
	}
}

// readBoundResolver records a function that Ariadne binds to a field.
func readBoundResolver(r *naming.Reader, decorator, function *syntax.Expr) {
	if decorator.Callee() != "field" || !decorator.Arg(0).Is(syntax.Literal) || !r.Holds("ariadne") {
		return
	}
	if made := r.ValueOf(decorator.Of.Of); made.Is(syntax.Call) {
		r.Members = append(r.Members, naming.Member{
			Place: r.PlaceAt(function.At), Schema: naming.Graph, Name: decorator.Arg(0).Text,
			Type: cmp.Or(naming.TextOf(made.Arg(0)), strings.TrimSuffix(made.Callee(), "Type")),
		})
	}
}
