package naming

// This file reads who sends an event or a job, and who listens for one.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// Signals says how events and jobs are sent and heard. An event is known by a string, or by a symbol: a signal or
// a class.
type Signals struct {
	Send     string // the calls whose first argument is the event
	Queue    string // likewise, if their receiver is named as a queue or a client is
	SendSelf string // those whose receiver is
	Listen   string // those that take the event, and last its handler
	Connect  string // those of the event that take its handler, or decorate it
	Named    string // those that give the signal of a name

	// Listeners names the decorators of handlers. The event is their argument, or else the type of the handler's
	// parameter.
	Listeners string

	// Handlers names the methods by which a class handles the event that they take, or does its own job.
	Handlers string
}

// EventAt returns the event that an expression stands for, and whether it stands for any.
func (r *Reader) EventAt(e *syntax.Expr) (Event, bool) {
	const maxSteps, maxName = 8, 80
	for step := 0; e != nil && step < maxSteps; step++ {
		if e.Is(syntax.Literal) {
			return Event{Name: r.NameOf(e)}, e.Text != ""
		}
		if pattern := strings.ReplaceAll(e.Spelling(), "{}", "*"); e.Is(syntax.Concat) {
			isName := len(words.Parts(pattern)) > 0 && len(pattern) < maxName
			return Event{Name: Name{r.PlaceAt(e.Start), pattern}}, isName
		}
		m, isSymbol := r.SymbolOf(e)
		isMade := step > 0 && m.Kind == index.KindMethod // by a method of its class, as in Job.set(wait: 1)
		switch {
		case isSymbol && m.Kind == index.KindConstructor:
			class, _ := syntax.Split(m.Ref.Name)
			return Event{Symbol: wiring.SymbolNode(index.Ref{Path: m.Ref.Path, Name: class})}, true
		case isSymbol && !isMade:
			return Event{Symbol: wiring.SymbolNode(m.Ref)}, true
		case e.Is(syntax.Call) && isAmong(e.Callee(), r.Signals.Named), e.Is(syntax.Pair):
			e = e.Arg(0)
		case e.Is(syntax.List):
			e = wiring.Option(e, "cmd")
		case e.Is(syntax.Call, syntax.Select):
			e = cmp.Or(r.ValueOf(e), e.Of)
		case r.ValueOf(e) == nil && r.typeOfParameter(e) != 0:
			return Event{Symbol: r.typeOfParameter(e)}, true
		default:
			e = r.ValueOf(e)
		}
	}
	return Event{}, false
}

var isQueue = lazy.Regexp(`(?i)queue|client|proxy`)

func (r *Reader) readEventCall(call *syntax.Expr) {
	var receiver *syntax.Expr
	if call.Of.Is(syntax.Select) {
		receiver = call.Of.Of
	}
	name := call.Callee()
	rules := &r.Signals
	if isAmong(name, rules.Send) || isAmong(name, rules.Queue) && isQueue().MatchString(receiver.Callee()) {
		r.addSender(call, call.Arg(0), r.NodeOf(receiver))
	}
	if isAmong(name, rules.SendSelf) && !receiver.Is(syntax.Literal) && len(r.Meanings(call.Of.At)) == 0 {
		r.addSender(call, receiver, 0)
	}
	if isAmong(name, rules.Listen) && len(call.Args) > 1 {
		isHandler := func(e *syntax.Expr) bool { return e.Is(syntax.Function, syntax.Name, syntax.Select, syntax.Call) }
		if i := slices.IndexFunc(call.Args[1:], isHandler); i >= 0 {
			r.addListener(call.Arg(0), call.Args[1+i], r.NodeOf(receiver))
		}
	}
	if isAmong(name, rules.Connect) && call.Arg(0) != nil {
		r.addListener(receiver, cmp.Or(Keyword(call, "receiver"), call.Arg(0)), 0)
	}
}

func (r *Reader) addSender(call, subject *syntax.Expr, emitter wiring.Node) {
	event, ok := r.EventAt(subject)
	if !ok {
		return
	}
	if event.Text == "" {
		event.Place = r.PlaceAt(call.Of.At)
	}
	event.Emitter = emitter
	r.Events = append(r.Events, event)
}

func (r *Reader) addListener(subject, handler *syntax.Expr, emitter wiring.Node) {
	event, ok := r.EventAt(subject)
	if !ok {
		return
	}
	if event.Text == "" {
		event.Place = r.PlaceAt(subject.Start)
	}
	event.Emitter = emitter
	r.AddListener(event, handler)
}

// AddListener records that the function which an expression is, names or declares hears an event.
func (r *Reader) AddListener(event Event, handler *syntax.Expr) {
	event.IsHeard = true
	for handler.Is(syntax.Call) && handler.Callee() == "bind" {
		handler = handler.Of.Of
	}
	event.Handler = r.NodeOf(handler)
	switch {
	case handler.Is(syntax.Function) && r.Declared(handler) != 0:
		event.Handler = r.Declared(handler)
	case handler.Is(syntax.Function):
		start := r.PlaceAt(handler.Start)
		event.Closure = wiring.Site{From: start.From, Line: start.Line, Col: start.Col}
		event.Closure.EndLine, event.Closure.EndCol = r.Text.Position(handler.End)
	case event.Handler == 0:
		return
	}
	r.Events = append(r.Events, event)
}

// readListener records a function that listens by its decorator, or by its name.
func (r *Reader) readListener(function *syntax.Expr) {
	isListener := r.class != nil && isAmong(function.Text, r.Signals.Handlers)
	decorators := function.Decorators
	if isListener {
		decorators = slices.Concat(decorators, r.class.Decorators)
	}
	var events []Event
	for _, decorator := range decorators {
		if isAmong(decorator.Callee(), r.Signals.Listeners) {
			isListener = true
			events = append(events, r.eventsOf(decorator)...)
		}
		if decorator.Is(syntax.Call) {
			decorator = decorator.Of
		}
		if decorator.Is(syntax.Select) && isAmong(decorator.Text, r.Signals.Connect) {
			r.addListener(decorator.Of, function, 0)
		}
	}
	if !isListener || r.Declared(function) == 0 {
		return
	}
	if len(events) == 0 && len(function.Params) > 0 {
		for _, class := range r.TypesIn(function.Params[0].Span) {
			events = append(events, Event{Symbol: class})
		}
	}
	if isAmong(function.Text, r.Signals.Handlers) && r.class != nil && r.Declared(r.class) != 0 {
		events = append(events, Event{Symbol: r.Declared(r.class)}) // as a job
	}
	for _, event := range events {
		if event.Text == "" {
			event.Place = r.PlaceAt(function.At)
		}
		event.IsHeard = true
		event.Handler = r.Declared(function)
		r.Events = append(r.Events, event)
	}
}

// eventsOf returns the events that a decorator names.
func (r *Reader) eventsOf(decorator *syntax.Expr) (events []Event) {
	subject := cmp.Or(Keyword(decorator, "classes value topics queues destination signal"), decorator.Arg(0))
	subjects := []*syntax.Expr{subject}
	if subject.Is(syntax.List) && !subject.Arg(0).Is(syntax.Pair) {
		subjects = subject.Args
	}
	for _, subject := range subjects {
		if event, ok := r.EventAt(subject); ok {
			events = append(events, event)
		}
	}
	if len(events) == 0 && subject != nil {
		for _, class := range r.TypesIn(subject.Span) {
			events = append(events, Event{Symbol: class})
		}
	}
	return events
}
