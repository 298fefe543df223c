package php

// This file reads the listeners, observers and commands of Laravel and Symfony.

import (
	"strings"

	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// readListeners records a provider's map from each event to the classes that listen for it.
func readListeners(r *naming.Reader, e *syntax.Expr) {
	if !e.Is(syntax.Assign) || strings.TrimPrefix(e.Of.Callee(), "$") != "listen" {
		return
	}
	for _, pair := range e.Arg(0).Parts() {
		classes := r.TypesIn(pair.Span)
		for _, listener := range classes[min(1, len(classes)):] {
			place := naming.Name{Place: r.PlaceAt(pair.Start)}
			r.Events = append(r.Events, naming.Event{Name: place, Symbol: classes[0], IsHeard: true, Handler: listener})
		}
	}
}

// readSubscriber records the methods that a subscriber lists, each for the event's class or name before it.
func readSubscriber(r *naming.Reader, method *syntax.Expr) {
	if !method.Is(syntax.Function) || method.Text != "getSubscribedEvents" && method.Text != "subscribe" {
		return
	}
	class, _ := syntax.Split(r.File.Symbols[r.OwnerAt(method.At)].Name)
	for _, pair := range pairsIn(method) {
		event := naming.Event{Name: naming.Name{Place: r.PlaceAt(pair.Start), Text: pair.Text}, IsHeard: true}
		if classes := r.TypesIn(pair.Span); len(classes) > 0 {
			event.Text, event.Symbol = "", classes[0]
		} else if !strings.ContainsAny(r.Spelling(pair)[:1], `'"`) {
			continue
		}
		for _, name := range pair.Words() {
			event.Handler = wiring.SymbolNode(index.Ref{Path: r.File.Path, Name: syntax.Join(class, name)})
			r.Events = append(r.Events, event)
		}
	}
}

// readDiscovered records the methods of a listener that Laravel finds by the start of their names.
func readDiscovered(r *naming.Reader, method *syntax.Expr) {
	isFound := method.Is(syntax.Function) && strings.HasPrefix(method.Text, "handle") && len(method.Params) > 0
	if !isFound || method.Text == "handle" || !strings.Contains(r.File.Path, "/Listeners/") {
		return
	}
	for _, class := range r.TypesIn(method.Params[0].Span) {
		r.AddListener(naming.Event{Name: naming.Name{Place: r.PlaceAt(method.At)}, Symbol: class}, method)
	}
}

// stages holds the methods of observers, for each stage.
var stages = []struct {
	naming.Stage
	methods string
}{
	{naming.Saving, "creating created updating updated saving saved restoring restored"},
	{naming.Deleting, "deleting deleted trashed forceDeleting forceDeleted"},
}

// readObserver records the methods of the classes that are told to observe a model.
func readObserver(r *naming.Reader, e *syntax.Expr) {
	var model, observers *syntax.Expr
	if e.Is(syntax.Call) && e.Callee() == "observe" {
		model, observers = e.Of.Of, e.Arg(0)
	}
	for _, attribute := range e.Decorators {
		if attribute.Callee() == "ObservedBy" {
			model, observers = wiring.String(e.Text), attribute.Arg(0)
		}
	}
	for _, observer := range wiring.Elements(observers) {
		class, isClass := r.SymbolOf(observer)
		for _, stage := range stages {
			event, ok := r.StageEvent(stage.Stage, model)
			for method := range strings.FieldsSeq(stage.methods) {
				if ok && isClass {
					event.Handler = memberNode(class.Ref, method)
					r.Events = append(r.Events, event)
				}
			}
		}
	}
}

func memberNode(class index.Ref, member string) wiring.Node {
	return wiring.SymbolNode(index.Ref{Path: class.Path, Name: syntax.Join(class.Name, member)})
}

// readCommand records the two ends of a command of Artisan, as an event that has its name.
func readCommand(r *naming.Reader, e *syntax.Expr) {
	name, _, _ := strings.Cut(naming.TextOf(e.Arg(0)), " ")
	switch {
	case !strings.ContainsAny(name, ":-"):
	case e.Is(syntax.Assign) && e.Of.Callee() == "$signature":
		class, _ := syntax.Split(r.File.Symbols[r.OwnerAt(e.Of.At)].Name)
		handler := memberNode(index.Ref{Path: r.File.Path, Name: class}, "handle")
		own := naming.Name{Place: r.PlaceAt(e.Of.At), Text: strings.TrimSpace(name)}
		r.Events = append(r.Events, naming.Event{Name: own, IsHeard: true, Handler: handler})
	case e.Is(syntax.Call) && sketch.Lists("artisan call callSilently command queue", e.Callee()):
		r.Events = append(r.Events, naming.Event{Name: naming.Name{Place: r.NameOf(e.Arg(0)).Place, Text: name}})
	}
}
