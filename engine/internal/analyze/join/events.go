package join

// This file leads from the sender of an event or a job to its listeners.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A listener is one function that hears an event.
type listener struct {
	*naming.Event
	file *file
}

// A topic is an event's name or its symbol.
type topic struct {
	name   string
	symbol wiring.Node
}

func (j *joiner) addEvents() {
	listeners := map[topic][]listener{}
	var named, patterns []listener
	names := j.namesOfConstants()
	for _, f := range j.files {
		for _, e := range f.naming.Events {
			if !e.IsHeard || e.Stage != 0 {
				continue
			}
			l := listener{&e, f}
			if e.Symbol != 0 {
				listeners[topic{symbol: e.Symbol}] = append(listeners[topic{symbol: e.Symbol}], l)
			}
			switch e.Text = cmp.Or(e.Text, names[e.Symbol]); {
			case e.Text == "":
				continue
			case isPattern(e.Text):
				patterns = append(patterns, l)
			default:
				named = append(named, l)
				listeners[topic{name: e.Text}] = append(listeners[topic{name: e.Text}], l)
			}
			j.addListener(l)
		}
	}
	for _, f := range j.files {
		for _, e := range f.naming.Events {
			if e.IsHeard || e.Stage != 0 {
				continue
			}
			j.sendSymbol(f.at(e.Place), e, listeners)
			switch e.Text = cmp.Or(e.Text, names[e.Symbol]); {
			case isPattern(e.Text):
				sendPattern(f.at(e.Place), e.Text, named)
			case e.Text != "":
				hearing := slices.Concat(listeners[topic{name: e.Text}], fittingName(patterns, e.Text))
				j.sendNamed(f.at(e.Place), e, hearing)
			}
		}
	}
}

// namesOfConstants returns the string of each symbol that stands for an event, and has just one.
func (j *joiner) namesOfConstants() map[wiring.Node]string {
	counts := map[wiring.Node]int{}
	for _, f := range j.files {
		for _, e := range f.naming.Events {
			if s, ok := j.symbols[e.Symbol]; ok && !s.isClass() && !s.facts().Kind.Callable() {
				counts[e.Symbol] = 0
			}
		}
	}
	if len(counts) == 0 {
		return nil
	}
	names := map[wiring.Node]string{}
	for _, f := range j.files {
		for _, c := range f.wiring.Constants {
			if n, isEvent := counts[c.Node]; isEvent && n == 0 && len(c.Text) == 1 {
				counts[c.Node], names[c.Node] = 1, c.Text[0].Literal
			} else {
				delete(names, c.Node)
			}
		}
	}
	return names
}

func isPattern(name string) bool { return strings.Contains(name, "*") && len(words.Parts(name)) > 0 }

// sendPattern joins an event whose name is put together, and so may be any that fits.
func sendPattern(at site, pattern string, listeners []listener) {
	for _, l := range listeners {
		if fits, _ := path.Match(pattern, l.Text); fits && !l.file.at(l.Place).owner().isTest() {
			at.infer(index.Events.Ref(l.Text), index.MayRequire, index.ByEvent)
		}
	}
}

// fittingName returns the listeners whose patterns, such as "order.*", fit an event's name.
func fittingName(patterns []listener, name string) []listener {
	return slices.DeleteFunc(slices.Clone(patterns), func(l listener) bool {
		fits, _ := path.Match(l.Text, name) // a malformed pattern fits nothing
		return !fits
	})
}

// addListener has a listener provide the name of its event, unless it is a test's.
func (j *joiner) addListener(l listener) {
	key, at := index.Events.Ref(l.Text), l.file.at(l.Place)
	if handler, ok := j.symbols[l.Handler]; ok && !at.owner().isTest() {
		handler.provide(key, index.ByEvent)
	} else if !at.owner().isTest() {
		at.infer(key, index.Provide|index.Enclosed, index.ByEvent)
	}
}

// sendNamed joins an event by its name. A word such as "close" is sent by all sorts of objects, so
// that takes one emitter at both ends.
func (j *joiner) sendNamed(at site, e naming.Event, listeners []listener) {
	isDistinctive := len(words.Parts(e.Text)) > 1
	kind := index.UseKind(0)
	for _, l := range listeners {
		switch {
		case l.file.at(l.Place).owner().isTest():
		case len(listeners) <= maxCrowd && (isDistinctive || e.Emitter != 0 && e.Emitter == l.Emitter):
			j.run(at, l)
			kind |= index.Require
		default:
			kind |= index.MayRequire
		}
	}
	if kind != 0 {
		at.infer(index.Events.Ref(e.Text), kind, index.ByEvent)
	}
}

// sendSymbol joins an event by its class, by one that it extends, or by its signal. A function is a job,
// and so is a method that a sender gives as its own handler.
func (j *joiner) sendSymbol(at site, e naming.Event, listeners map[topic][]listener) {
	subject, ok := j.symbols[e.Symbol]
	if !ok {
		return
	}
	isJob := subject.facts().Kind == index.KindFunction && subject.facts().Flags&index.Registered != 0
	if isJob || e.Handler == e.Symbol {
		at.infer(subject.ref(), index.Call, index.ByEvent)
	}
	for _, class := range j.ancestry(subject) {
		for _, l := range listeners[topic{symbol: wiring.SymbolNode(class.ref())}] {
			if l.file.at(l.Place).owner().isTest() {
				continue
			}
			if handler, ok := j.symbols[l.Handler]; ok && handler.facts().Kind.IsType() {
				j.runClass(at, listeners[topic{symbol: l.Handler}])
			} else {
				j.run(at, l)
			}
		}
	}
}

// runClass runs the methods by which a class does its job.
func (j *joiner) runClass(at site, methods []listener) {
	for _, method := range methods {
		j.run(at, method)
	}
}

func (j *joiner) run(at site, l listener) {
	if l.Handler == 0 {
		at.enter(site{l.file, l.Closure}, index.ByEvent)
	} else if handler, ok := j.symbols[l.Handler]; ok {
		at.infer(handler.ref(), index.Call, index.ByEvent)
	}
}

// ancestry returns a class and those that it extends, each before its own bases.
func (j *joiner) ancestry(class symbol) []symbol {
	return index.Ancestry(class, func(heir symbol) (bases []symbol) {
		for _, use := range heir.notable {
			if base, ok := j.symbols[wiring.SymbolNode(use.To)]; ok && use.From == heir.i &&
				use.Kind&index.Extend != 0 {
				bases = append(bases, base)
			}
		}
		return bases
	})
}
