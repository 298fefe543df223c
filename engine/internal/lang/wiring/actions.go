package wiring

// This file does what the frameworks' rules say.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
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
	for _, c := range x.rulesNamed(call.Callee()) {
		if c.Decorates != (call.target != nil) || !x.fits(c, call.Of) || argument(call.Expr, c.Unless) != nil {
			continue
		}
		a := action{x, c.Rule, *call}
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
	rule *Rule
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
		client := Client{a.newNode(), a.call.nodes(a.rule.App), a.textOf(a.arg(a.rule.Path))}
		a.Clients = append(a.Clients, client)
		return []Node{client.Node}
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

// paths returns those that the call gives, of which the one is nil if it gives none.
func (a action) paths() (paths []Text) {
	for _, e := range elements(a.arg(a.rule.Path)) {
		if a.isString(e) {
			paths = append(paths, a.textOf(e))
		}
	}
	if len(paths) == 0 {
		return []Text{nil}
	}
	return paths
}

// parents returns the routers that the call adds to, and its own result.
func (a action) parents() (parents, result []Node) {
	switch {
	case a.rule.Fresh:
		fresh := a.addRouter(a.newNode(), nil)
		return []Node{fresh}, append(slices.Clip(a.call.receiver), fresh)
	case a.call.target != nil && a.class != 0 && (a.rule.Sure || !a.call.Of.Is(syntax.Select)):
		return []Node{a.class}, nil
	case a.call.target != nil && len(a.call.receiver) == 0:
		return []Node{a.addRouter(a.call.target.node, nil)}, nil
	case len(a.call.receiver) == 0 && a.rule.Sure:
		return []Node{a.own}, nil
	}
	return a.call.receiver, a.call.receiver
}

func (a action) addRouter(node Node, prefix Text) Node {
	a.Routers = append(a.Routers, Router{Node: node, Prefix: prefix})
	return node
}

func (a action) mount(parents, children []Node, prefix Text) {
	for _, parent := range parents {
		for _, child := range children {
			replaces := a.rule.Replaces && prefix != nil
			a.Mounts = append(a.Mounts, Mount{a.siteOfCall(a.call.Expr), parent, child, prefix, replaces})
		}
	}
}

// children returns the routers that the call is given. A string names a module.
func (a action) children() []Node {
	nodes := a.call.nodes(a.rule.Children)
	first := elements(a.arg(a.rule.Children))
	isNamed := len(first) > 0 && first[0].Is(syntax.Literal) && !strings.Contains(first[0].Text, "/")
	if isNamed && a.rule.Children != a.rule.Path {
		nodes = append(nodes, ModuleNode(strings.ReplaceAll(first[0].Text, ".", "/")))
	}
	return nodes
}

func (a action) newRouter() []Node {
	router := Router{Prefix: a.paths()[0], Method: verbIn(a.call.Callee())}
	if name := a.arg(a.rule.Name); name != nil {
		router.Name = a.textOf(name)
	}
	shared := NamedNode(a.rule.Under)
	switch {
	case a.call.target.isClass():
		router.Node = a.call.target.node
		if a.rule.Under != "" {
			a.mount([]Node{shared}, []Node{router.Node}, nil)
		}
	case a.call.target != nil:
		return nil
	case a.rule.Under != "":
		router.Node, router.AtStart = shared, true
	default:
		router.Node = a.newNode()
	}
	a.Routers = append(a.Routers, router)
	a.guard([]Node{router.Node}, nil, Site{})
	a.mount([]Node{router.Node}, a.children(), nil)
	return []Node{router.Node}
}

func (d *decorated) isClass() bool { return d != nil && d.Is(syntax.Class) }

func (a action) group() []Node {
	parents, _ := a.parents()
	prefix := a.paths()[0]
	users := a.call.nodes(a.rule.Handler)
	if len(parents) == 0 || prefix == nil && len(users) == 0 && a.rule.Guards == "" {
		return nil
	}
	group := []Node{a.addRouter(a.newNode(), prefix)}
	a.mount(parents, group, nil)
	a.guard(group, nil, Site{})
	for _, user := range users {
		a.flow([]Node{a.derived(user, user.parameter(0))}, group, a.call.Start)
	}
	if a.rule.GivesReceiver {
		return parents
	}
	return group
}

func (a action) attach() []Node {
	children := a.children()
	if len(children) == 0 {
		return nil
	}
	parents, result := a.parents()
	if a.arg(a.rule.Guards) != nil {
		between := []Node{a.addRouter(a.newNode(), nil)}
		a.guard(between, nil, Site{})
		a.mount(parents, between, nil)
		parents = between
	}
	for _, prefix := range a.paths() {
		a.mount(parents, children, prefix)
	}
	return result
}

// guard records the call's middleware, for some routers or for one registration.
func (a action) guard(routers []Node, path Text, only Site) {
	for _, e := range elements(arguments(a.call.Expr, a.rule.Guards)...) {
		if e.Is(syntax.Literal, syntax.Concat) || e.Is(syntax.List) && len(a.call.values[e]) == 0 {
			continue
		}
		for _, router := range routers {
			a.Guards = append(a.Guards, Guard{a.site(e), router, a.call.values[e], path, a.rule.Ordered, only})
		}
	}
}

func (a action) use() []Node {
	parents, result := a.parents()
	var only Site
	switch {
	case a.call.target.isClass() && a.rule.Guards == "": // the class is itself middleware
		parents = []Node{0}
	case a.call.target.isClass():
		parents = []Node{a.call.target.node}
	case a.call.target != nil:
		only.From = a.OwnerAt(a.call.target.At)
	case a.rule.Under != "":
		parents = []Node{0}
	}
	if a.call.target == nil || a.rule.Guards != "" {
		a.guard(parents, a.paths()[0], only)
		return result
	}
	for _, router := range parents {
		at := a.site(&syntax.Expr{Span: syntax.Span{Start: a.call.target.At, End: a.call.target.At}})
		a.Guards = append(a.Guards, Guard{Site: at, Router: router, Nodes: []Node{a.call.target.node}})
	}
	return nil
}

// methods returns those that the call names, by its arguments or else by its own name.
func (a action) methods() (methods []Text) {
	for _, e := range elements(arguments(a.call.Expr, a.rule.Methods)...) {
		methods = append(methods, a.verbOf(e))
	}
	if verb := cmp.Or(verbIn(a.call.Callee()), a.rule.Method); len(methods) == 0 && verb != "" {
		return []Text{literal(verb)}
	}
	return methods
}

// handlers returns the nodes of a handler, after those of the calls that wrap it.
func (a action) handlers(e *syntax.Expr) (nodes []Node) {
	switch {
	case e.Is(syntax.Literal):
		return []Node{NamedNode(e.Text)}
	case e.Is(syntax.Select) && isMadeUp(e):
		return a.memberNodes(e)
	case !e.Is(syntax.Call):
		if len(a.call.values[e]) == 0 && e.Is(syntax.Name, syntax.Select) {
			return a.read(e, nil)
		}
		return a.call.values[e]
	}
	nodes = slices.Concat(a.symbolsOf(e.Of), a.call.values[e])
	for _, arg := range e.Args {
		isCode := arg.Is(syntax.Name, syntax.Select) && slices.ContainsFunc(a.meanings(arg), Meaning.isCode)
		i := slices.IndexFunc(a.Closures, func(c Closure) bool { return a.code[c.Node] == arg })
		if arg.Is(syntax.Function) && i >= 0 {
			nodes = append(nodes, a.Closures[i].Node)
		} else if isCode || arg.Is(syntax.Call) {
			nodes = append(nodes, a.handlers(arg)...)
		}
	}
	return nodes
}

func (a action) handle() []Node {
	route := Route{Site: a.siteOfCall(a.call.Expr), Methods: a.methods(), Subtree: a.rule.Subtree, Sure: a.rule.Sure}
	handler := a.arg(a.rule.Handler)
	paths := a.paths()
	for token := range strings.FieldsSeq(a.rule.Fills) {
		route.Tokens = append(route.Tokens, token, a.arg(token).Spelling())
	}
	switch {
	case a.call.target.isClass() && !a.call.Of.Is(syntax.Select):
		a.addRouter(a.call.target.node, paths[0])
		return nil
	case a.call.target != nil:
		route.Handlers = []Node{a.call.target.node}
		route.Name = literal(a.call.target.Text)
	case handler == nil || handler.Is(syntax.Literal, syntax.Concat) && (!a.rule.Sure || handler == a.arg(a.rule.Path)):
		return nil
	default:
		for _, e := range arguments(a.call.Expr, a.rule.Handler) {
			route.Handlers = append(route.Handlers, a.handlers(e)...)
			route.Name = literal(e.Callee())
		}
	}
	if name := a.arg(a.rule.Name); a.isString(name) {
		route.Name = a.textOf(name)
	}
	if a.call.target != nil && a.call.Of.Is(syntax.Select) && !a.rule.Sure && paths[0] == nil {
		return nil
	}
	route.Sure = route.Sure || a.call.target != nil && paths[0].isURL()
	parents, result := a.parents()
	for _, route.Router = range parents {
		for _, route.Path = range paths {
			a.Routes = append(a.Routes, route)
		}
	}
	a.guard(parents, nil, route.Site)
	return result
}

func (a action) resource() []Node {
	parents, result := a.parents()
	prefix := a.paths()[0]
	classes := a.handlers(a.arg(a.rule.Handler))
	if prefix == nil || len(classes) == 0 {
		return nil
	}
	a.mount(parents, classes, slices.Concat(prefix, literal("/")))
	name := prefix
	if given := a.arg(a.rule.Name); a.isString(given) {
		name = a.textOf(given)
	}
	for _, class := range classes {
		a.Routers = append(a.Routers, Router{Node: class, Name: name})
	}
	var actions []string
	for _, r := range a.rule.Routes {
		actions = append(actions, r.Member)
	}
	for _, router := range parents {
		for _, r := range a.rule.Routes {
			a.Routes = append(a.Routes, Route{
				Site: a.siteOfCall(a.call.Expr), Router: router, Methods: []Text{literal(r.Method)}, Handlers: classes,
				Member: r.Member, Actions: actions,
				Path: slices.Concat(prefix, literal(r.Path)), Name: slices.Concat(name, literal(r.Name)),
			})
		}
	}
	return result
}

// define applies the rules for a variable of the file, such as its list of routes.
func (x *extractor) define(assign *syntax.Expr, value []Node) {
	if x.scope.outer != nil || !assign.Of.Is(syntax.Name) {
		return
	}
	for _, c := range x.rulesNamed(assign.Of.Text) {
		if c.Does != Define || !x.fits(c, assign.Of) {
			continue
		}
		if c.Guards != "" {
			for _, class := range elements(assign.Arg(0)) {
				_, name := syntax.Split(class.Text)
				x.Guards = append(x.Guards, Guard{Site: x.site(class), Nodes: []Node{NamedNode(name)}})
			}
			continue
		}
		router := Router{Node: x.own}
		if c.Name != "" {
			router.Name = x.textOf(assign.Arg(0))
		}
		x.Routers = append(x.Routers, router)
		for _, child := range value {
			x.Mounts = append(x.Mounts, Mount{Site: x.site(assign), Parent: x.own, Child: child})
		}
	}
}

var clientName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)client|api|http|request|agent|session|axios|reqwest|rest|template|mock|server|instance|^(ky|got|c|ac|\$|this|self)$`)
})

func (a action) send() {
	address := a.arg(a.rule.Path)
	mayBeInTable := len(a.urls) > 0 && address.Is(syntax.Name, syntax.Select, syntax.Index)
	isSure := a.rule.Sure || a.call.Of.Is(syntax.Select) && a.isClient(a.call.Of.Of)
	if address == nil || !a.isString(address) && !mayBeInTable && (!isSure || address.Is(syntax.Function)) {
		return
	}
	r := Request{
		Site:   a.siteOfCall(a.call.Expr),
		Client: a.call.receiver,
		App:    a.call.nodes(a.rule.App),
		URL:    a.textOf(address),
	}
	r.Sure = isSure || !a.call.Of.Is(syntax.Select)
	if !r.URL.isURL() && !r.Sure && !slices.ContainsFunc(r.URL, func(p Part) bool { return p.Node != 0 }) {
		return
	}
	if r.Sure && !r.URL.hasLiteral() && !address.Is(syntax.Call) {
		r.Table = a.urls
	}
	if methods := a.methods(); len(methods) > 0 {
		r.Method = methods[0]
	}
	options := a.call.Args[len(a.call.Args)-1]
	lacksMethod := a.arg(a.rule.Methods) == nil && verbIn(a.call.Callee()) == ""
	isOpen := options != address && lacksMethod && strings.Contains(a.rule.Methods, "method")
	isUnknown := func(e *syntax.Expr) bool { return e.Is(syntax.Other) }
	if isOpen && (!options.Is(syntax.List, syntax.Pair) || slices.ContainsFunc(options.Args, isUnknown)) {
		r.Method = nil // its options are made elsewhere
	}
	if a.rule.Methods == "chain" {
		r.Method = a.methodInChain(r.Method)
	}
	if address.Is(syntax.Call) && a.rule.Methods != "" && argument(address, "method") != nil {
		r.Method = a.verbOf(argument(address, "method"))
	}
	// What was recorded for the URL alone now has a method.
	a.Requests = slices.DeleteFunc(a.Requests, func(old Request) bool {
		return old.From == r.From && old.Method == nil && slices.Equal(old.URL, r.URL) && r.URL[0].IsName
	})
	a.Requests = append(a.Requests, r)
}

// isClient reports whether an expression is named as clients are.
func (x *extractor) isClient(e *syntax.Expr) bool {
	if e.Is(syntax.List) {
		return slices.ContainsFunc(e.Args, x.isClient)
	}
	return clientName().MatchString(e.Callee())
}

// methodInChain returns the method that any call of a builder's chain names.
func (x *extractor) methodInChain(method Text) Text {
	for call := x.chain; call.Is(syntax.Call); call = call.Of.Of {
		if name := call.Callee(); strings.EqualFold(name, "method") {
			return x.verbOf(call.Arg(0))
		} else if slices.Contains(Verbs, strings.ToUpper(name)) {
			return literal(strings.ToUpper(name))
		}
	}
	return method
}

func (x *extractor) addFileRoutes() {
	if x.FileRoutes == nil {
		return
	}
	for _, r := range x.FileRoutes(x.File) {
		symbol := &x.File.Symbols[r.Symbol]
		route := Route{Router: x.own, Path: literal(r.Path), Sure: true}
		route.Site = x.site(&syntax.Expr{Span: syntax.Span{Start: symbol.Decls[0].Name, End: symbol.Decls[0].Name}})
		route.Handlers = []Node{SymbolNode(index.Ref{Path: x.File.Path, Name: symbol.Name})}
		if r.Method != "" {
			route.Methods = []Text{literal(r.Method)}
		}
		if r.IsGuard {
			x.Guards = append(x.Guards, Guard{Site: route.Site, Nodes: route.Handlers})
		} else {
			x.Routes = append(x.Routes, route)
		}
	}
}
