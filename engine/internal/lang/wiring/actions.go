package wiring

// This file does what the frameworks' rules say.

import (
	"cmp"
	"path"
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
	a.Routers = append(a.Routers, Router{Node: node, Prefix: prefix, Matching: a.rule.of.Matching})
	return node
}

func (x *extractor) addMount(m Mount) {
	m.Turn = len(x.Mounts) + len(x.Routes)
	x.Mounts = append(x.Mounts, m)
}

func (x *extractor) addRoute(r Route) {
	r.Turn = len(x.Mounts) + len(x.Routes)
	x.Routes = append(x.Routes, r)
}

func (a action) mount(parents, children []Node, prefix Text) {
	for _, parent := range parents {
		for _, child := range children {
			replaces := a.rule.Replaces && prefix != nil
			a.addMount(Mount{
				Site: a.siteOfCall(a.call.Expr), Parent: parent, Child: child, Prefix: prefix, Replaces: replaces,
			})
		}
	}
}

// children returns the routers that the call is given. A string names a module.
func (a action) children() []Node {
	nodes := a.call.nodes(a.rule.Children)
	if file := a.arg("<file>"); file != nil {
		return []Node{ModuleNode(file.Text)}
	}
	first := elements(a.arg(a.rule.Children))
	isNamed := len(first) > 0 && first[0].Is(syntax.Literal) && !strings.Contains(first[0].Text, "/")
	if isNamed && a.rule.Children != a.rule.Path {
		nodes = append(nodes, ModuleNode(strings.ReplaceAll(first[0].Text, ".", "/")))
	}
	return nodes
}

// describeRouter returns what the call says of a router, but for its node.
func (a action) describeRouter() Router {
	router := Router{
		Prefix: a.path(), Method: verbIn(a.call.Callee()), Module: a.arg("<module>").Spelling(),
		Role: a.rule.Role, Matching: a.rule.of.Matching, Tokens: a.tokens(),
	}
	if name := a.arg(a.rule.Name); name != nil {
		router.Name = a.textOf(name)
	}
	for _, spared := range a.arg(a.rule.Spares).Parts() {
		method := strings.TrimPrefix(Option(spared, "method").Callee(), "ALL")
		router.Spared = append(router.Spared, method+" "+cmp.Or(Option(spared, "path"), spared).Spelling())
	}
	return router
}

func (a action) newRouter() []Node {
	router := a.describeRouter()
	shared := SharedNode(a.rule.Under)
	if outer, _, isNested := strings.Cut(a.rule.Under, "/"); isNested {
		a.addMount(Mount{Parent: SharedNode(outer), Child: shared, IsDefault: true})
	}
	switch {
	case a.call.target.isClass():
		router.Node, router.Method = a.call.target.node, ""
		if a.rule.Under != "" {
			at := a.siteOfCall(a.call.Expr)
			a.addMount(Mount{Site: at, Parent: shared, Child: router.Node, IsDefault: true})
		}
	case a.call.target != nil:
		return nil
	case a.rule.Sure:
		router.Node = a.own
	case a.rule.Under != "":
		router.Node, router.AtStart = shared, true
	default:
		router.Node = a.newNode()
	}
	a.Routers = append(a.Routers, router)
	a.guard([]Node{router.Node}, nil, Site{})
	a.mount([]Node{router.Node}, a.children(), nil)
	a.mountTree(router.Node, a.arg(a.rule.Nested))
	return []Node{router.Node}
}

// mountTree mounts the routers that a list of literals names, each with those below it.
func (a action) mountTree(parent Node, list *syntax.Expr) {
	for _, item := range list.Parts() {
		if !item.Is(syntax.List) {
			a.mount([]Node{parent}, a.call.values[item], nil)
			continue
		}
		group := a.addRouter(a.newNode(), a.textOf(Option(item, "path")))
		a.mount([]Node{parent}, []Node{group}, nil)
		a.mount([]Node{group}, a.call.values[Option(item, "module")], nil)
		a.mountTree(group, Option(item, "children"))
	}
}

func (d *decorated) isClass() bool { return d != nil && d.Is(syntax.Class) }

func (a action) group() []Node {
	parents, _ := a.parents()
	router := a.describeRouter()
	users := a.call.nodes(a.rule.Handler)
	if len(parents) == 0 || router.Prefix == nil && len(users) == 0 && a.rule.Guards == "" && !a.rule.Sure {
		return nil
	}
	router.Node, router.Method = a.newNode(), ""
	if methods := a.args(a.rule.Methods); len(methods) == 1 && a.verbOf(methods[0]).hasLiteral() {
		router.Method = a.verbOf(methods[0])[0].Literal
	}
	a.Routers = append(a.Routers, router)
	group := []Node{router.Node}
	a.mount(group, a.children(), Text{})
	if folder := a.arg("<folder>"); folder != nil {
		below := path.Join(path.Dir(a.File.Path), folder.Text)
		a.addMount(Mount{Site: a.siteOfCall(a.call.Expr), Parent: router.Node, Folder: below})
	}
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
	var prefix Text
	if a.arg(a.rule.Path) != a.arg(a.rule.Children) {
		prefix = a.path()
	}
	a.mount(parents, children, prefix)
	return result
}

// guard records the call's middleware, for some routers or for one registration.
func (a action) guard(routers []Node, path Text, only Site) {
	for _, e := range elements(a.args(a.rule.Guards)...) {
		g := Guard{
			Site: a.site(e), Nodes: a.call.values[e], Path: path, Ordered: a.rule.Ordered, Only: only,
			For: a.arg("<for>").Words(), Except: a.arg("<except>").Words(),
		}
		switch {
		case e.Is(syntax.Select) && isMadeUp(e):
			g.Member = strings.Trim(e.Text, "<>")
		case e.Is(syntax.Name) && isMadeUp(e):
			g.Nodes = []Node{SharedNode(strings.Trim(e.Text, "<>"))}
		case e.Is(syntax.Literal, syntax.Concat) || e.Is(syntax.List) && len(g.Nodes) == 0:
			continue
		}
		for _, g.Router = range routers {
			a.Guards = append(a.Guards, g)
		}
	}
}

func (a action) use() []Node {
	parents, result := a.parents()
	var only Site
	switch {
	case a.call.target.isClass() && (a.rule.Guards == "" || a.rule.Under != ""):
		// The class is itself middleware, or gives it.
		parents = []Node{0}
	case a.call.target.isClass():
		parents = []Node{a.call.target.node}
	case a.call.target != nil && a.rule.Under == "":
		only.From = a.OwnerAt(a.call.target.At)
	case a.rule.Under != "":
		parents = []Node{0}
	case a.rule.Sure && a.class != 0 && len(a.call.receiver) == 0:
		parents = []Node{a.class}
	}
	if a.call.target == nil || a.rule.Guards != "" {
		var path Text
		if len(a.call.Args) > 1 { // a lone argument is the middleware
			path = a.path()
		}
		a.guard(parents, path, only)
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
	for _, e := range elements(a.args(a.rule.Methods)...) {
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
	route := Route{
		Site: a.siteOfCall(a.call.Expr), Path: a.path(), Methods: a.methods(), Subtree: a.rule.Subtree, Sure: a.rule.Sure,
		Query: a.arg("<query>").Spelling(), Matching: a.rule.of.Matching, Tokens: a.tokens(), Hooks: a.rule.of.Hooks,
		Lacking: strings.Fields(a.rule.Lacking),
	}
	if kept := a.arg("<kept>"); kept != nil {
		route.Kept = SharedNode(kept.Text)
	}
	handler := a.arg(a.rule.Handler)
	isNext := func(param *syntax.Expr) bool { return param.Text == Next }
	if handler.Is(syntax.Function) && !slices.ContainsFunc(handler.Params, isNext) {
		route.Matching &^= Onward
	}
	switch {
	case a.call.target.isClass() && !a.call.Of.Is(syntax.Select):
		a.addRouter(a.call.target.node, route.Path)
		return nil
	case a.call.target != nil:
		route.Handlers = []Node{a.call.target.node}
		route.Name = literal(a.call.target.Text)
	case handler == nil || handler.Is(syntax.Literal, syntax.Concat) && (!a.rule.Sure || handler == a.arg(a.rule.Path)):
		return nil
	case handler.Is(syntax.Select) && isMadeUp(handler):
		route.Member = strings.Trim(handler.Text, "<>")
		if handler.Of.Is(syntax.Literal) {
			route.Class = handler.Of.Text
		} else {
			route.Handlers = a.symbolsOf(handler.Of)
		}
	default:
		for _, e := range arguments(a.call.Expr, a.rule.Handler) {
			route.Handlers = append(route.Handlers, a.handlers(e)...)
			route.Name = literal(e.Callee())
		}
	}
	if names := a.args(a.rule.Name); len(names) > 0 && a.isString(names[0]) {
		route.Name = a.textOf(names[0])
	}
	if a.call.target != nil && a.call.Of.Is(syntax.Select) && !a.rule.Sure && route.Path == nil {
		return nil
	}
	if route.Path == nil && a.arg(a.rule.Path) != nil && a.arg(a.rule.Path) != handler &&
		len(a.call.values[a.arg(a.rule.Path)]) == 0 {
		route.Path = unknown
	}
	route.Sure = route.Sure || a.call.target != nil && route.Path.isURL()
	parents, result := a.parents()
	for _, route.Router = range parents {
		a.addRoute(route)
	}
	a.guard(parents, nil, route.Site)
	return result
}

func (a action) resource() []Node {
	parents, result := a.parents()
	prefix := a.path()
	classes := a.handlers(a.arg(a.rule.Handler))
	if prefix == nil || len(classes) == 0 {
		return nil
	}
	a.mount(parents, classes, slices.Concat(prefix, literal("/")))
	name := Text{{Form: Member, Node: classes[0], Name: a.rule.Under}}
	if given := a.arg(a.rule.Name); a.isString(given) {
		name = a.textOf(given)
	}
	for _, class := range classes {
		a.Routers = append(a.Routers, Router{Node: class, Name: name, Role: Controller})
	}
	var actions []string
	for _, r := range a.rule.Routes {
		actions = append(actions, r.Member)
	}
	for _, r := range a.rule.Routes {
		route := Route{
			Site: a.siteOfCall(a.call.Expr), Methods: []Text{literal(r.Method)}, Handlers: classes,
			Member: r.Member, Actions: actions,
			Path: slices.Concat(prefix, literal(r.Path)), Name: slices.Concat(name, literal(r.Name)),
		}
		route.Lacking = slices.DeleteFunc(strings.Fields(a.rule.Lacking), func(base string) bool {
			return slices.Contains(strings.Fields(r.From), base)
		})
		for _, route.Router = range parents {
			a.addRoute(route)
		}
	}
	return result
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
