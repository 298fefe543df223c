package wiring

// This file follows values into calls and out of them.

import (
	"slices"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// The methods and functions of libraries that keep their arguments in a collection, that give
// what one holds, that give that to a function, and that give one of their arguments.
var (
	storing  = []string{"add", "append", "extend", "insert", "push", "put", "set", "setdefault", "unshift", "Store"}
	loading  = []string{"at", "bind", "clone", "copy", "entries", "get", "items", "iter", "pop", "shift", "unwrap", "values", "Load"}
	visiting = []string{"each", "every", "filter", "find", "forEach", "for_each", "map", "reduce", "some"}
	passing  = []string{
		"append", "cast", "enumerate", "entries", "list", "partial", "reversed", "sorted", "staticmethod",
		"useCallback", "values", "Some",
	}
)

// A decorated is the function or the class that a call is written above.
type decorated struct {
	*syntax.Expr
	node Node
}

// A callSite is a call whose parts have been evaluated.
type callSite struct {
	*syntax.Expr
	receiver []Node
	values   map[*syntax.Expr][]Node // of its arguments, and of what the literals among them hold
	target   *decorated
}

// call records a call, and returns the nodes of its result.
func (x *extractor) call(e *syntax.Expr, target *decorated) []Node {
	if isVisit(e) && x.unroll(e.Of.Of, x.rowNames(e.Arg(0)), e.Arg(0).Args) {
		return x.evaluate(e.Of.Of)
	}
	if x.isDecoration(e) {
		for _, function := range x.evaluate(e.Arg(0)) {
			x.call(e.Of, &decorated{e.Arg(0), function})
		}
		return nil
	}
	return x.plainCall(e, target)
}

func isVisit(call *syntax.Expr) bool {
	return slices.Contains(visiting, call.Callee()) && call.Arg(0).Is(syntax.Function)
}

// plainCall is like call, for one that is neither a loop over a table nor a decoration.
func (x *extractor) plainCall(e *syntax.Expr, target *decorated) []Node {
	c := &callSite{Expr: e, target: target}
	outer := x.chain
	if outer == nil {
		x.chain = e
	}
	var callees []Node
	if e.Of.Is(syntax.Name, syntax.Select) {
		c.receiver = x.evaluate(e.Of.Of)
		callees = x.read(e.Of, c.receiver)
	} else {
		callees = x.evaluate(e.Of)
	}
	if e.Of.Is(syntax.Index) {
		c.receiver = callees
	}
	chain := x.chain
	x.chain = nil
	var given []Node
	for _, arg := range e.Args {
		given = append(given, x.evaluateArgument(c, arg)...)
	}
	x.chain = chain
	result, isKnown := x.applyRules(c)
	x.chain = outer
	x.supply(c, callees)
	x.passReceiver(c)

	name := e.Callee()
	isOwn := name != "" && len(x.meanings(e.Of)) > 0
	if !isOwn && slices.Contains(x.Invokers, name) && e.Of.Is(syntax.Select) {
		for _, function := range c.receiver {
			x.Calls = append(x.Calls, Invocation{x.siteOfCall(e), function})
		}
	}
	switch {
	case isKnown, len(result) > 0 && !isOwn:
		return result
	case !isOwn && e.Of.Is(syntax.Select) && slices.Contains(storing, name):
		x.flow(c.receiver, given, e.Start)
		return nil
	case !isOwn && isVisit(e):
		for _, visitor := range c.values[e.Arg(0)] {
			parameters := []Node{x.derived(visitor, visitor.parameter(0)), x.derived(visitor, visitor.parameter(1))}
			x.flow(parameters, c.receiver, e.Start)
		}
		return c.receiver
	case !isOwn && slices.Contains(loading, name) && e.Of.Is(syntax.Select) &&
		(len(given) == 0 || !slices.Contains(passing, name)):
		return append(c.receiver, result...)
	case !isOwn && slices.Contains(passing, name) && e.Arg(0).Is(syntax.Function):
		return c.values[e.Arg(0)]
	case !isOwn && slices.Contains(passing, name):
		return given
	case e.Arg(0).Is(syntax.Literal) &&
		slices.ContainsFunc(x.meanings(e.Arg(0)), func(m Meaning) bool { return m.Kind == index.KindFile }):
		return x.symbolsOf(e.Arg(0)) // it loads a module
	}
	if !isOwn && !x.isLocal(e.Of) {
		x.handOver(c, given)
	}
	if !isOwn && e.Of.Is(syntax.Select) && e.Of.Of.Is(syntax.Call) && x.hasBuilt(c.receiver) {
		return c.receiver // it only sets an option of what its chain has made
	}
	x.callMacroRows(e)
	for _, callee := range callees {
		if _, isCode := x.code[callee]; !isCode {
			x.Calls = append(x.Calls, Invocation{x.siteOfCall(e), callee})
		}
		x.passArguments(c, callee)
		result = append(result, x.derived(callee, callee.Result()))
	}
	return result
}

// isDecoration reports whether a call applies a framework's decorator to a function, as app.get("/")(index) does.
func (x *extractor) isDecoration(e *syntax.Expr) bool {
	return e.Of.Is(syntax.Call) && len(e.Args) == 1 && e.Arg(0).Is(syntax.Name, syntax.Select) &&
		slices.ContainsFunc(x.meanings(e.Arg(0)), Meaning.isCode) &&
		slices.ContainsFunc(x.rulesNamed(e.Of.Callee()), func(c candidate) bool {
			return c.Decorates && x.fits(c, e.Of.Of)
		})
}

// isLocal reports whether an expression is a function's own variable, or one of a function around it.
func (x *extractor) isLocal(e *syntax.Expr) bool {
	for s := x.scope; s.outer != nil && e.Is(syntax.Name); s = s.outer {
		if s.variables[e.Text] != nil {
			return true
		}
	}
	return false
}

func (x *extractor) evaluateArgument(c *callSite, arg *syntax.Expr) (nodes []Node) {
	switch {
	case arg.Is(syntax.List):
		for _, item := range arg.Args {
			nodes = append(nodes, x.evaluateArgument(c, item)...)
		}
	case arg.Is(syntax.Pair):
		own := x.declaredBy(arg)
		if own != 0 && arg.Arg(0) != nil {
			x.noteValue(own, arg.Text, x.textOf(arg).bounded())
		}
		if own != 0 && arg.Arg(0).Is(syntax.Function) {
			nodes = x.function(arg.Arg(0), own)
			c.remember(arg.Arg(0), nodes)
			break
		}
		nodes = x.evaluateArgument(c, arg.Arg(0))
		x.store(x.symbolsOf(arg), nodes, arg.At)
	default:
		nodes = x.evaluate(arg)
	}
	c.remember(arg, nodes)
	return nodes
}

func (c *callSite) remember(e *syntax.Expr, nodes []Node) {
	if len(nodes) == 0 {
		return
	}
	if c.values == nil {
		c.values = map[*syntax.Expr][]Node{}
	}
	c.values[e] = nodes
}

// nodes returns those of the arguments that a rule describes.
func (c *callSite) nodes(description string) (nodes []Node) {
	if description == "receiver" {
		return c.receiver
	}
	for _, arg := range arguments(c.Expr, description) {
		nodes = append(nodes, c.values[arg]...)
	}
	return nodes
}

// passReceiver gives a router to the extension methods of a call's name, as no checker may be there to find the one.
func (x *extractor) passReceiver(c *callSite) {
	inExtension := x.code[x.scope.node].Is(syntax.Function) && x.isExtension(x.code[x.scope.node])
	if x.Extension != "" && (len(x.Routers) > 0 || inExtension) && !x.Knows(c.Callee()) {
		x.flow([]Node{SharedNode(x.Extension + c.Callee())}, c.receiver, c.Start)
	}
}

// passArguments gives a call's arguments to a callee's parameters.
func (x *extractor) passArguments(c *callSite, callee Node) {
	for i, arg := range c.Args {
		parameter := callee.parameter(i)
		if arg.Is(syntax.Pair) {
			parameter = callee.part(arg.Text)
		}
		x.flow([]Node{x.derived(callee, parameter)}, c.values[arg], arg.Start)
	}
}

// prune drops the records that no other file can complete: those of private nodes that
// nothing flows into, or that lead nowhere.
func (x *extractor) prune() {
	sources := map[Node][]Node{}
	sinks := map[Node][]Node{}
	for _, f := range x.Flows {
		sources[f.To] = append(sources[f.To], f.From)
		sinks[f.From] = append(sinks[f.From], f.To)
	}
	spread := func(edges map[Node][]Node, start []Node) map[Node]bool {
		reached := map[Node]bool{}
		for n := range edges {
			if !x.private[n] {
				start = append(start, n)
			}
		}
		for ; len(start) > 0; start = start[1:] {
			if n := start[0]; !reached[n] {
				reached[n] = true
				start = append(start, edges[n]...)
			}
		}
		return reached
	}
	named := x.namedNodes()
	values := slices.Clone(named)
	for _, c := range x.Closures {
		values = append(values, c.Node)
	}
	filled := spread(sinks, values)
	x.Calls = slices.DeleteFunc(x.Calls, func(c Invocation) bool {
		_, isCode := x.code[c.Callee]
		return isCode || x.private[c.Callee] && !filled[c.Callee]
	})
	for _, c := range x.Calls {
		named = append(named, c.Callee)
	}
	x.Supplies = slices.DeleteFunc(x.Supplies, func(s Supply) bool { return x.private[s.Callee] && !filled[s.Callee] })
	named = append(named, x.calledForStrings()...)
	// Only symbols are marked as handed over, so a closure is of no interest here.
	holdsSymbol := spread(sinks, nil)
	x.Handovers = slices.DeleteFunc(x.Handovers, func(h Handover) bool {
		return x.private[h.Node] && !holdsSymbol[h.Node]
	})
	for _, h := range x.Handovers {
		named = append(named, h.Node)
	}
	needed := spread(sources, named)
	// A parameter of a symbol is public, but matters only if it is passed on or called.
	for _, n := range named {
		delete(x.parameters, n)
	}
	unused := func(n Node) bool { return x.parameters[n] && len(sinks[n]) == 0 }
	x.Flows = slices.DeleteFunc(x.Flows, func(f Flow) bool { return !filled[f.From] || !needed[f.To] || unused(f.To) })
	x.Closures = slices.DeleteFunc(x.Closures, func(c Closure) bool {
		return !needed[c.Node] && !slices.ContainsFunc(x.Guards, func(g Guard) bool { return g.Holds(c.Site) })
	})
}

// namedNodes returns the nodes that the records of routes and requests name.
func (x *extractor) namedNodes() []Node {
	nodes := slices.Clone(x.Unscoped)
	for _, r := range x.Routers {
		nodes = append(nodes, r.Node)
	}
	for _, m := range x.Mounts {
		nodes = append(nodes, m.Parent, m.Child)
	}
	for _, r := range x.Routes {
		nodes = append(append(nodes, r.Router), r.Handlers...)
	}
	for _, s := range x.Supplies {
		nodes = append(nodes, s.Handlers...)
	}
	for _, g := range x.Guards {
		nodes = append(append(nodes, g.Router), g.Nodes...)
	}
	for _, c := range x.Clients {
		nodes = append(append(nodes, c.Node), c.App...)
	}
	for _, r := range x.Requests {
		nodes = append(append(nodes, r.Client...), r.App...)
	}
	return nodes
}

// calledForStrings returns the nodes of the functions that are given URLs, or whose results are parts of them.
func (x *extractor) calledForStrings() (nodes []Node) {
	note := func(p Part) bool {
		if p.Form == Result {
			nodes = append(nodes, p.Node)
		}
		return false
	}
	for _, s := range x.Supplies {
		nodes = append(nodes, s.Callee)
		Text{{Args: s.Args}}.Any(note)
	}
	for _, c := range x.Constants {
		c.Text.Any(note)
	}
	for _, r := range x.Requests {
		r.URL.Any(note)
	}
	return nodes
}
