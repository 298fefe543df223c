package wiring

// This file keeps track of the strings that variables and fields hold, that functions return, and that calls give.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An assignment is one string that a place is given.
type assignment struct {
	text   Text
	branch syntax.Span // the code for which it has surely been made; empty for all that follows
	scope  *scope
}

// A value is a constant that is recorded if any of its node's could be a part of a URL.
type value struct {
	Constant
	matters bool
}

func (x *extractor) isOwnMember(e *syntax.Expr) bool {
	return x.class != 0 && e.Is(syntax.Select) && e.Of.Is(syntax.Name) && x.isReceiver(e.Of.Text)
}

// placeOf returns the part that stands for all that a name ever holds, and the node of its assignments.
// A local variable has no such part.
func (x *extractor) placeOf(e *syntax.Expr) (whole Part, node Node) {
	if x.isOwnMember(e) {
		return Part{Form: Member, Node: x.class, Name: e.Text}, x.class.Member(e.Text)
	}
	if meanings := x.meanings(e); len(meanings) > 0 && !x.isLocal(e) {
		node = SymbolNode(meanings[0].Ref)
		return Part{Node: node}, node
	}
	for s := x.scope; s != nil && e.Is(syntax.Name); s = s.outer {
		if v := s.variables[e.Text]; v != nil {
			return Part{}, v.node
		}
	}
	return Part{}, 0
}

// textOfName returns what the assignments that may come last before a name have given it.
func (x *extractor) textOfName(e *syntax.Expr) Text {
	if e.Is(syntax.Select) && e.Of.Is(syntax.Name) && isOption(e.Text) {
		if options := x.textOfName(e.Of); len(options) == 1 && options[0].Form == Parameter {
			return Text{{Form: Parameter, Node: options[0].Node, Name: e.Text}}
		}
	}
	whole, node := x.placeOf(e)
	var texts []Text
	for _, a := range slices.Backward(x.assigned[node]) {
		if whole.Node != 0 && a.scope != x.scope {
			break
		}
		texts = append(texts, a.text)
		if a.branch == (syntax.Span{}) || a.branch.Holds(e.Start) {
			return choice(texts...).bounded()
		}
		if len(texts) > maxAssignments {
			return unknown
		}
	}
	if whole.Node != 0 {
		return Text{whole}
	}
	return choice(texts...).bounded()
}

// maxAssignments bounds those that one read of a variable is taken to see.
const maxAssignments = 16

// assignedText returns the string that an assignment gives its target.
func (x *extractor) assignedText(e *syntax.Expr) Text {
	if len(e.Args) != 1 || !e.Of.Is(syntax.Name, syntax.Select) { // a loop, or a pattern
		return unknown
	}
	switch strings.TrimSpace(x.between(e.Of, e.Arg(0))) {
	case "+=", ".=":
		return slices.Concat(x.textOf(e.Of), x.textOf(e.Arg(0))).bounded()
	case "||=", "??=":
		return choice(x.textOf(e.Of), x.textOf(e.Arg(0))).bounded()
	}
	return x.textOf(e.Arg(0)).bounded()
}

// noteAssignment remembers the string that a name is given.
func (x *extractor) noteAssignment(target *syntax.Expr, text Text, branch syntax.Span) {
	whole, node := x.placeOf(target)
	if node == 0 || target.Is(syntax.Select) && whole.Form != Member && x.declaredBy(target) == 0 {
		return // another object's field says nothing of the rest of its class
	}
	isOuter := whole.Node == 0 && x.scope.variables[target.Text] == nil
	if isOuter && !x.scope.span.Holds(branch.Start) {
		branch = x.scope.span
	}
	x.assigned[node] = append(x.assigned[node], assignment{text, branch, x.scope})
	if whole.Node != 0 {
		x.noteValue(node, target.Text, text)
	}
}

// noteValue keeps a string that a symbol or a member is set to.
func (x *extractor) noteValue(node Node, name string, text Text) {
	if !text.isURL() && text.mayHave(func(p Part) bool { return isProse(p.Literal) }) {
		text = unknown
	}
	matters := len(text) == 0 || text.hasLiteral() || text.HasPath() || isAboutURLs(name) && text.hasNode()
	x.values = append(x.values, value{Constant{Node: node, Text: text}, matters})
}

// noteResult keeps a string that the function being read returns.
func (x *extractor) noteResult(e *syntax.Expr) {
	if e == nil {
		return
	}
	text := x.textOf(e).bounded()
	passesURL := text.Any(func(p Part) bool { return p.Form == Parameter && isAboutURLs(p.Name) })
	isWorded := text.hasLiteral() || isAboutURLs(x.scope.name)
	matters := text.HasPath() && (isWorded || text[0].Form != Result) || isWorded && passesURL ||
		isAboutURLs(x.scope.name) && (text.hasNode() || text.hasLiteral())
	x.values = append(x.values, value{Constant{x.scope.node.Result(), x.scope.node, text}, matters})
}

// addConstants records all the values of each node that has one which matters.
func (x *extractor) addConstants() {
	matters := map[Node]bool{}
	for _, v := range x.values {
		if v.matters {
			matters[v.Node] = true
		}
	}
	for _, v := range x.values {
		if matters[v.Node] {
			x.Constants = append(x.Constants, v.Constant)
		}
	}
}

// parameterText returns the string of a function's parameter, given its place from 0.
func (x *extractor) parameterText(function Node, i int, param *syntax.Expr) Text {
	for _, m := range x.meanings(param) {
		if m.Kind.Callable() { // it is injected, as a fixture is
			return Text{{Form: Result, Node: SymbolNode(m.Ref)}}
		}
	}
	part := Part{Form: Parameter, Node: function, Name: param.Text, Index: i + 1}
	if param.Arg(0).Is(syntax.Literal, syntax.Concat, syntax.Name, syntax.Select) {
		part.Args = []Argument{{Text: x.verbOf(param.Arg(0))}}
	}
	return Text{part}
}

// wordParameter matches a signature whose first parameter may pick one of several routes.
var wordParameter = lazy.Regexp(`\( ?(?:self, )?(?:type|kind|resource|entity|collection|action)\b`)

// supply records the strings of a call that may give a function its URL.
func (x *extractor) supply(site *callSite, callees []Node) {
	call := site.Expr
	meanings := x.meanings(call.Of)
	if len(call.Args) == 0 || len(meanings) > 0 && meanings[0].Ref.IsOutside() {
		return
	}
	if member := x.pickedBy(call.Of, callees); member != 0 {
		callees = []Node{member}
	} else if len(meanings) == 0 && !x.isLocal(call.Of) {
		return
	}
	// A test's request must not be lost for being spelled in an unusual way.
	isTestHelper := x.File.Symbols[0].Flags&index.TestCode != 0 &&
		(verbIn(call.Callee()) != "" || x.isClient(call.Of) || slices.ContainsFunc(callees, x.takesURL))
	takesWord := len(meanings) > 0 && meanings[0].Kind.Callable() && wordParameter().MatchString(meanings[0].Signature)
	isVerbOfClient := slices.Contains(Verbs, strings.ToUpper(call.Callee())) && x.isClient(call.Of.Of)
	if !isTestHelper && !takesWord && !isVerbOfClient && !slices.ContainsFunc(call.Args, x.mayBeURL) {
		return
	}
	args := x.argumentsOf(call)
	var handlers []Node
	for _, arg := range call.Args[1:] {
		if !isTestHelper && x.namesCode(arg) {
			handlers = append(handlers, action{extractor: x, call: *site}.handlers(arg)...)
		}
	}
	for _, callee := range callees {
		x.Supplies = append(x.Supplies, Supply{x.siteOfCall(call), callee, args, handlers})
	}
}

// namesCode reports whether an expression is a function, or a call of one of the project's or with one.
func (x *extractor) namesCode(e *syntax.Expr) bool {
	if e.Is(syntax.Call) {
		return x.namesCode(e.Of) || slices.ContainsFunc(e.Args, x.namesCode)
	}
	return e.Is(syntax.Function) ||
		e.Is(syntax.Name, syntax.Select) && slices.ContainsFunc(x.meanings(e), Meaning.isCode)
}

// evaluateResult returns the nodes of what a statement returns. Of a literal, it keeps apart each
// function that takes a URL, so that a client's "get" is not its "post".
func (x *extractor) evaluateResult(statement *syntax.Expr) (nodes []Node) {
	result := statement.Arg(0)
	if !result.Is(syntax.List) || len(statement.Args) > 1 {
		return x.evaluateAll(statement.Args)
	}
	for _, item := range result.Args {
		own := x.evaluate(item)
		nodes = append(nodes, own...)
		if item.Is(syntax.Pair, syntax.Function) && (verbIn(item.Text) != "" || slices.ContainsFunc(own, x.takesURL)) {
			x.flow([]Node{x.derived(x.scope.node, x.scope.node.Result().Member(item.Text))}, own, item.Start)
		}
	}
	return nodes
}

// returnedMember returns the node of a member of the literal that an expression has from a call, or zero.
func (x *extractor) returnedMember(e *syntax.Expr, name string) Node {
	if text := x.textOf(e); len(text) == 1 && text[0].Form == Result && text[0].Name == "" {
		return text[0].Node.Result().Member(name)
	}
	return 0
}

// pickedBy returns the member of a returned literal that a callee is, or zero.
func (x *extractor) pickedBy(callee *syntax.Expr, nodes []Node) Node {
	switch {
	case len(nodes) > 0:
		return x.picked[nodes[0]]
	case callee.Is(syntax.Select) &&
		(callee.Of.Is(syntax.Name) || callee.Of.Is(syntax.Call) && callee.Of.Of.Is(syntax.Name)):
		return x.returnedMember(callee.Of, callee.Text)
	}
	return 0
}

// takesURL reports whether a function of the file has a parameter that is named as URLs are.
func (x *extractor) takesURL(function Node) bool {
	e := x.code[function]
	return e.Is(syntax.Function) &&
		slices.ContainsFunc(e.Params, func(p *syntax.Expr) bool { return isAboutURLs(p.Text) })
}

// mayBeURL reports whether an argument is written or named as URLs are.
func (x *extractor) mayBeURL(e *syntax.Expr) bool {
	switch {
	case e.Is(syntax.List) && len(e.Choices) > 0:
		return slices.ContainsFunc(e.Choices, x.mayBeURL)
	case e.Is(syntax.List):
		return slices.ContainsFunc(e.Args, func(pair *syntax.Expr) bool {
			return pair.Is(syntax.Pair) && isAboutURLs(pair.Text) && x.textOf(pair).HasPath()
		})
	case e.Is(syntax.Pair):
		return x.mayBeURL(e.Arg(0))
	case e.Is(syntax.Literal, syntax.Concat):
		return x.textOf(e).HasPath() || slices.ContainsFunc(e.Args, x.mayBeURL)
	case !e.Is(syntax.Name, syntax.Select, syntax.Call):
		return false
	}
	named := e
	if e.Is(syntax.Call) {
		named = e.Of
	}
	if isAboutURLs(named.Callee()) || named.Is(syntax.Select) && isAboutURLs(named.Of.Callee()) {
		return x.textOf(e).hasNode() || x.textOf(e).hasLiteral()
	}
	return !e.Is(syntax.Select) && x.textOf(e).HasPath()
}
