package wiring

// This file follows values through one file's program.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A Meaning is a symbol that a name stands for.
type Meaning struct {
	Ref     index.Ref
	Kind    index.Kind
	IsPlace bool // it holds a function that is not its own, as an interface's method does

	Signature string // it may be empty
}

func (m Meaning) isCode() bool { return !m.IsPlace && (m.Kind.Callable() || m.Kind.IsType()) }

// A Source is a file whose names are resolved.
type Source struct {
	File    *index.File
	Text    *source.Text
	Program *syntax.Expr

	Bases     []Heir            // those that its mentions name, and that are not the project's
	Libraries map[string]string // see [syntax.Document]

	Meanings func(offset int) []Meaning // of the name that is declared or used there
	OwnerAt  func(offset int) int
}

// Extract gives a file's facts their wiring.
func (c *Conventions) Extract(s Source) {
	x := &extractor{
		Conventions: c, Source: s, private: map[Node]bool{}, code: map[Node]*syntax.Expr{}, holds: map[string]bool{},
		assigned: map[Node][]assignment{}, tables: map[Node]*syntax.Expr{}, picked: map[Node]Node{},
		parameters: map[Node]bool{}, built: map[Node]bool{}, own: SymbolNode(index.Ref{Path: s.File.Path}),
	}
	x.scope = &scope{node: x.own, variables: map[string]*variable{}}
	if s.Program != nil {
		x.evaluate(s.Program)
	}
	for _, heir := range s.Bases {
		x.extend(heir.Class, heir.Base)
	}
	x.addFileRoutes()
	x.readStrings()
	x.addConstants()
	x.prune()
	s.File.Wiring = x.Encode()
}

type extractor struct {
	*Conventions
	Source
	Facts

	own     Node
	scope   *scope
	class   Node          // the one whose members are being read
	chain   *syntax.Expr  // the outermost call of the chain that is being read
	private map[Node]bool // the nodes that no other file can name

	parameters map[Node]bool         // those of the file's own functions
	code       map[Node]*syntax.Expr // the functions and classes; nil for another file's
	holds      map[string]bool       // whether the text holds each word that a framework needs
	urls       []Text                // that the test being read has spelled so far
	built      map[Node]bool         // the routers and clients that calls have made, and their variables
	made       int                   // counts the nodes that have been made

	assigned    map[Node][]assignment
	values      []value
	tables      map[Node]*syntax.Expr // the lists of paths that names hold
	picked      map[Node]Node         // the variables of patterns, each with the member of a result that it is
	isUnrolling bool
}

// A scope is a function's variables.
type scope struct {
	outer     *scope
	node      Node
	name      string // of the function, or of what it is assigned to
	span      syntax.Span
	variables map[string]*variable
}

type variable struct {
	node   Node
	branch syntax.Span // in which it was first given a router
}

func (x *extractor) newNode() Node {
	x.made++
	n := x.own.parameter(-x.made)
	x.private[n] = true
	return n
}

// derived returns a node's parameter or result, which is private if the node is.
func (x *extractor) derived(whole, part Node) Node {
	if x.private[whole] {
		x.private[part] = true
	}
	return part
}

// variable returns the variable of a name. One that nothing declares is the file's.
func (x *extractor) variable(name string) *variable {
	s := x.scope
	for s.variables[name] == nil && s.outer != nil {
		s = s.outer
	}
	if s.variables[name] == nil {
		s.variables[name] = &variable{node: x.newNode()}
	}
	return s.variables[name]
}

func (x *extractor) site(e *syntax.Expr) Site {
	s := Site{From: x.OwnerAt(e.Start)}
	s.Line, s.Col = x.Text.Position(e.Start)
	s.EndLine, s.EndCol = x.Text.Position(e.End)
	return s
}

// siteOfCall returns a call's site, from the name that it calls.
func (x *extractor) siteOfCall(call *syntax.Expr) Site {
	if call.Of.Is(syntax.Name, syntax.Select) {
		return x.site(&syntax.Expr{Span: syntax.Span{Start: call.Of.At, End: call.End}})
	}
	return x.site(call)
}

func (x *extractor) flow(to, from []Node, at int) {
	for _, t := range to {
		for _, f := range from {
			if t != f {
				x.Flows = append(x.Flows, Flow{t, f, x.OwnerAt(at)})
			}
		}
	}
}

// store is like flow, and also lets calls of the place give their arguments to a function put in it.
func (x *extractor) store(to, from []Node, at int) {
	x.flow(to, from, at)
	for _, f := range from {
		function := x.code[f]
		if !function.Is(syntax.Function) {
			continue
		}
		for _, t := range to {
			for i := range x.parametersOf(function) {
				x.flow([]Node{x.derived(f, f.parameter(i))}, []Node{x.derived(t, t.parameter(i))}, at)
			}
			x.flow([]Node{x.derived(t, t.Result())}, []Node{x.derived(f, f.Result())}, at)
		}
	}
}

func (x *extractor) evaluateAll(list []*syntax.Expr) (nodes []Node) {
	for _, e := range list {
		nodes = append(nodes, x.evaluate(e)...)
	}
	return nodes
}

// evaluate records what an expression does, and returns the nodes of its value.
func (x *extractor) evaluate(e *syntax.Expr) []Node {
	if e == nil {
		return nil
	}
	switch e.Form {
	case syntax.Name, syntax.Select:
		return x.read(e, x.evaluate(e.Of))
	case syntax.Literal:
		x.noteURL(e)
	case syntax.Index:
		return x.evaluate(e.Of)
	case syntax.Call:
		return x.call(e, nil)
	case syntax.List, syntax.Concat:
		x.noteURL(e)
		return x.evaluateAll(e.Args)
	case syntax.Pair:
		return x.evaluateArgument(new(callSite), e)
	case syntax.Assign:
		return x.assign(e)
	case syntax.Return:
		x.noteResult(e.Arg(0))
		x.store([]Node{x.derived(x.scope.node, x.scope.node.Result())}, x.evaluateResult(e), e.Start)
	case syntax.Function:
		return x.function(e, x.declaredBy(e))
	case syntax.Class:
		return x.readClass(e)
	default:
		x.evaluateAll(e.Args)
	}
	return nil
}

// meanings returns what an expression's name stands for, if it has one.
func (x *extractor) meanings(e *syntax.Expr) []Meaning {
	if e.At == 0 && e.Start > 0 || isMadeUp(e) {
		return nil
	}
	return x.Meanings(e.At)
}

// symbolsOf returns the nodes of the symbols that a name stands for.
func (x *extractor) symbolsOf(e *syntax.Expr) (nodes []Node) {
	for _, m := range x.meanings(e) {
		n := SymbolNode(m.Ref)
		if _, known := x.code[n]; m.isCode() && !known {
			x.code[n] = nil
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// declaredBy returns the node of the symbol that an expression's name declares, or zero.
func (x *extractor) declaredBy(e *syntax.Expr) Node {
	symbol := &x.File.Symbols[x.OwnerAt(e.At)]
	isItsName := func(d index.Decl) bool { return d.Name == e.At }
	if e.At < e.Start || symbol.Name == "" || !slices.ContainsFunc(symbol.Decls, isItsName) {
		return 0
	}
	return SymbolNode(index.Ref{Path: x.File.Path, Name: symbol.Name})
}

// read returns the nodes of a name or a member, given those of its receiver.
func (x *extractor) read(e *syntax.Expr, receiver []Node) []Node {
	nodes := x.symbolsOf(e)
	spelled := x.Text.Content[e.Start:e.End]
	switch {
	case slices.Contains(x.Exports, spelled):
		return append(nodes, x.own)
	case len(nodes) > 0:
		return nodes
	case x.isReceiver(spelled):
		return nil
	case e.Form == syntax.Name:
		return []Node{x.variable(e.Text).node}
	case slices.ContainsFunc(x.rulesNamed(e.Text), func(c candidate) bool { return c.Does == Pass && x.fits(c, e) }):
		return receiver
	case e.Of.Is(syntax.Name) && x.isReceiver(e.Of.Text):
		return []Node{x.variable(spelled).node}
	}
	return nil
}

func (x *extractor) assign(e *syntax.Expr) []Node {
	if e.Of == nil {
		return nil
	}
	targets := Elements(e.Of)
	if len(e.Args) > 1 && x.unroll(e.Arg(0), targets, e.Args[1:]) {
		x.evaluate(e.Arg(0))
		return nil
	}
	text := x.assignedText(e)
	for _, target := range targets {
		if e.Declares && target.Is(syntax.Name) && x.scope.variables[target.Text] == nil {
			x.scope.variables[target.Text] = &variable{node: x.newNode()}
		}
	}
	var value []Node
	own := x.declaredBy(e.Of)
	if e.Arg(0).Is(syntax.Function) && own != 0 && x.File.Symbols[x.OwnerAt(e.Of.At)].Kind.Callable() {
		value = x.function(e.Arg(0), own)
	} else {
		value = x.evaluate(e.Arg(0))
	}
	x.rebind(e, value)
	for _, target := range targets {
		places, from := x.evaluate(target), value
		if e.Of.Is(syntax.List) {
			places, from = x.destructure(target, e.Arg(0), places, value)
		}
		x.store(places, from, e.Start)
		x.noteAssignment(target, text, e.Branch)
	}
	x.noteTable(e.Of, e.Arg(0))
	x.noteMacroRows(e)
	x.define(e, value)
	x.evaluateAll(e.Args[min(len(e.Args), 1):])
	return value
}

// rebind makes a variable a new one when it is surely given a second router, so that each keeps its own routes.
func (x *extractor) rebind(assignment *syntax.Expr, value []Node) {
	v := x.scope.variables[assignment.Of.Text]
	if v == nil || !assignment.Of.Is(syntax.Name) || !assignment.Arg(0).Is(syntax.Call) || !x.hasBuilt(value) {
		return
	}
	isSure := assignment.Declares || assignment.Branch == v.branch
	if x.built[v.node] && isSure && !strings.Contains(x.between(assignment.Of, assignment.Arg(0)), "+") {
		v.node = x.newNode()
	}
	if !x.built[v.node] {
		x.built[v.node], v.branch = true, assignment.Branch
	}
}

func (x *extractor) hasBuilt(nodes []Node) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool { return x.built[n] })
}

// destructure returns the places that a name in a pattern stands for, and what they are given: the
// member that it is named after if that is a symbol, or else all of the value.
func (x *extractor) destructure(name, whole *syntax.Expr, places, value []Node) (to, from []Node) {
	own := x.declaredBy(name)
	if member := x.returnedMember(whole, name.Text); member != 0 && len(places) > 0 {
		x.picked[places[0]] = member
	}
	if own == 0 || len(places) == 1 {
		return places, value
	}
	return []Node{own}, slices.DeleteFunc(places, func(n Node) bool { return n == own })
}

// isReceiver reports whether a name stands for a method's object, and is no ordinary variable that is spelled so.
func (x *extractor) isReceiver(name string) bool {
	if !slices.Contains(x.Receivers, name) {
		return false
	}
	for s := x.scope; s != nil; s = s.outer {
		if s.variables[name] != nil {
			return false
		}
	}
	return true
}

// parametersOf returns those of a function that take arguments.
func (x *extractor) parametersOf(function *syntax.Expr) []*syntax.Expr {
	if len(function.Params) > 0 && slices.Contains(x.Receivers, function.Params[0].Text) || x.isExtension(function) {
		return function.Params[1:]
	}
	return function.Params
}

// isExtension reports whether a function's first parameter takes the receiver of its calls.
func (x *extractor) isExtension(function *syntax.Expr) bool {
	return x.Extension != "" && len(function.Params) > 0 &&
		strings.HasPrefix(x.Text.Content[function.Params[0].Start:], x.Extension)
}

// function reads a function, given its node if it is a symbol.
func (x *extractor) function(e *syntax.Expr, node Node) []Node {
	if node == 0 {
		node = x.newNode()
		x.Closures = append(x.Closures, Closure{x.site(e), node})
		if e.Text != "" { // a local function, or a method of a literal
			x.scope.variables[e.Text] = &variable{node: node}
		}
	}
	x.code[node] = e
	if x.scope.outer == nil && x.File.Symbols[0].Flags&index.TestCase == 0 {
		x.urls = nil
	}
	if e.Text != "" {
		x.store(x.symbolsOf(e), []Node{node}, e.At)
	}
	x.decorate(e, node)
	x.noteOverride(e)

	inner := &scope{outer: x.scope, node: node, name: x.nameOf(e), span: e.Span, variables: map[string]*variable{}}
	if x.isExtension(e) {
		inner.variables[e.Params[0].Text] = &variable{node: SharedNode(x.Extension + e.Text)}
	}
	for i, param := range x.parametersOf(e) {
		own := x.derived(node, node.parameter(i))
		inner.variables[param.Text] = &variable{node: own}
		x.assigned[own] = []assignment{{text: x.parameterText(node, i, param)}}
		x.parameters[own] = true
		given := append(x.evaluateAll(param.Args), x.derived(node, node.part(param.Text)))
		for _, m := range x.meanings(param) {
			if m.Kind.Callable() { // it is injected, as a fixture is
				given = append(given, SymbolNode(m.Ref).Result())
			} else { // it declares a field
				x.flow([]Node{SymbolNode(m.Ref)}, []Node{own}, param.At)
			}
		}
		x.flow([]Node{own}, given, param.At)
	}
	outer, chain := x.scope, x.chain
	x.scope, x.chain = inner, nil
	x.evaluateAll(e.Args)
	x.scope, x.chain = outer, chain
	return []Node{node}
}

// nameOf returns a function's name, or else the last word before it on its line.
func (x *extractor) nameOf(function *syntax.Expr) string {
	if function.Text != "" {
		return function.Text
	}
	const margin = 40
	before := strings.TrimRight(x.Text.Content[max(function.Start-margin, 0):function.Start], " =:")
	return before[strings.LastIndexAny(before, " \t\n(,")+1:]
}

func (x *extractor) readClass(e *syntax.Expr) []Node {
	node := x.declaredBy(e)
	if node == 0 {
		node = x.newNode()
	} else {
		x.noteBases(e)
	}
	x.code[node] = e
	x.decorate(e, node)
	outer := x.class
	x.class = node
	x.evaluateAll(e.Args)
	x.class = outer
	return []Node{node}
}

// decorate hands a function or a class to each of its decorators.
func (x *extractor) decorate(e *syntax.Expr, node Node) {
	for _, decorator := range e.Decorators {
		call := decorator
		if !call.Is(syntax.Call) {
			call = &syntax.Expr{Form: syntax.Call, Span: decorator.Span, Of: decorator}
		}
		callees := x.call(call, &decorated{e, node})
		if call != decorator {
			callees = x.symbolsOf(decorator)
		}
		for _, callee := range callees {
			x.flow([]Node{x.derived(callee, callee.parameter(0))}, []Node{node}, e.At)
		}
	}
}
