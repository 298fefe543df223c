package wiring

// This file does what the frameworks' rules say.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
)

// fits reports whether a rule is for a callee, in this file.
func (x *extractor) fits(c candidate, callee *syntax.Expr) bool {
	if c.qualifier != "" && callee.Of.Callee() != c.qualifier {
		return false
	}
	holds := func(word string) bool {
		if _, known := x.holds[word]; !known {
			x.holds[word] = strings.Contains(x.Text.Content, word)
		}
		return x.holds[word]
	}
	return (len(c.of.Needs) == 0 || slices.ContainsFunc(c.of.Needs, holds)) && (c.of.Rival == "" || !holds(c.of.Rival))
}

// applyRules returns the result of a call by the rules that fit it, and whether one of them is sure.
func (x *extractor) applyRules(call *callSite) (result []Node, isKnown bool) {
	if nodes := x.construct(call); len(nodes) > 0 {
		return nodes, true
	}
	for _, c := range x.rulesNamed(call.Callee()) {
		if c.Decorates != (call.target != nil) || !x.fits(c, call.Of) || argument(call.Expr, c.Unless) != nil {
			continue
		}
		a := action{x, c, *call}
		if c.Amend != nil && call.target != nil {
			a.call.Expr = c.Amend(call.Expr, call.target.Expr)
		} else if c.Amend != nil {
			a.call.Expr = c.Amend(call.Expr, nil)
		}
		if a.call.Expr != nil {
			nodes := a.do()
			result = append(result, nodes...)
			isKnown = isKnown || c.Sure && len(nodes) > 0
		}
	}
	return result, isKnown
}

// An action is one rule, applied to one call.
type action struct {
	*extractor
	rule candidate
	call callSite
}

func (a action) do() []Node {
	switch a.rule.Does {
	case NewRouter:
		return a.newRouter()
	case Group:
		return a.group()
	case Attach:
		return a.attach()
	case Handle:
		return a.handle()
	case Resource:
		return a.resource()
	case Use:
		return a.use()
	case NewClient:
		return a.newClient()
	case Keep:
		a.keep(SharedNode(a.rule.Under))
	case Alias:
		a.alias()
	case Send:
		a.send()
	case Reverse:
		if url := a.textOf(a.call.Expr); url.isURL() {
			a.Requests = append(a.Requests, Request{Site: a.siteOfCall(a.call.Expr), URL: url, Sure: true})
		}
	case Pass:
		return a.call.nodes(cmp.Or(a.rule.Children, "receiver"))
	}
	return nil
}

func (a action) arg(description string) *syntax.Expr { return argument(a.call.Expr, description) }

// args is like [arguments], and also looks at the other calls of the chain.
func (a action) args(description string) []*syntax.Expr {
	name, isInChain := strings.CutPrefix(description, ".")
	if !isInChain {
		return arguments(a.call.Expr, description)
	}
	for call := a.chain; call.Is(syntax.Call); call = call.Of.Of {
		if call.Callee() == name {
			return call.Args
		}
	}
	return nil
}

// path returns the one that the call gives, which may be a choice. It is nil if it gives none.
func (a action) path() Text {
	given := a.arg(a.rule.Path)
	if given != nil && len(given.Choices) > 0 && a.isString(given) {
		return a.textOf(given)
	}
	var paths []Text
	for _, e := range elements(given) {
		isNamedSo := e.Is(syntax.Call) && isAboutURLs(e.Callee()) && len(a.call.Args) > 1
		switch {
		case a.isString(e) || isNamedSo && a.textOf(e).hasNode():
			paths = append(paths, a.textOf(e))
		case !strings.ContainsAny(a.rule.Path, "0123456789") && len(a.call.values[e]) == 0: // a keyword can only be a path
			paths = append(paths, unknown)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return choice(paths...)
}

// tokens returns the words that the call fills in.
func (a action) tokens() (tokens []Argument) {
	for token := range strings.FieldsSeq(a.rule.Fills) {
		if value := a.arg(token); value != nil {
			tokens = append(tokens, Argument{token, choice(a.textsOf(elements(value))...)})
		}
	}
	return tokens
}

func (a action) keep(node Node) {
	if path := a.path(); path != nil {
		a.Constants = append(a.Constants, Constant{Node: node, Text: path})
	}
}

func (a action) alias() {
	for _, pair := range a.arg(a.rule.Children).Parts() {
		if pair.Is(syntax.Pair) {
			a.flow([]Node{SharedNode(pair.Text)}, a.evaluate(pair.Arg(0)), pair.Start)
		}
	}
}

// define applies the rules for a variable of the file or of a class, such as its list of routes.
func (x *extractor) define(assign *syntax.Expr, value []Node) {
	if x.scope.outer != nil || !assign.Of.Is(syntax.Name) {
		return
	}
	for _, c := range x.rulesNamed(assign.Of.Text) {
		if !x.fits(c, assign.Of) {
			continue
		}
		a := action{x, c, callSite{Expr: assign}}
		switch {
		case c.Does == Keep && x.class != 0:
			a.call.Expr = c.Amend(assign, nil)
			a.keep(x.class.Member(c.Under))
		case c.Does == Alias:
			a.alias()
		case c.Does == Define && c.Guards != "":
			x.defineGuards(assign.Arg(0))
		case c.Does == Define:
			router := Router{Node: x.own, Matching: c.of.Matching}
			if c.Name != "" {
				router.Name = x.textOf(assign.Arg(0))
			}
			x.Routers = append(x.Routers, router)
			for _, child := range value {
				x.addMount(Mount{Site: x.site(assign), Parent: x.own, Child: child})
			}
		}
	}
}

// defineGuards records a list of classes, or of their names, as the middleware of all routes.
func (x *extractor) defineGuards(list *syntax.Expr) {
	for _, class := range elements(list) {
		g := Guard{Site: x.site(class)}
		if class.Is(syntax.Literal) {
			_, name := syntax.Split(class.Text)
			g.Nodes = []Node{NamedNode(name)}
		}
		x.Guards = append(x.Guards, g)
	}
}

func (x *extractor) addFileRoutes() {
	if x.FileRoutes == nil {
		return
	}
	for _, r := range x.FileRoutes(x.File, x.Text.Content) {
		at := x.siteAt(r.At)
		nodes := []Node{x.own}
		if r.At > 0 {
			nodes = x.symbolsOf(&syntax.Expr{At: r.At})
		}
		var methods []Text
		if r.Method != "" {
			methods = []Text{literal(r.Method)}
		}
		switch r.Does {
		case Use:
			r.Guard.Site, r.Guard.Nodes = at, nodes
			x.Guards = append(x.Guards, r.Guard)
		case Keep:
			x.flow([]Node{SharedNode(r.Path)}, nodes, r.At)
		case Pass:
			x.Calls = append(x.Calls, Invocation{at, SharedNode(r.Path)})
		default:
			x.addRoute(Route{
				Site: at, Router: SharedNode(x.File.Path), Methods: methods, Path: literal(r.Path), Query: r.Query,
				Handlers: nodes, Sure: true,
			})
		}
	}
}
