package wiring

// This file does what the frameworks' rules say.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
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
	name := call.Callee()
	if call.Of.Is(syntax.Index) {
		name = Computed
	}
	for _, c := range x.rulesNamed(name) {
		if c.Decorates != (call.target != nil) || !x.fits(c, call.Of) || argument(call.Expr, c.Unless) != nil {
			continue
		}
		a := action{x, c, *call}
		if c.Into != "" {
			a.call.receiver = call.nodes(c.Into)
		}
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
		a.keep(SharedNode(cmp.Or(a.rule.Under, a.arg("<kept>").Spelling())))
	case Alias:
		a.alias()
	case Respell:
		token := Argument{a.call.Arg(0).Spelling(), a.textOf(a.call.Arg(1))}
		a.Routers = append(a.Routers, Router{Node: Everywhere(a.File.Language), Tokens: []Argument{token}})
	case Send:
		a.send()
	case Reverse:
		if url := a.textOf(a.call.Expr); url.isURL() {
			a.Requests = append(a.Requests, Request{Site: a.siteOfCall(a.call.Expr), URL: url, Sure: true})
		}
	case Pass:
		return a.call.nodes(cmp.Or(a.rule.Children, "receiver"))
	case Unscope:
		return a.unscope()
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

var pathName = lazy.Regexp(`^[A-Z_]{3,}$|(?i:path|prefix|url|base)$`)

func (x *extractor) isNamedAsPath(e *syntax.Expr) bool {
	return e.Is(syntax.Name, syntax.Select) && pathName().MatchString(e.Text) && !x.namesCode(e)
}

// path returns the one that the call gives, which may be a choice. It is nil if it gives none.
func (a action) path() Text {
	given := a.arg(a.rule.Path)
	if given != nil && len(given.Choices) > 0 && a.isString(given) {
		return a.textOf(given)
	}
	var paths []Text
	for _, e := range Elements(given) {
		isNamedSo := e.Is(syntax.Call) && isAboutURLs(e.Callee()) && len(a.call.Args) > 1
		switch {
		case a.isString(e) || isNamedSo && a.textOf(e).hasNode() || a.rule.Decorates && e.Is(syntax.Call):
			paths = append(paths, a.textOf(e))
		case len(a.call.Args) > 1 && a.isNamedAsPath(e):
			paths = append(paths, unknown)
		case !strings.ContainsAny(a.rule.Path, "0123456789") && len(a.call.values[e]) == 0: // a keyword can only be a path
			paths = append(paths, unknown)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return choice(paths...)
}

// matching returns that of the call's framework, with what the call adds.
func (a action) matching() Matching {
	matching := a.rule.of.Matching
	if a.arg("<choosy>") != nil || slices.ContainsFunc(strings.Fields(a.rule.Choosy), a.isInChain) {
		matching |= Choosy
	}
	if a.arg("<unslashed>") != nil {
		matching |= Unslashed
	}
	return matching
}

func (a action) isInChain(name string) bool { return len(a.args("."+name)) > 0 }

// tokens returns the words that the call fills in.
func (a action) tokens() (tokens []Argument) {
	for token := range strings.FieldsSeq(a.rule.Fills) {
		if value := a.arg(token); value != nil {
			tokens = append(tokens, Argument{token, choice(a.textsOf(Elements(value))...)})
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
		case c.Does == Define && c.Children != "":
			x.defineRoot(assign, c.Role)
		case c.Does == Define:
			router := Router{Node: x.own, Matching: c.of.Matching, Role: c.Role}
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

// defineRoot records the application whose routes are those of the module that a setting names.
func (x *extractor) defineRoot(setting *syntax.Expr, role Role) {
	if module := setting.Arg(0); module.Is(syntax.Literal) {
		app := SharedNode(setting.Of.Text + module.Text)
		x.Routers = append(x.Routers, Router{Node: app, Role: role})
		for _, child := range x.modulesOf(module) {
			x.addMount(Mount{Site: x.site(setting), Parent: app, Child: child})
		}
	}
}

// defineGuards records a list of classes, or of their names, as the middleware of all routes.
func (x *extractor) defineGuards(list *syntax.Expr) {
	for _, class := range Elements(list) {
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
		case NewRouter:
			x.Routers = append(x.Routers, Router{Node: SharedNode(r.Root), Prefix: literal(r.Path)})
		case Keep:
			x.flow([]Node{SharedNode(r.Path)}, nodes, r.At)
		case Pass:
			x.Calls = append(x.Calls, Invocation{at, SharedNode(r.Path)})
		default:
			x.addRoute(Route{
				Site: at, Router: SharedNode(cmp.Or(r.Root, x.File.Path)), Methods: methods, Path: literal(r.Path),
				Query: r.Query, Handlers: nodes, Sure: true,
			})
		}
	}
}
