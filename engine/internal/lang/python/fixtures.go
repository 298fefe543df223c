package python

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// This file reads pytest's fixtures, which tests ask for by name.

// setUpNames are run around each test of their class or module.
var setUpNames = strings.Fields(`setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpTestData
	setUpModule tearDownModule setup_method teardown_method setup_class teardown_class
	setup_function teardown_function setup_module teardown_module`)

// fixtureOf returns what a function offers to tests, and whether it is a fixture at all.
func (r *reader) fixtureOf(f *syntax.Found) (offer syntax.Offer, isFixture bool) {
	offer = syntax.Offer{Name: f.Name, Auto: r.Test && slices.Contains(setUpNames, f.Name)}
	isFixture = offer.Auto
	for _, decorator := range decorators(f.Node) {
		if !calleeOf(decorator).Says("fixture", "yield_fixture") {
			continue
		}
		isFixture = true
		name, _ := r.Unquote(keyword(decorator, "name").Span())
		offer.Name = cmp.Or(name, offer.Name)
		offer.Auto = offer.Auto || keyword(decorator, "autouse").Says("True")
	}
	return offer, isFixture
}

// keyword returns the value that a call gives a keyword.
func keyword(call tree.Node, name string) tree.Node {
	for argument := range call.Field("arguments").Children() {
		if argument.Is("keyword_argument") && argument.Field("name").Says(name) {
			return argument.Field("value")
		}
	}
	return tree.Node{}
}

// mentionFixtures mentions the fixtures that each test and fixture asks for.
func (s scanner) mentionFixtures() {
	fixtures := map[int]bool{}
	for _, offer := range s.Offers {
		fixtures[offer.Symbol] = true
	}
	for i, symbol := range s.File.Symbols {
		if symbol.Flags&index.TestCase == 0 && !fixtures[i] {
			continue
		}
		function := s.functions[symbol.Name]
		given := map[string]bool{}
		for _, code := range s.marksAround(symbol.Name) {
			for n := range code.All() {
				s.mentionMark(n, i, given)
			}
		}
		for parameter := range function.Field("parameters").Children() {
			name := syntax.Head(parameter)
			isPlain := parameter.Is("identifier", "typed_parameter") && name.Start() == parameter.Start()
			if !isPlain || given[name.Text()] || name.Says("self", "cls") {
				continue
			}
			s.Add(name.Text(), name.Start(), syntax.Requested, index.Call)
			if parameter == name {
				s.trace(name.Text(), function.Field("body"), s.LinkToLast(), "")
			}
		}
	}
}

// marksAround returns the code that can mark a function: all of its own, the
// decorators of its classes, and any pytestmark in scope.
func (s scanner) marksAround(name string) []tree.Node {
	code := append(decorators(s.functions[name]), s.functions[name])
	for scope := name; scope != ""; {
		scope, _ = syntax.Split(scope)
		code = append(code, decorators(s.classes[scope])...)
		if i, ok := s.Symbol(syntax.Join(scope, "pytestmark")); ok {
			code = append(code, s.Tree.At(s.File.Symbols[i].Decls[0].Name).Parent())
		}
	}
	return code
}

// mentionMark reads a call that names fixtures, or that gives parameters values
// and so hides the fixtures of those names.
func (s scanner) mentionMark(call tree.Node, from int, given map[string]bool) {
	if !call.Is("call") {
		return
	}
	switch arguments := call.Field("arguments"); calleeOf(call).Text() {
	case "parametrize":
		isSeparator := func(r rune) bool { return !lexer.InWord(r) }
		for name := range strings.FieldsFuncSeq(arguments.Child(0).Text(), isSeparator) {
			given[name] = !keyword(call, "indirect").Exists()
		}
	case "usefixtures", "getfixturevalue":
		for argument := range arguments.Children() {
			if name, offset := s.Unquote(argument.Span()); name != "" && argument.Is("string") {
				s.Add(name, offset, syntax.Requested, index.Call).From = from
			}
		}
	}
}

// trace marks the members that a body takes from a variable which holds the result of a
// mention. No server can resolve them, since the parameter that the value comes from has no
// type. The variable may be assigned only by calls of the callee, and may not be narrowed.
func (s scanner) trace(variable string, body tree.Node, source syntax.Link, callee string) {
	var members []tree.Node
	for n := range body.All() {
		if !n.Is("identifier") || !n.Says(variable) || n.Has("member") || n.Has("key") {
			continue
		}
		outer := n.Parent()
		isBound := syntax.Whole(n).Has("local") || n.Has("local.function")
		isFromCallee := callee != "" && outer.Is("assignment") && outer.Field("right").Field("function").Says(callee)
		switch {
		case outer.Is("attribute"):
			members = append(members, outer.Field("attribute"))
		case isBound && !isFromCallee, outer.Parent().Field("function").Says("isinstance", "type"):
			return
		}
	}
	traced := map[string]bool{}
	for _, member := range members {
		i, isMentioned := s.at[member].Get()
		if !isMentioned || s.Mentions[i].Links.Producer.Exists() {
			continue
		}
		s.Mentions[i].Links.Producer = source
		call := member.Parent().Parent()
		target := call.Parent().Field("left")
		keepsResult := member.Parent().Role() == "function" && call.Parent().Is("assignment")
		if keepsResult && target.Is("identifier") && !traced[target.Text()] {
			traced[target.Text()] = true
			s.trace(target.Text(), body, s.at[member], member.Parent().Text())
		}
	}
}
