package join

// This file works out each string that a text may be, across files.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A speller knows the strings of all files. Each *value* that it gives is a text of nothing but
// literals, names of routes, unknown parts, and parameters that no call has yet been chosen for.
type speller struct {
	*lineage
	constants map[wiring.Node][]wiring.Constant
	supplies  map[wiring.Node][]supply // by the function that they call
	read      map[wiring.Node]bool     // see routing
	traces    map[wiring.Node][]step

	steps int  // that the text being worked out has taken
	isURL bool // it is a request's, so only what is written counts after a question mark
}

type supply struct {
	site
	args     []wiring.Argument
	handlers []wiring.Node
}

// A frame is a call whose arguments stand for a function's parameters.
type frame struct {
	function wiring.Node
	args     []wiring.Argument
	caller   *frame // in which the arguments are read; nil where parameters are left as they are
	isResult bool   // its result is being worked out
}

// isInside reports whether a call of a function has not yet returned, so that another would be a recursion.
func (f *frame) isInside(function wiring.Node) bool {
	return f != nil && function != 0 && (f.function == function && f.isResult || f.caller.isInside(function))
}

// anyCall is the frame in which a parameter is whatever any call gives it.
var anyCall = new(frame)

// The bounds on the work for one text. What lies past them is unknown.
const (
	maxValues = 128
	maxSteps  = 4000
	maxDepth  = 12
)

var unknown = []wiring.Text{{{}}}

func newSpeller(j *joiner) *speller {
	s := &speller{
		lineage: newLineage(j), constants: map[wiring.Node][]wiring.Constant{}, supplies: map[wiring.Node][]supply{},
		read: map[wiring.Node]bool{}, traces: map[wiring.Node][]step{},
	}
	for _, f := range j.files {
		for _, c := range f.wiring.Constants {
			s.constants[c.Node] = append(s.constants[c.Node], c)
		}
		for _, call := range f.wiring.Supplies {
			made := supply{site{f, call.Site}, call.Args, call.Handlers}
			for _, callee := range s.trace(call.Callee) {
				s.supplies[callee.node] = append(s.supplies[callee.node], made)
			}
		}
	}
	return s
}

// trace is that of the joiner, and notes the nodes as read.
func (s *speller) trace(start wiring.Node) []step {
	if s.traces[start] == nil {
		s.traces[start] = s.joiner.trace(start)
		for _, step := range s.traces[start] {
			s.read[step.node] = true
		}
	}
	return s.traces[start]
}

// spellAll returns the strings that a route's text may be. Where some are wholly known, those
// with holes are left out: they are what a setting may make of it.
func (s *speller) spellAll(text wiring.Text) []string {
	s.steps, s.isURL = 0, false
	var known, partial []string
	for _, value := range s.values(text, anyCall, 0) {
		if spelled := written(value); strings.Contains(spelled, urlpath.Hole) {
			partial = append(partial, spelled)
		} else {
			known = append(known, spelled)
		}
	}
	if len(known) == 0 {
		return partial
	}
	return known
}

// within returns what a route's text is in one call.
func (s *speller) within(text wiring.Text, in *frame) wiring.Text {
	s.steps, s.isURL = 0, false
	choice := wiring.Part{Form: wiring.Choice}
	for _, value := range s.values(text, in, 0) {
		choice.Args = append(choice.Args, wiring.Argument{Text: value})
	}
	return wiring.Text{choice}
}

// spell returns the first of the strings that a text may be.
func (s *speller) spell(text wiring.Text) string { return s.spellAll(text)[0] }

// urls returns the values of some texts that are a request's.
func (s *speller) urls(texts []wiring.Text, in *frame) (values []wiring.Text) {
	s.steps, s.isURL = 0, true
	for _, text := range texts {
		values = union(values, s.values(text, in, 0))
	}
	return values
}

// written returns a value with a hole for each part that is not known.
func written(value wiring.Text) string {
	var b strings.Builder
	for _, part := range value {
		if part.Literal != "" {
			b.WriteString(part.Literal)
		} else if !strings.HasSuffix(b.String(), urlpath.Hole) {
			b.WriteString(urlpath.Hole)
		}
	}
	return b.String()
}

func hasQuery(value wiring.Text) bool {
	return slices.ContainsFunc(value, func(p wiring.Part) bool { return strings.Contains(p.Literal, "?") })
}

// union adds the values that are new. Past the bound, one that is unknown stands for the rest.
func union(values, more []wiring.Text) []wiring.Text {
	isSame := func(a, b wiring.Part) bool { return a.Literal == b.Literal && a.Node == b.Node && a.Name == b.Name }
	for _, value := range more {
		if len(values) >= maxValues {
			value = unknown[0]
		}
		if !slices.ContainsFunc(values, func(old wiring.Text) bool { return slices.EqualFunc(old, value, isSame) }) {
			values = append(values, value)
		}
	}
	return values
}

// values returns one or more.
func (s *speller) values(text wiring.Text, in *frame, depth int) []wiring.Text {
	values := []wiring.Text{nil}
	for _, part := range text {
		ends := s.valuesOf(part, in, depth)
		var longer []wiring.Text
		for _, start := range values {
			if s.isURL && part.Literal == "" && hasQuery(start) {
				longer = union(longer, []wiring.Text{slices.Concat(start, unknown[0])})
				continue
			}
			for _, end := range ends {
				longer = union(longer, []wiring.Text{slices.Concat(start, end)})
			}
		}
		values = longer
	}
	return values
}

func (s *speller) valuesOf(part wiring.Part, in *frame, depth int) (values []wiring.Text) {
	if part.Literal != "" || part.Node == 0 && part.Form == 0 {
		return []wiring.Text{{part}}
	}
	if s.steps++; s.steps > maxSteps || depth > maxDepth {
		return unknown
	}
	switch part.Form {
	case wiring.Choice:
		for _, choice := range part.Args {
			values = union(values, s.values(choice.Text, in, depth))
		}
	case wiring.Parameter:
		values = s.valuesOfParameter(part, in, depth+1)
	case wiring.Setting:
		values = s.valuesOfSetting(part, in, depth+1)
	default:
		values = s.valuesHeld(part, in, depth+1)
	}
	if len(values) == 0 {
		return unknown
	}
	return values
}

func (s *speller) valuesOfParameter(part wiring.Part, in *frame, depth int) (values []wiring.Text) {
	switch {
	case in == nil:
		return []wiring.Text{{part}}
	case in.function == part.Node:
		if text, ok := given(in.args, part); ok {
			return s.values(text, in.caller, depth)
		}
	default:
		for _, call := range s.supplies[part.Node] {
			values = union(values, s.valuesOf(part, &frame{function: part.Node, args: call.args, caller: anyCall}, depth))
		}
		if len(values) > 0 {
			return values
		}
		values = unknown // a call that gives no URL is not recorded
	}
	for _, fallback := range part.Args {
		values = union(slices.Clip(values), s.values(fallback.Text, anyCall, depth))
	}
	return values
}

func (s *speller) valuesOfSetting(part wiring.Part, in *frame, depth int) (values []wiring.Text) {
	var holder symbol
	constants := s.constantsOf(part.Node, false)
	if class := s.symbols[part.Node]; class.isClass() {
		holder, constants = s.nearestConstants(class, part.Name, false)
	}
	if holder.file == nil && len(constants) == 0 {
		return s.values(part.Args[0].Text, in, depth)
	}
	for _, c := range constants {
		values = union(values, s.values(c.Text, anyCall, depth))
	}
	return values
}

// given returns what some arguments give a parameter.
func given(args []wiring.Argument, parameter wiring.Part) (wiring.Text, bool) {
	place := 0
	for _, arg := range args {
		if arg.Name == "" {
			place++
		}
		if arg.Name == "" && place == parameter.Index || arg.Name != "" && arg.Name == parameter.Name {
			return arg.Text, true
		}
	}
	return nil, false
}

// valuesHeld returns those of a symbol, of a member, or of a call of either.
func (s *speller) valuesHeld(part wiring.Part, in *frame, depth int) (values []wiring.Text) {
	constants, isAll := s.constantsFor(part)
	for _, c := range constants {
		call := anyCall
		if in.isInside(c.Function) {
			return unknown
		}
		if c.Function != 0 {
			call = &frame{c.Function, part.Args, in, true}
		}
		values = union(values, s.values(c.Text, call, depth))
	}
	// A field's first value says little of an object that the code only reads, and an empty one says nothing.
	held := s.symbols[part.Node]
	isData := part.Form == 0 && held.file != nil && held.facts().Kind == index.KindField &&
		!syntax.IsCapitalized(held.ref().Member()) && !slices.ContainsFunc(values, wiring.Text.HasPath)
	if _, isOfClass := s.classOf(held); isData && isOfClass && s.isURL {
		values = slices.DeleteFunc(values, func(value wiring.Text) bool { return len(value) == 0 })
	}
	if !isAll || isData {
		values = union(values, unknown)
	}
	return values
}

// constantsFor returns what a part may be. A member is what any heir of its class makes it. It
// also reports whether each of those is known.
func (s *speller) constantsFor(part wiring.Part) (constants []wiring.Constant, isAll bool) {
	isCalled := part.Form == wiring.Result
	class, name := s.symbols[part.Node], part.Name
	if name == "" && class.file != nil {
		name = class.ref().Member()
		class, _ = s.classOf(class)
	}
	switch {
	case !class.isClass() && part.Name != "":
		return s.constantsOf(part.Node.Member(part.Name), isCalled), true
	case !class.isClass():
		return s.constantsOf(part.Node, isCalled), true
	}
	isAll = true
	seen := map[symbol]bool{}
	for _, heir := range s.descent(class) {
		holder, own := s.nearestConstants(heir, name, isCalled)
		isAll = isAll && (len(own) > 0 || len(s.heirs[heir]) > 0)
		if !seen[holder] {
			seen[holder] = true
			constants = append(constants, own...)
		}
	}
	return constants, isAll
}

// nearestConstants returns those of a member, in the first of a class's ancestry that has it.
func (s *speller) nearestConstants(class symbol, name string, isCalled bool) (symbol, []wiring.Constant) {
	for _, c := range s.ancestry(class) {
		constants := s.constantsOf(c.node().Member(name), isCalled)
		member, isDeclared := s.declared(c, name)
		if isDeclared {
			constants = slices.Concat(constants, s.constantsOf(member.node(), isCalled))
		}
		if isDeclared || len(constants) > 0 {
			return c, constants
		}
	}
	return symbol{}, nil
}

func (s *speller) constantsOf(node wiring.Node, isCalled bool) (constants []wiring.Constant) {
	if !isCalled {
		s.read[node], s.read[node.Result()] = true, true
		return slices.Concat(s.constants[node], s.constants[node.Result()]) // it may be a property
	}
	for _, function := range s.trace(node) {
		s.read[function.node.Result()] = true
		constants = append(constants, s.constants[function.node.Result()]...)
	}
	return constants
}
