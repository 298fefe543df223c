package wiring

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
)

// methods returns those that the call names, by its arguments or else by its own name.
func (a action) methods() (methods []Text) {
	for _, e := range Elements(a.args(a.rule.Methods)...) {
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
		Query: a.arg("<query>").Spelling(), Matching: a.matching(), Tokens: a.tokens(), Hooks: a.rule.of.Hooks,
		Lacking: strings.Fields(a.rule.Lacking),
	}
	if kept := a.arg("<kept>"); kept != nil {
		route.Kept = SharedNode(kept.Text)
	}
	if setting := a.arg("<unless>"); setting != nil {
		route.Unless = SharedNode(setting.Text)
	}
	if setting := a.arg("<renamed>"); setting != nil {
		route.Path = renamed(route.Path[0].Literal, setting.Text)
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
		if a.rule.Unwraps {
			route.Handlers = a.wrapped(handler)
		}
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
		for _, each := range a.byMember(route) {
			a.addRoute(each)
		}
	}
	a.guard(parents, nil, route.Site)
	return result
}

// renamed returns a path whose last segment is what a setting holds, if that is made.
func renamed(whole, setting string) Text {
	start, last := path.Split(whole)
	return append(literal(start), SettingOf(SharedNode(setting), "", literal(last))...)
}

// byMember returns a route for each method that the call binds to a member of its class, or else the route itself.
func (a action) byMember(route Route) (routes []Route) {
	bindings := a.arg("<members>")
	if bindings == nil {
		return []Route{route}
	}
	route.Actions = bindings.Words()
	for _, pair := range bindings.Args {
		route.Methods, route.Member = []Text{literal(pair.Text)}, pair.Arg(0).Spelling()
		routes = append(routes, route)
	}
	return routes
}

func (a action) resource() []Node {
	parents, result := a.parents()
	prefix := a.path()
	classes := a.handlers(a.arg(a.rule.Handler))
	if prefix == nil || len(classes) == 0 || len(parents) == 0 {
		return nil
	}
	own := a.addRouter(a.newNode(), prefix)
	a.mount(parents, []Node{own}, nil)
	a.mount([]Node{own}, classes, nil)
	name := Text{{Form: Member, Node: classes[0], Name: a.rule.Under}}
	if given := a.arg(a.rule.Name); a.isString(given) {
		name = a.textOf(given)
	}
	var tokens []Argument
	for _, token := range a.rule.Tokens {
		tokens = append(tokens, Argument{token.Word, token.Text(classes[0])})
	}
	for _, class := range classes {
		a.Routers = append(a.Routers, Router{Node: class, Name: name, Role: Controller, Tokens: tokens})
	}
	var actions []string
	for _, r := range a.rule.Routes {
		actions = append(actions, r.Member)
	}
	for _, r := range a.rule.Routes {
		route := Route{
			Site: a.siteOfCall(a.call.Expr), Methods: []Text{literal(r.Method)}, Handlers: classes,
			Router: own, Member: r.Member, Actions: actions, Path: literal(r.Path),
			Name: slices.Concat(name, literal(r.Name)), Tokens: tokens,
		}
		route.Lacking = slices.DeleteFunc(strings.Fields(a.rule.Lacking), func(base string) bool {
			return slices.Contains(strings.Fields(r.From), base)
		})
		a.addRoute(route)
	}
	return result
}
